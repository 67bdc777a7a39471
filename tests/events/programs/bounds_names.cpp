/* Common bugs of bounds, written as programs have them. Each should give one finding that names its variable. */
#include <memory>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <string>
#include <vector>

#define BUG __attribute__((noinline)) void
#define KEEP(pointer) __asm__ volatile("" : : "r"(pointer) : "memory")

struct Item {
    int id;
    long stamp;
};

struct Particle {
    double position[3], velocity[3];
    float mass;
};

struct Node {
    long key, value;
    Node *next;
};

struct Message {
    int length;
    char text[];
};

struct Packet {
    int kind;
    char body[60];
};

struct Shape {
    virtual ~Shape() {}
    int sides = 3;
};

volatile int eight = 8;
volatile long sink;
char history[64];

BUG fill_loop() {
    int count = eight;
    Item *items = (Item *)malloc(count * sizeof *items); // ORIGIN fill_loop
    for (int i = 0; i <= count; i++)
        items[i].stamp = i; // USE fill_loop
    KEEP(items);
    free(items);
}

BUG constant_count() {
    Item *slots = (Item *)calloc(4, sizeof(Item)); // ORIGIN constant_count
    KEEP(slots);
    slots[eight / 2].id = 1; // USE constant_count
    KEEP(slots);
    free(slots);
}

BUG wide_element() {
    Particle *swarm = new Particle[eight](); // ORIGIN wide_element
    Particle *other = new Particle[eight]();
    KEEP(swarm);
    KEEP(other);
    sink = swarm[eight].mass; // USE wide_element
    delete[] swarm;
    delete[] other;
}

BUG before_start() {
    float *first = (float *)calloc(eight, sizeof(float));
    float *samples = (float *)calloc(eight, sizeof(float)); // ORIGIN before_start
    KEEP(first);
    KEEP(samples);
    samples[7 - eight] = 1; // USE before_start
    KEEP(samples);
    free(first);
    free(samples);
}

BUG size_of_pointer() {
    Node *node = (Node *)malloc(sizeof node); // ORIGIN size_of_pointer
    KEEP(node);
    node->next = NULL; // USE size_of_pointer
    KEEP(node);
    free(node);
}

BUG forgotten_sizeof() {
    int *counts = (int *)malloc(eight + 2); // ORIGIN forgotten_sizeof
    KEEP(counts);
    counts[3] = 1; // USE forgotten_sizeof
    KEEP(counts);
    free(counts);
}

BUG flexible_array() {
    int length = eight;
    Message *message = (Message *)malloc(sizeof *message + length); // ORIGIN flexible_array
    message->length = length;
    message->text[length] = 0; // USE flexible_array
    KEEP(message);
    free(message);
}

BUG no_room_for_terminator(const char *name) {
    char *copy = (char *)malloc(strlen(name)); // ORIGIN no_room_for_terminator
    strcpy(copy, name);                        // USE no_room_for_terminator
    KEEP(copy);
    free(copy);
}

BUG formatted() {
    char *title = (char *)malloc(eight);           // ORIGIN formatted
    sprintf(title, "%s-%d", history, eight << 27); // USE formatted
    KEEP(title);
    free(title);
}

BUG vector_index() {
    std::vector<Item> rows(eight); // ORIGIN vector_index
    KEEP(rows.data());
    rows[eight].stamp = 1; // USE vector_index
    KEEP(rows.data());
}

BUG stale_reference() {
    std::vector<Item> queue(2); // ORIGIN stale_reference
    Item &front = queue[1];
    queue.resize(eight);
    KEEP(queue.data());
    sink = ((volatile Item &)front).stamp; // USE stale_reference
}

BUG free_in_a_loop() {
    Node *head = (Node *)calloc(1, sizeof *head); // ORIGIN free_in_a_loop
    KEEP(head);
    for (Node *at = head; at != NULL; at = ((volatile Node *)at)->next) // USE free_in_a_loop
        free(at);
}

BUG after_realloc() {
    long *totals = (long *)calloc(eight, sizeof *totals); // ORIGIN after_realloc
    KEEP(totals);
    long *grown = (long *)realloc(totals, 4096);
    KEEP(grown);
    ((volatile long *)totals)[3] = 1; // USE after_realloc
    free(grown);
}

BUG after_reset() {
    auto shape = std::make_unique<Shape>(); // ORIGIN after_reset
    volatile Shape *seen = shape.get();
    KEEP(seen);
    shape.reset();
    sink = seen->sides; // USE after_reset
}

BUG printed_after_free() {
    char *word = (char *)malloc(eight); // ORIGIN printed_after_free
    strcpy(word, "gone");
    KEEP(word);
    free(word);
    printf("<%s>\n", word); // USE printed_after_free
}

BUG updated_after_free() {
    Item *tally = new Item(); // ORIGIN updated_after_free
    KEEP(tally);
    delete tally;
    __atomic_fetch_add(&tally->id, 1, __ATOMIC_RELAXED); // USE updated_after_free
}

BUG delete_for_malloc() {
    Item *record = (Item *)malloc(sizeof *record); // ORIGIN delete_for_malloc
    KEEP(record);
    delete record; // USE delete_for_malloc
}

BUG owner_of_an_array() {
    std::unique_ptr<double> levels(new double[eight]()); // ORIGIN owner_of_an_array
    KEEP(levels.get());
    levels.reset(); // USE owner_of_an_array
}

BUG freed_twice() {
    Item *twice = (Item *)malloc(sizeof *twice); // ORIGIN freed_twice
    KEEP(twice);
    free(twice);
    KEEP(twice);
    free(twice); // USE freed_twice
}

BUG overlap_in_member() {
    Packet *packet = (Packet *)calloc(1, sizeof *packet); // ORIGIN overlap_in_member
    KEEP(packet);
    memcpy(packet->body, packet->body + 2, eight); // USE overlap_in_member
    KEEP(packet);
    free(packet);
}

BUG overlap_on_stack() {
    char line[32] = "  indented"; // ORIGIN overlap_on_stack
    KEEP(line);
    strcpy(line, line + eight / 4); // USE overlap_on_stack
    KEEP(line);
}

BUG overlap_in_global() {
    memcpy(history + 1, history, eight); // USE overlap_in_global
    KEEP(history);
}

int main() {
    const char *volatile name = "a name";
    fill_loop(), constant_count(), wide_element(), before_start(), size_of_pointer(), forgotten_sizeof();
    flexible_array(), no_room_for_terminator(name), formatted(), vector_index();
    stale_reference(), free_in_a_loop(), after_realloc(), after_reset(), printed_after_free(), updated_after_free();
    delete_for_malloc(), owner_of_an_array(), freed_twice();
    overlap_in_member(), overlap_on_stack(), overlap_in_global();
}
