/* Exits with 0, but forgets a member when FORGET is defined. */
#include <stdio.h>
#include <stdlib.h>

struct conn {
    int fd;
    int retries;
};

int main(void) {
    struct conn *c = malloc(sizeof *c);
    c->fd = 3;
#ifndef FORGET
    c->retries = 0;
#endif
    if (c->retries)
        puts("again");
    free(c);
    return 0;
}
