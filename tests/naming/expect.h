/* Each USE in these programs gives one finding, which the comment behind it describes: see test_naming.py. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __clang__
#define APART __attribute__((noinline))
#else
#define APART __attribute__((noipa))
#endif
#define INLINED static inline __attribute__((always_inline))

static volatile int sink;
#define USE(value) do { if ((value) == 1) sink = sink + 1; } while (0)

/* The compiler must assume that this wrote the memory. It learns no type from it, and nor does the describer. */
static APART void escape(const void *memory) { __asm__ volatile("" : : "r"(memory) : "memory"); }

/* A number that the compiler does not know. */
static APART int opaque(int n) { __asm__ volatile("" : "+r"(n)); return n; }
