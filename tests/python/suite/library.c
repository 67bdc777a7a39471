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

int use_retries(void) {
    if (conn_open().retries)
        sink++;
    return 0;
}

int use_timeout(void) {
    if (conn_open().timeout)
        sink++;
    return 0;
}

int use_flags(void) {
    if (conn_open().flags)
        sink++;
    return 0;
}
