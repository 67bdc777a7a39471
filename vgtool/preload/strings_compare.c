/* Replacements for the functions that compare strings. */
#include "strings_scan.h"

#include <ctype.h>
#include <locale.h>

#pragma weak __ctype_tolower_loc

SHARED_BODY int order(wchar_t a, wchar_t b, size_t unit) {
    return unit == NARROW ? a - b : a < b ? -1 : 1;
}

SHARED_BODY int compare_strings(const void *a, const void *b, size_t n, size_t unit) {
    for (size_t i = 0; is_below(i, n); i++) {
        wchar_t from_a = character(a, i, unit), from_b = character(b, i, unit);
        if (from_a != from_b)
            return order(from_a, from_b, unit);
        if (!from_a)
            break;
    }
    return 0;
}

SHARED_BODY Bool words_are_equal(const void *a, const void *b, size_t i, size_t unit) {
    return *(const UnalignedWord *)advance(a, i, unit) == *(const UnalignedWord *)advance(b, i, unit);
}

SHARED_BODY int compare_memory(const void *a, const void *b, size_t n, size_t unit) {
    /* Two words differ for certain once a defined bit does. Then their characters are compared in order. */
    const size_t per_word = sizeof(UnalignedWord) / unit;
    size_t i = 0;
    if (n >= per_word) {
        while (n - i > per_word && words_are_equal(a, b, i, unit))
            i += per_word;
        if (n - i <= per_word && words_are_equal(a, b, n - per_word, unit))
            return 0;
    }
    for (; i < n; i++) {
        wchar_t from_a = character(a, i, unit), from_b = character(b, i, unit);
        if (from_a != from_b)
            return order(from_a, from_b, unit);
    }
    return 0;
}

/* `lower` is a locale's table for tolower. */
SHARED_BODY int compare_ignoring_case(const char *a, const char *b, size_t n, const int32_t *lower) {
    for (size_t i = 0; is_below(i, n); i++) {
        wchar_t from_a = character(a, i, NARROW), from_b = character(b, i, NARROW);
        if (from_a != from_b && lower[from_a] != lower[from_b])
            return lower[from_a] - lower[from_b];
        if (!from_a)
            break;
    }
    return 0;
}

IN_LIBC_AND_LOADER(strcmp, 2101, int, (const char *a, const char *b), compare_strings(a, b, NO_LIMIT, NARROW))
IN_LIBC_AND_LOADER(strncmp, 2102, int, (const char *a, const char *b, size_t n), compare_strings(a, b, n, NARROW))
IN_LIBC_AND_LOADER(memcmp, 2103, int, (const void *a, const void *b, size_t n), compare_memory(a, b, n, NARROW))
IN_LIBC(__memcmpeq, 2104, int, (const void *a, const void *b, size_t n), compare_memory(a, b, n, NARROW))

IN_LIBC(strcasecmp, 2111, int, (const char *a, const char *b),
        compare_ignoring_case(a, b, NO_LIMIT, *__ctype_tolower_loc()))
IN_LIBC(strncasecmp, 2112, int, (const char *a, const char *b, size_t n),
        compare_ignoring_case(a, b, n, *__ctype_tolower_loc()))
IN_LIBC(strcasecmp_l, 2113, int, (const char *a, const char *b, locale_t locale),
        compare_ignoring_case(a, b, NO_LIMIT, locale->__ctype_tolower))
IN_LIBC(strncasecmp_l, 2114, int, (const char *a, const char *b, size_t n, locale_t locale),
        compare_ignoring_case(a, b, n, locale->__ctype_tolower))

IN_LIBC(wcscmp, 2121, int, (const wchar_t *a, const wchar_t *b), compare_strings(a, b, NO_LIMIT, WIDE))
IN_LIBC(wcsncmp, 2122, int, (const wchar_t *a, const wchar_t *b, size_t n), compare_strings(a, b, n, WIDE))
IN_LIBC(wmemcmp, 2123, int, (const wchar_t *a, const wchar_t *b, size_t n), compare_memory(a, b, n, WIDE))
