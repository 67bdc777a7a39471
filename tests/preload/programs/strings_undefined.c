/* Each string function meets one unwritten character before the end of its string. The argument is how many written
   characters come first. Every call has a block and a line of its own, and so a finding of its own.
   Run it with --malloc-fill=61, which makes the unwritten character an 'a' like the others. */
#define _GNU_SOURCE
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <wchar.h>

enum { CAPACITY = 512 };
static size_t hole, length;
static char plain[CAPACITY], to[2 * CAPACITY];
static wchar_t wide_plain[CAPACITY], wide_to[2 * CAPACITY];
static volatile long sink;

static inline void *with_hole(void *block, const void *text, size_t unit) {
    size_t rest = (hole + 1) * unit;
    memcpy(block, text, hole * unit);
    memcpy((char *)block + rest, (const char *)text + rest, (length - hole) * unit);
    return block;
}

#define S with_hole(malloc(CAPACITY), plain, 1)
#define W with_hole(malloc(CAPACITY * sizeof(wchar_t)), wide_plain, sizeof(wchar_t))
#define CALL(expression) (to[0] = 0, wide_to[0] = 0, sink = (long)(expression))

int main(int argc, char **argv) {
    hole = atoi(argv[1]);
    length = hole + 3;
    memset(plain, 'a', length);
    memset(wide_plain, 'a', length * sizeof(wchar_t));
    locale_t locale = newlocale(LC_ALL_MASK, "C", NULL);

    CALL(strlen(S));
    CALL(strnlen(S, CAPACITY));
    CALL(strchr(S, 'z'));
    CALL(strchrnul(S, 'z'));
    CALL(strrchr(S, 'z'));
    CALL(memchr(S, 'z', length));
    CALL(memrchr(S, 'z', length));
    CALL(rawmemchr(S, 0));
    CALL(strstr(S, "za"));
    CALL(strspn(S, "ab"));
    CALL(strcspn(S, "yz"));
    CALL(strpbrk(S, "yz"));
    CALL(strcmp(S, plain));
    CALL(strncmp(plain, S, CAPACITY));
    CALL(memcmp(S, plain, length));
    CALL(strcasecmp(S, plain));
    CALL(strncasecmp(S, plain, CAPACITY));
    CALL(strcasecmp_l(S, plain, locale));
    CALL(strncasecmp_l(S, plain, CAPACITY, locale));
    CALL(strcpy(to, S));
    CALL(stpcpy(to, S));
    CALL(strncpy(to, S, CAPACITY));
    CALL(stpncpy(to, S, CAPACITY));
    CALL(strcat(to, S));
    CALL(strncat(to, S, CAPACITY));
    CALL(wcslen(W));
    CALL(wcsnlen(W, CAPACITY));
    CALL(wcschr(W, 'z'));
    CALL(wcsrchr(W, 'z'));
    CALL(wmemchr(W, 'z', length));
    CALL(wcscmp(W, wide_plain));
    CALL(wcsncmp(W, wide_plain, CAPACITY));
    CALL(wmemcmp(W, wide_plain, length));
    CALL(wcscpy(wide_to, W));
}
