/* The loops under the replacements for the C library's string functions.

   The library's own versions compute with the bytes after a string's end. These never let such a byte decide a branch,
   and they branch on every character that the result depends on. Reading undefined bytes is also slow under the tool,
   so a string is read one character at a time until it has proved to be long.

   `unit` is the size of a character, and always a constant. The loader's replacements run before the preload has been
   relocated, so nothing here may call a function or need a relocation. */
#ifndef UNDEFGRIND_PRELOAD_STRINGS_SCAN_H
#define UNDEFGRIND_PRELOAD_STRINGS_SCAN_H

#include "redirect.h"

#include <stddef.h>
#include <stdint.h>

#define NO_LIMIT SIZE_MAX

enum {
    NARROW = sizeof(char),
    WIDE = sizeof(wchar_t),
    VECTOR_BYTES = 16, /* an aligned vector never crosses into another page */
    LONG_STRING_BYTES = 256,
};

typedef uint64_t __attribute__((aligned(1))) UnalignedWord;
typedef uint64_t __attribute__((vector_size(VECTOR_BYTES), aligned(1))) UnalignedVector;

/* Volatile, so that the compiler neither widens a loop's loads nor turns the loop into a call. */
SHARED_BODY wchar_t character(const void *s, size_t i, size_t unit) {
    return unit == NARROW ? ((const volatile unsigned char *)s)[i] : ((const volatile wchar_t *)s)[i];
}

SHARED_BODY void *advance(const void *s, size_t i, size_t unit) {
    return (char *)s + i * unit;
}

/* Under Valgrind the time goes into branches, so a function without a limit must not test for one. */
SHARED_BODY Bool is_unlimited(size_t limit) {
    return __builtin_constant_p(limit) && limit == NO_LIMIT;
}

SHARED_BODY Bool is_below(size_t i, size_t limit) {
    return is_unlimited(limit) || i < limit;
}

SHARED_BODY Bool is_vector_aligned(const void *s) {
    return (uintptr_t)s % VECTOR_BYTES == 0;
}

SHARED_BODY Bool is_either(wchar_t c, wchar_t a, wchar_t b) {
    return c == a || c == b;
}

/* The index of the first `a` or `b` in [i, end), or `end`. */
SHARED_BODY size_t find_one_by_one(const void *s, size_t i, size_t end, wchar_t a, wchar_t b, size_t unit) {
    for (; !is_unlimited(end) && end - i >= 4; i += 4) {
#pragma GCC unroll 4
        for (size_t ahead = 0; ahead < 4; ahead++)
            if (is_either(character(s, i + ahead, unit), a, b))
                return i + ahead;
    }
    while (is_below(i, end) && !is_either(character(s, i, unit), a, b))
        i++;
    return i;
}

/* The index of the first `a` or `b`, or `limit`. Vectors take over after about `careful` bytes. */
SHARED_BODY size_t find_byte(const void *s, size_t limit, unsigned char a, unsigned char b, size_t careful) {
    size_t aligned = careful + -(uintptr_t)s % VECTOR_BYTES;
    size_t i = find_one_by_one(s, 0, limit < aligned ? limit : aligned, a, b, NARROW);
    if (i < aligned)
        return i;
    while (limit - i >= VECTOR_BYTES && !vector_holds(advance(s, i, NARROW), a, b))
        i += VECTOR_BYTES;
    return find_one_by_one(s, i, limit, a, b, NARROW);
}

/* The index of the first `c` or of the terminator, or `limit`. */
SHARED_BODY size_t find_in_string(const void *s, size_t limit, wchar_t c, size_t unit) {
    return unit == NARROW ? find_byte(s, limit, c, 0, LONG_STRING_BYTES) : find_one_by_one(s, 0, limit, c, 0, WIDE);
}

SHARED_BODY size_t string_length(const void *s, size_t limit, size_t unit) {
    return find_in_string(s, limit, 0, unit);
}

/* Replaces a function of the C library, also under the name that the library's own calls may use. */
#define IN_LIBC(name, tag, result, parameters, body)                                                                   \
    REPLACE(SONAME_LIBC, name, tag##1, result, parameters) {                                                           \
        return body;                                                                                                   \
    }                                                                                                                  \
    REPLACE(SONAME_LIBC, __GI_##name, tag##0, result, parameters) {                                                    \
        return body;                                                                                                   \
    }

/* The same for one that the loader has a copy of. */
#define IN_LIBC_AND_LOADER(name, tag, result, parameters, body)                                                        \
    IN_LIBC(name, tag, result, parameters, body)                                                                       \
    REPLACE(SONAME_LOADER, name, tag##1, result, parameters) {                                                         \
        return body;                                                                                                   \
    }

#endif
