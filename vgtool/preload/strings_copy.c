/* Replacements for the functions that copy and join strings. */
#include "strings_scan.h"

#include "undefgrind.h"

__attribute__((weak, noreturn)) void __chk_fail(void);

/* Returns the end of what it wrote. */
SHARED_BODY void *copy_bytes(void *to, const void *from, size_t size) {
    size_t i = 0;
    for (; size - i >= sizeof(UnalignedWord); i += sizeof(UnalignedWord))
        *(volatile UnalignedWord *)advance(to, i, NARROW) = *(UnalignedWord *)advance(from, i, NARROW);
    for (; i < size; i++)
        ((volatile char *)to)[i] = ((const char *)from)[i];
    return advance(to, size, NARROW);
}

SHARED_BODY void write_zeros(void *to, size_t size) {
    size_t i = 0;
    for (; size - i >= VECTOR_BYTES; i += VECTOR_BYTES)
        *(volatile UnalignedVector *)advance(to, i, NARROW) = (UnalignedVector){0};
    for (; i < size; i++)
        ((volatile char *)to)[i] = 0;
}

/* Tells the tool, which reports it under --check=bounds. `limit` is the function's own argument, to be shown. */
SHARED_BODY void check_overlap(const void *to, size_t to_size, const void *from, size_t from_size, size_t limit) {
    uintptr_t target = (uintptr_t)to, source = (uintptr_t)from;
    if (__builtin_expect(source - target + from_size - 1 < to_size + from_size - 1, 0) && to_size != 0 &&
        from_size != 0)
        undefgrind_request(UNDEFGRIND_REQUEST_OVERLAP, target, source, limit == NO_LIMIT ? 0 : limit, 0, 0);
}

/* The bytes that are read of a string: with its terminator, unless the limit comes first. */
SHARED_BODY size_t bytes_read(size_t length, size_t limit, size_t unit) {
    return (length + is_below(length, limit)) * unit;
}

/* Copies up to `limit` characters to behind the first `kept`, and adds a terminator, whose address it returns. */
SHARED_BODY void *copy_behind(void *to, size_t kept, const void *from, size_t limit, size_t unit) {
    size_t length = string_length(from, limit, unit);
    check_overlap(to, (kept + length + 1) * unit, from, bytes_read(length, limit, unit), limit);
    void *end = copy_bytes(advance(to, kept, unit), from, length * unit);
    write_zeros(end, unit);
    return end;
}

SHARED_BODY void *copy_string(void *to, const void *from, size_t limit, size_t unit) {
    return copy_behind(to, 0, from, limit, unit);
}

/* Writes exactly `n` characters, and returns the end of those that it copied. */
SHARED_BODY void *copy_and_pad(void *to, const void *from, size_t n, size_t unit) {
    size_t length = string_length(from, n, unit);
    check_overlap(to, n * unit, from, bytes_read(length, n, unit), n);
    void *end = copy_bytes(to, from, length * unit);
    write_zeros(end, (n - length) * unit);
    return end;
}

SHARED_BODY void *append(void *to, const void *from, size_t limit, size_t unit) {
    copy_behind(to, string_length(to, NO_LIMIT, unit), from, limit, unit);
    return to;
}

SHARED_BODY char *copy_checked(char *to, const char *from, size_t capacity) {
    size_t length = string_length(from, NO_LIMIT, NARROW);
    if (length >= capacity)
        __chk_fail();
    check_overlap(to, length + 1, from, length + 1, NO_LIMIT);
    copy_bytes(to, from, length + 1);
    return to + length;
}

IN_LIBC_AND_LOADER(strcpy, 2201, char *, (char *to, const char *from), (copy_string(to, from, NO_LIMIT, NARROW), to))
IN_LIBC_AND_LOADER(stpcpy, 2202, char *, (char *to, const char *from), copy_string(to, from, NO_LIMIT, NARROW))
IN_LIBC(strncpy, 2203, char *, (char *to, const char *from, size_t n), (copy_and_pad(to, from, n, NARROW), to))
IN_LIBC(stpncpy, 2204, char *, (char *to, const char *from, size_t n), copy_and_pad(to, from, n, NARROW))
IN_LIBC(strcat, 2205, char *, (char *to, const char *from), append(to, from, NO_LIMIT, NARROW))
IN_LIBC(strncat, 2206, char *, (char *to, const char *from, size_t n), append(to, from, n, NARROW))

/* The other fortified functions check a size and call the plain one, or go character by character. */
IN_LIBC(__strcpy_chk, 2211, char *, (char *to, const char *from, size_t room), (copy_checked(to, from, room), to))
IN_LIBC(__stpcpy_chk, 2212, char *, (char *to, const char *from, size_t room), copy_checked(to, from, room))

IN_LIBC(wcscpy, 2221, wchar_t *, (wchar_t * to, const wchar_t *from), (copy_string(to, from, NO_LIMIT, WIDE), to))
IN_LIBC(wcpcpy, 2222, wchar_t *, (wchar_t * to, const wchar_t *from), copy_string(to, from, NO_LIMIT, WIDE))
IN_LIBC(wcsncpy, 2223, wchar_t *, (wchar_t * to, const wchar_t *from, size_t n), (copy_and_pad(to, from, n, WIDE), to))
IN_LIBC(wcpncpy, 2224, wchar_t *, (wchar_t * to, const wchar_t *from, size_t n), copy_and_pad(to, from, n, WIDE))
IN_LIBC(wcscat, 2225, wchar_t *, (wchar_t * to, const wchar_t *from), append(to, from, NO_LIMIT, WIDE))
IN_LIBC(wcsncat, 2226, wchar_t *, (wchar_t * to, const wchar_t *from, size_t n), append(to, from, n, WIDE))
