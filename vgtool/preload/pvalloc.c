/* Valgrind's own replacement for pvalloc aborts the program. This one has the same class, and outranks it. */
#include "redirect.h"

#include <stddef.h>
#include <stdint.h>

#define CLASS_PVALLOC 10191

__attribute__((weak)) void *valloc(size_t size);
__attribute__((weak)) int getpagesize(void);

REPLACE(SONAME_LIBC, pvalloc, CLASS_PVALLOC, void *, (size_t size)) {
    size_t last = getpagesize() - 1;
    return valloc(size > SIZE_MAX - last ? SIZE_MAX / 2 : (size + last) & ~last);
}
