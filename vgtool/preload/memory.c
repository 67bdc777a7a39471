/* memcpy, memmove and memset. The tool does nearly every call itself (tool/events/direct_calls.c). These bodies run
   only when it declines: for an undefined argument, which they then use, or for memory that may fault. */
#include <stddef.h>

#include "redirect.h"

#define CLASS_MEMCPY 30011
#define CLASS_MEMMOVE 30012
#define CLASS_MEMPCPY 30020
#define CLASS_MEMCPY_CHK 30031
#define CLASS_MEMMOVE_CHK 30032
#define CLASS_MEMSET 30040

__attribute__((weak, noreturn)) extern void __chk_fail(void);

/* Volatile, or the compiler would turn the loops back into calls. */
SHARED_BODY void *move(void *target, const void *source, size_t size) {
    volatile char *to = target;
    const volatile char *from = source;
    if ((size_t)(to - from) >= size) {
        for (size_t i = 0; i < size; i++)
            to[i] = from[i];
    } else {
        for (size_t i = size; i > 0; i--)
            to[i - 1] = from[i - 1];
    }
    return target;
}

SHARED_BODY void *move_checked(void *to, const void *from, size_t size, size_t room) {
    if (size > room)
        __chk_fail();
    return move(to, from, size);
}

REPLACE(SONAME_LIBC, memcpy, CLASS_MEMCPY, void *, (void *to, const void *from, size_t size)) {
    return move(to, from, size);
}

REPLACE_ENCODED(SONAME_LIBC, memcpyZAZAGLIBCZu2Zd14, CLASS_MEMCPY, void *, (void *to, const void *from, size_t size)) {
    return move(to, from, size);
}

REPLACE(SONAME_LIBC, memmove, CLASS_MEMMOVE, void *, (void *to, const void *from, size_t size)) {
    return move(to, from, size);
}

REPLACE(SONAME_LIBC, mempcpy, CLASS_MEMPCPY, void *, (void *to, const void *from, size_t size)) {
    return (char *)move(to, from, size) + size;
}

REPLACE(SONAME_LIBC, __memcpy_chk, CLASS_MEMCPY_CHK, void *, (void *to, const void *from, size_t size, size_t room)) {
    return move_checked(to, from, size, room);
}

REPLACE(SONAME_LIBC, __memmove_chk, CLASS_MEMMOVE_CHK, void *, (void *to, const void *from, size_t size, size_t room)) {
    return move_checked(to, from, size, room);
}

REPLACE(SONAME_LIBC, memset, CLASS_MEMSET, void *, (void *target, int byte, size_t size)) {
    volatile char *to = target;
    for (size_t i = 0; i < size; i++)
        to[i] = (char)byte;
    return target;
}
