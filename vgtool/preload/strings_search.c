/* Replacements for the functions that measure and search strings. */
#include "strings_scan.h"

__attribute__((weak)) void *memmem(const void *text, size_t text_size, const void *word, size_t word_size);

SHARED_BODY void *first_in_memory(const void *s, wchar_t c, size_t n, size_t unit) {
    size_t i = unit == NARROW ? find_byte(s, n, c, c, 0) : find_one_by_one(s, 0, n, c, c, WIDE);
    return i < n ? advance(s, i, unit) : NULL;
}

SHARED_BODY void *last_in_memory(const void *s, wchar_t c, size_t n, size_t unit) {
    for (; n > 0; n--) {
        if (character(s, n - 1, unit) == c)
            return advance(s, n - 1, unit);
        if (unit == NARROW && is_vector_aligned(advance(s, n - 1, NARROW)))
            while (n > VECTOR_BYTES && !vector_holds(advance(s, n - 1 - VECTOR_BYTES, NARROW), c, c))
                n -= VECTOR_BYTES;
    }
    return NULL;
}

SHARED_BODY void *first_in_string(const void *s, wchar_t c, size_t unit) {
    size_t i = find_in_string(s, NO_LIMIT, c, unit);
    return character(s, i, unit) == c ? advance(s, i, unit) : NULL;
}

SHARED_BODY void *last_in_string(const void *s, wchar_t c, size_t unit) {
    return last_in_memory(s, c, string_length(s, NO_LIMIT, unit) + 1, unit);
}

SHARED_BODY char *find_word(const char *text, const char *word) {
    enum { STEPS_PER_BYTE = 16, FREE_STEPS = 4096 };
    if (!word[0])
        return (char *)text;
    size_t steps = 0;
    for (const char *at = text; (at = first_in_string(at, (unsigned char)word[0], NARROW)); at++) {
        size_t i = 1;
        while (word[i] && character(at, i, NARROW) == character(word, i, NARROW))
            i++;
        if (!word[i])
            return (char *)at;
        /* Repetitive input would take quadratic time here, and takes linear time in memmem. */
        steps += i;
        if (steps > FREE_STEPS + STEPS_PER_BYTE * (size_t)(at - text))
            return memmem(at, string_length(at, NO_LIMIT, NARROW), word, string_length(word, NO_LIMIT, NARROW));
    }
    return NULL;
}

/* How many leading characters are in `set`, if `inside`, or else are not in it. */
SHARED_BODY size_t span(const char *s, const char *set, Bool inside) {
    union {
        volatile UnalignedVector vectors[256 / VECTOR_BYTES];
        Bool has[256];
    } table;
#pragma GCC unroll 16
    for (size_t i = 0; i < 256 / VECTOR_BYTES; i++)
        table.vectors[i] = (UnalignedVector){0};
    for (wchar_t c; (c = character(set, 0, NARROW)); set++)
        table.has[c] = True;
    table.has[0] = !inside;

    size_t i = 0;
    while (table.has[character(s, i, NARROW)] == inside)
        i++;
    return i;
}

SHARED_BODY char *first_of_set(const char *s, const char *set) {
    s += span(s, set, False);
    return *s ? (char *)s : NULL;
}

IN_LIBC_AND_LOADER(strlen, 2001, size_t, (const char *s), string_length(s, NO_LIMIT, NARROW))
IN_LIBC_AND_LOADER(strnlen, 2002, size_t, (const char *s, size_t n), string_length(s, n, NARROW))
IN_LIBC_AND_LOADER(strchr, 2003, char *, (const char *s, int c), first_in_string(s, (unsigned char)c, NARROW))
IN_LIBC_AND_LOADER(strchrnul, 2004, char *, (const char *s, int c),
                   advance(s, find_in_string(s, NO_LIMIT, (unsigned char)c, NARROW), NARROW))
IN_LIBC_AND_LOADER(strrchr, 2005, char *, (const char *s, int c), last_in_string(s, (unsigned char)c, NARROW))
IN_LIBC_AND_LOADER(memchr, 2006, void *, (const void *s, int c, size_t n),
                   first_in_memory(s, (unsigned char)c, n, NARROW))
IN_LIBC_AND_LOADER(rawmemchr, 2007, void *, (const void *s, int c),
                   advance(s, find_byte(s, NO_LIMIT, c, c, LONG_STRING_BYTES), NARROW))
IN_LIBC(memrchr, 2008, void *, (const void *s, int c, size_t n), last_in_memory(s, (unsigned char)c, n, NARROW))
IN_LIBC(strstr, 2009, char *, (const char *text, const char *word), find_word(text, word))
IN_LIBC(strspn, 2010, size_t, (const char *s, const char *set), span(s, set, True))
IN_LIBC_AND_LOADER(strcspn, 2011, size_t, (const char *s, const char *set), span(s, set, False))
IN_LIBC(strpbrk, 2012, char *, (const char *s, const char *set), first_of_set(s, set))

IN_LIBC(wcslen, 2021, size_t, (const wchar_t *s), string_length(s, NO_LIMIT, WIDE))
IN_LIBC(wcsnlen, 2022, size_t, (const wchar_t *s, size_t n), string_length(s, n, WIDE))
IN_LIBC(wcschr, 2023, wchar_t *, (const wchar_t *s, wchar_t c), first_in_string(s, c, WIDE))
IN_LIBC(wcsrchr, 2024, wchar_t *, (const wchar_t *s, wchar_t c), last_in_string(s, c, WIDE))
IN_LIBC(wmemchr, 2025, wchar_t *, (const wchar_t *s, wchar_t c, size_t n), first_in_memory(s, c, n, WIDE))
