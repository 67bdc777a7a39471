/* Calls every string function on seeded random strings, and prints a digest of each one's results.
   A string lies either in an otherwise unwritten block, at any alignment, or just before an unreadable page. */
#define _GNU_SOURCE
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <wchar.h>

enum { MAX_LENGTH = 700, ROOM = 4 * MAX_LENGTH + 64, PAGE = 4096, MAX_LINES = 200 };

char *__strcpy_chk(char *, const char *, size_t), *__stpcpy_chk(char *, const char *, size_t);
char *__strcat_chk(char *, const char *, size_t), *__strncat_chk(char *, const char *, size_t, size_t);
char *__strncpy_chk(char *, const char *, size_t, size_t), *__stpncpy_chk(char *, const char *, size_t, size_t);

static struct {
    const char *call;
    unsigned long digest;
} results[MAX_LINES];

static void note(int line, const char *call, long value) {
    results[line].call = call;
    results[line].digest = results[line].digest * 1000003 + value;
}

static long digest_of(const void *data, size_t size) {
    unsigned long digest = 0;
    for (size_t i = 0; i < size; i++)
        digest = digest * 31 + ((const unsigned char *)data)[i];
    return digest;
}

static long offset(const void *found, const void *start) {
    return found ? (const char *)found - (const char *)start : -1;
}

#define NUMBER(call) note(__LINE__, #call, call)
#define SIGN(call) note(__LINE__, #call, ((call) > 0) - ((call) < 0))
#define PLACE(call) note(__LINE__, #call, offset(call, a))
/* The target starts as a string of one character, and the characters after `written` must stay as they were. */
#define COPY(call, written)                                                                                            \
    (memset(to, '#', ((written) + 4) * sizeof *to), to[1] = 0, note(__LINE__, #call, offset(call, to)),                \
     note(__LINE__, #call, digest_of(to, ((written) + 4) * sizeof *to)))

static void *blocks[4];
static char *guarded;

static void *place(int which, const void *text, size_t size, size_t unit) {
    free(blocks[which]);
    blocks[which] = malloc(ROOM);
    char *before_guard = guarded + (2 * which + 1) * PAGE - size;
    return memcpy(rand() % 4 ? (char *)blocks[which] + rand() % 16 * unit : before_guard, text, size);
}

static void try_narrow(const char *a, const char *b, const char *word, size_t length, size_t n, int c) {
    static char to[ROOM];
    size_t inside = n < length ? n : length;
    NUMBER(strlen(a));
    NUMBER(strnlen(a, n));
    NUMBER(strnlen(a, -1));
    PLACE(strchr(a, c));
    PLACE(index(a, c));
    PLACE(strchrnul(a, c));
    PLACE(strrchr(a, c));
    PLACE(rindex(a, c));
    PLACE(memchr(a, c, inside));
    PLACE(memchr(a, 0, length + 100));
    PLACE(memrchr(a, c, inside));
    PLACE(rawmemchr(a, 0));
    PLACE(strstr(a, word));
    PLACE(strstr(a, b + inside));
    PLACE(strcasestr(a, word));
    PLACE(memmem(a, length, word, strlen(word)));
    PLACE(strpbrk(a, word));
    NUMBER(strspn(a, word));
    NUMBER(strcspn(a, word));
    SIGN(strcmp(a, b));
    SIGN(strncmp(a, b, n));
    SIGN(memcmp(a, b, inside));
    NUMBER(!bcmp(a, b, inside));
    SIGN(strcasecmp(a, b));
    SIGN(strncasecmp(a, b, n));
    COPY(strcpy(to, a), length);
    COPY(stpcpy(to, a), length);
    COPY(strncpy(to, a, n), n);
    COPY(stpncpy(to, a, n), n);
    COPY(strcat(to, a), length);
    COPY(strncat(to, a, n), inside);
    COPY(memccpy(to, a, 0, length + 100), length);
    COPY(__strcpy_chk(to, a, length + 1), length);
    COPY(__stpcpy_chk(to, a, length + 1), length);
    COPY(__strncpy_chk(to, a, n, n), n);
    COPY(__stpncpy_chk(to, a, n, n), n);
    COPY(__strcat_chk(to, a, length + 2), length);
    COPY(__strncat_chk(to, a, n, ROOM), inside);
    COPY(to + sprintf(to, "%s", a), length);
}

static void try_locale(const char *a, const char *b, size_t n, locale_t locale) {
    SIGN(strcasecmp_l(a, b, locale));
    SIGN(strncasecmp_l(a, b, n, locale));
    uselocale(locale);
    SIGN(strcasecmp(b, a));
    SIGN(strncasecmp(b, a, n));
    uselocale(LC_GLOBAL_LOCALE);
}

static void try_wide(const wchar_t *a, const wchar_t *b, size_t length, size_t n, wchar_t c) {
    static wchar_t to[ROOM];
    size_t inside = n < length ? n : length;
    NUMBER(wcslen(a));
    NUMBER(wcsnlen(a, n));
    PLACE(wcschr(a, c));
    PLACE(wcsrchr(a, c));
    PLACE(wmemchr(a, c, inside));
    SIGN(wcscmp(a, b));
    SIGN(wcsncmp(a, b, n));
    SIGN(wmemcmp(a, b, inside));
    COPY(wcscpy(to, a), length);
    COPY(wcpcpy(to, a), length);
    COPY(wcsncpy(to, a, n), n);
    COPY(wcpncpy(to, a, n), n);
    COPY(wcscat(to, a), length);
    COPY(wcsncat(to, a, n), inside);
}

/* Mostly one letter, so that searches go far. The others change case differently from one locale to the next. */
static char random_character(size_t length) {
    static const char rare[] = "bAIi\xc4\xe4\xdd\xfd";
    return rand() % (length / 3 + 1) ? 'a' : rare[rand() % 8];
}

/* The argument names a locale. */
int main(int argc, char **argv) {
    locale_t locale = newlocale(LC_CTYPE_MASK, argv[1], NULL);
    guarded = mmap(NULL, 8 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (!locale)
        return 1;
    for (int i = 0; i < 4; i++)
        mprotect(guarded + (2 * i + 1) * PAGE, PAGE, PROT_NONE);

    for (int round = 0; round < 1500; round++) {
        size_t length = rand() % (round % 5 ? 40 : MAX_LENGTH), n = rand() % (length + 20);
        char a[MAX_LENGTH] = "", b[MAX_LENGTH] = "", word[4] = "";
        wchar_t wide_a[MAX_LENGTH] = {0}, wide_b[MAX_LENGTH] = {0};
        for (size_t i = 0; i < length; i++) {
            wide_a[i] = a[i] = random_character(length);
            wide_b[i] = b[i] = a[i] == 'a' || rand() % 2 ? a[i] : random_character(0);
        }
        for (int i = rand() % 4; i-- > 0;)
            word[i] = random_character(3);
        char c = rand() % 8 ? random_character(0) : 0;
        size_t size = length + 1, unit = sizeof(wchar_t);
        try_narrow(place(0, a, size, 1), place(1, b, size, 1), place(2, word, strlen(word) + 1, 1), length, n, c);
        try_locale(a, b, n, locale);
        try_wide(place(0, wide_a, size * unit, unit), place(3, wide_b, size * unit, unit), length, n, c);
    }
    for (int line = 0; line < MAX_LINES; line++)
        if (results[line].call)
            printf("%s %lx\n", results[line].call, results[line].digest);
}
