/* Runs `*p == 5 ? RESULT : 1` on garbage with a RESULT of 1, replaces the code, and runs it with a RESULT of 2.
   Compiled with -DRESULT, it is a library that holds the function. */
#ifdef RESULT
#include "assembly.h"

#define TEXT(number) #number
#define CODE(result) "cmp dword ptr [rdi], 5; je 1f; mov eax, 1; ret; 1: mov eax, " TEXT(result) "; ret; .globl choose"
FUNCTION(choose, CODE(RESULT))
#else
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <valgrind/valgrind.h>

typedef int Function(int *);

enum { PAGE = 4096, FAR_SIDE = 0x70 };

/* The side for `*p == 5` never runs, and lies far enough from the rest that no translation covers it. */
static void emit(unsigned char *code, unsigned char result) {
    const unsigned char branch[] = {0x83, 0x3f, 5, 0x74, FAR_SIDE - 5, 0xb8, 1, 0, 0, 0, 0xc3};
    const unsigned char far_side[] = {0xb8, result, 0, 0, 0, 0xc3};
    memcpy(code, branch, sizeof branch);
    memcpy(code + FAR_SIDE, far_side, sizeof far_side);
}

static Function *version(const char *how, int result, char **libraries) {
    static unsigned char *code, *alias;
    static void *library;
    if (strcmp(how, "dlclose") == 0) {
        if (library)
            dlclose(library);
        library = dlopen(libraries[result - 1], RTLD_NOW);
        return (Function *)dlsym(library, "choose");
    }
    if (!code && strcmp(how, "alias") == 0) {
        int fd = memfd_create("code", 0);
        ftruncate(fd, PAGE);
        code = mmap(NULL, PAGE, PROT_READ | PROT_EXEC, MAP_SHARED, fd, 0);
        alias = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    } else if (!code) {
        code = alias = mmap(NULL, PAGE, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    }
    emit(alias, result);
    if (strcmp(how, "discard") == 0 || strcmp(how, "alias") == 0)
        VALGRIND_DISCARD_TRANSLATIONS(code, PAGE);
    if (strcmp(how, "other_side") == 0)
        VALGRIND_DISCARD_TRANSLATIONS(code + FAR_SIDE, 6);
    return (Function *)code;
}

int main(int argc, char **argv) {
    int *first = malloc(sizeof *first);
    int *second = malloc(sizeof *second); // ORIGIN
    Function *harmless = version(argv[1], 1, argv + 2);
    volatile int result = harmless(first);
    Function *harmful = version(argv[1], 2, argv + 2);
    result = harmful(second); // USE
    puts(harmless == harmful ? "same address" : "moved");
}
#endif
