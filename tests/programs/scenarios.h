/* For a test program whose first argument names one of its functions. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition)                                                                                               \
    do {                                                                                                               \
        if (!(condition)) {                                                                                            \
            fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition);                                    \
            exit(1);                                                                                                   \
        }                                                                                                              \
    } while (0)

static char **arguments;

#define SCENARIO(function)                                                                                             \
    { #function, function }

#define SCENARIOS(...)                                                                                                 \
    int main(int argc, char **argv) {                                                                                  \
        const struct {                                                                                                 \
            const char *name;                                                                                          \
            void (*run)(void);                                                                                         \
        } scenarios[] = {__VA_ARGS__};                                                                                 \
        size_t i = 0;                                                                                                  \
        while (strcmp(scenarios[i].name, argv[1]) != 0)                                                                \
            CHECK(++i < sizeof scenarios / sizeof *scenarios);                                                         \
        arguments = argv;                                                                                              \
        scenarios[i].run();                                                                                            \
        puts("done");                                                                                                  \
    }
