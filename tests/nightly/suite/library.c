/* A native extension with three bugs. */
#include <stdlib.h>

struct conn {
    int fd;
    int retries;
    int timeout;
    int flags;
};

static struct conn conn_open(void) {
    struct conn *c = malloc(sizeof *c);
    c->fd = 3;
    struct conn copy = *c;
    free(c);
    return copy;
}

static volatile int sink;

void use_retries(void) {
    if (conn_open().retries)
        sink++;
}

void use_timeout(void) {
    if (conn_open().timeout)
        sink++;
}

void use_flags(void) {
    if (conn_open().flags)
        sink++;
}
