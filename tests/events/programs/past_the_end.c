/* Reads outside heap blocks, as a run without --check=bounds sees them. */
#include <dlfcn.h>
#include <emmintrin.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

volatile int five = 5, sink;

static void branch_on(int value) {
    if (value > 12345)
        sink++;
}

static void outside(void) {
    volatile int *scores = calloc(five, sizeof *scores); // ORIGIN after
    branch_on(scores[five]);                             // USE after
    branch_on(scores[-1]);                               // USE before
    free((void *)scores);

    volatile int *middle = calloc(20000 * five, sizeof *middle), *huge = calloc(five << 20, sizeof *huge);
    branch_on(middle[20000 * five + 1]); // USE middle
    branch_on(huge[five << 20]);         // USE huge
    free((void *)middle);
    free((void *)huge);
}

/* Loads that run over a string's end, and use only what lies before it. */
static void strings(void) {
    for (size_t length = 0; length < 600; length += 1 + length / 40) {
        char *text = malloc(length + 1), *copy = malloc(length + 1);
        memset(text, 'x', length);
        text[length] = '\0';
        size_t at = 0;
        int zeros;
        while ((zeros = _mm_movemask_epi8(_mm_cmpeq_epi8(*(__m128i *)(text + at), _mm_setzero_si128()))) == 0)
            at += 16;
        branch_on(at + __builtin_ctz(zeros));
        strcpy(copy, text);
        branch_on(strlen(text) + strcmp(text, copy) + strcspn(text, "ab") + (strrchr(text, 'y') != NULL));
        branch_on((strstr(text, "xy") != NULL) + (memchr(text, 0, 4096) != NULL) + snprintf(NULL, 0, "%s", text));
        free(text);
        free(copy);
    }
    /* The loader has string functions of its own. */
    for (int i = 0; i < 8; i++) {
        char *name = strdup("libm.so.6"), *missing = strdup(&"$ORIGIN/no/such/library.so"[i]);
        void *library = dlopen(name, RTLD_NOW);
        branch_on((dlsym(library, missing) != NULL) + (dlopen(missing, RTLD_NOW) != NULL));
        dlclose(library);
        free(name);
        free(missing);
    }
}

int main(int argc, char **argv) {
    strings();
    if (argc == 1)
        outside();
}
