/* Each function tests garbage first and a false flag second, in a different shape of unoptimised code. */
#include <stdio.h>
#include <stdlib.h>

struct atom {
    int element, charge, aromatic;
};

static int never;

static void fill(struct atom *atom) {
    atom->element = 7;
    atom->aromatic = 0;
}

static void in_a_parameter(struct atom *atom) {
    if (atom->charge == 1 && atom->aromatic) // USE
        puts("charged");
}

static void in_a_local_that_is_set_here(void) {
    struct atom atom;
    atom.aromatic = 0;
    if (atom.charge == 1 && atom.aromatic) // USE
        puts("charged");
}

static void in_a_local_that_a_call_fills(void) {
    struct atom atom;
    fill(&atom);
    if (atom.charge == 1 && atom.aromatic) // USE
        puts("charged");
}

static int in_a_loop_with_a_global_flag(int count) {
    int *charges = malloc(count * sizeof *charges), sum = 0;
    for (int i = 0; i < count; i++)
        sum += charges[i] > 0 && never ? 2 : 1; // USE
    return sum;
}

static int before_a_true_alternative(double scale) {
    double *mass = malloc(sizeof *mass);
    if (*mass > 2.0 || scale > 0.5) // USE
        return 1;
    return 0;
}

int main(void) {
    struct atom *atom = malloc(sizeof *atom);
    fill(atom);
    in_a_parameter(atom);
    in_a_local_that_is_set_here();
    in_a_local_that_a_call_fills();
    in_a_loop_with_a_global_flag(3);
    before_a_true_alternative(1.0);
}
