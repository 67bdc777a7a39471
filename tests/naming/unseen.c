/* Prints what a client could notice of the describer. With an argument it adopts orphans, as a container's PID 1 does. */
#define _GNU_SOURCE
#include "expect.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

struct pair { int parents, childs; };
static volatile sig_atomic_t signals;
static void count(int number) { signals++; }

int main(int argc, char **argv) {
    if (argc > 1) prctl(PR_SET_CHILD_SUBREAPER, 1);
    signal(SIGCHLD, count);
    signal(SIGPIPE, count);
    struct pair *pair = malloc(sizeof *pair);
    int ends[2];
    char byte;
    if (pipe2(ends, O_NONBLOCK) != 0) return 1;
    int lowest = dup(0);
    close(lowest);

    USE(pair->parents);

    printf("same descriptor %d\n", dup(0) == lowest);
    close(ends[1]);
    printf("pipe closed %d\n", read(ends[0], &byte, 1) == 0);
    printf("no child %d\n", waitpid(-1, NULL, WNOHANG) == -1 && errno == ECHILD);
    printf("no signal %d\n", signals == 0);
    fflush(stdout);
    if (argc > 1) prctl(PR_SET_CHILD_SUBREAPER, 0);
    if (fork() == 0) {
        USE(pair->childs);
        _exit(0);
    }
    wait(NULL);
    printf("only one child %d\n", waitpid(-1, NULL, WNOHANG) == -1 && errno == ECHILD);
    struct pair later;
    escape(&later);
    USE(later.parents);
    return 0;
}
