#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    if (strcmp(argv[1], "overflow") == 0) {
        char small[8];
        return puts(__builtin___strcpy_chk(small, argv[1], sizeof small));
    }
    enum { HALF = 1000000 };
    char *text = calloc(2 * HALF + 2, 1);
    memset(text, 'a', 2 * HALF);
    text[2 * HALF] = 'b';
    printf("%td\n", strstr(text, text + HALF) - text);
}
