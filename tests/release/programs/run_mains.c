/* Loads each argument as a library and calls its main, so that one start of the tool serves many programs.
   The argument "other" makes a bug that no stored file knows. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void other_bug(void) {
    int *volatile unknown = malloc(sizeof *unknown);
    if (*unknown == 7) // OTHER
        puts("seven");
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "other") == 0) {
            other_bug();
            continue;
        }
        void *library = dlopen(argv[i], RTLD_NOW);
        if (library == NULL) {
            fprintf(stderr, "%s\n", dlerror());
            return 2;
        }
        ((int (*)(int, char **))dlsym(library, "main"))(1, argv);
    }
    return 0;
}
