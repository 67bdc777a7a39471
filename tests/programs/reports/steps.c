/* Does what its arguments say, in order. */
#define _GNU_SOURCE
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <undefgrind.h>
#include <unistd.h>
#include <valgrind/memcheck.h>

struct conn {
    int fd, retries, timeout;
};

struct conn *conn;
volatile int sink;

static void *use_retries(void *unused) {
    if (conn->retries) // USE retries
        sink++;
    return unused;
}

static void use_label(const char *label) {
    int *block = malloc(sizeof *block);
    undefgrind_label(block, sizeof *block, label, NULL);
    if (*block)
        sink++;
}

static void print_scope(size_t capacity) {
    char text[4096] = "";
    size_t count = undefgrind_request(UNDEFGRIND_REQUEST_SCOPE_FINDINGS, 0, 0, 0, 0, 0);
    size_t length = undefgrind_request(UNDEFGRIND_REQUEST_SCOPE_TEXT, (uintptr_t)text, capacity, 0, 0, 0);
    printf("%zu %zu %s\f", count, length, text);
}

static void print_wild_requests(void) {
    printf("%d ", (int)undefgrind_request(UNDEFGRIND_REQUEST_BEGIN_SCOPE, 8, 0, 0, 0, 0));
    undefgrind_request(UNDEFGRIND_REQUEST_SCOPE_TEXT, 8, -1, 0, 0, 0);
}

/* The child takes the steps up to "exit". */
static char **fork_child(char **step) {
    int status;
    if (fork() == 0)
        return step;
    wait(&status);
    printf("child %d\n", WEXITSTATUS(status));
    while (strcmp(*step, "exit") != 0)
        step++;
    return step;
}

#define IS(word) (strcmp(*step, word) == 0)

int main(int argc, char **argv) {
    char *self = realpath(argv[0], NULL);
    pthread_t thread;
    setbuf(stdout, NULL);
    conn = malloc(sizeof *conn);
    conn->fd = 3;
    for (char **step = argv + 1; step < argv + argc; step++) {
        if (IS("retries"))
            use_retries(NULL);
        else if (IS("timeout"))
            sink = conn->timeout ? rand() : 0;
        else if (IS("label"))
            use_label(getenv("LABEL"));
        else if (IS("thread"))
            pthread_create(&thread, NULL, use_retries, NULL), pthread_join(thread, NULL);
        else if (IS("say"))
            puts(*++step);
        else if (IS("errors"))
            printf("%u\n", VALGRIND_COUNT_ERRORS);
        else if (IS("disable"))
            VALGRIND_DISABLE_ERROR_REPORTING;
        else if (IS("enable"))
            VALGRIND_ENABLE_ERROR_REPORTING;
        else if (IS("leaks"))
            VALGRIND_DO_LEAK_CHECK;
        else if (IS("monitor"))
            VALGRIND_MONITOR_COMMAND(*++step);
        else if (IS("scope"))
            undefgrind_request(UNDEFGRIND_REQUEST_BEGIN_SCOPE, (uintptr_t) * ++step, 0, 0, 0, 0);
        else if (IS("findings"))
            print_scope(atoi(*++step));
        else if (IS("wild"))
            print_wild_requests();
        else if (IS("fork"))
            step = fork_child(step);
        else if (IS("exit"))
            _exit(0);
        else if (IS("exec"))
            execv(self, step);
        else if (IS("bad-exec"))
            execv("/dev/null", step);
        else if (IS("chdir"))
            chdir(*++step);
        else if (IS("close-all"))
            for (int fd = 3; fd < 2000; fd++)
                close(fd);
        else if (IS("close-twice"))
            sink = dup(0), close(sink), close(sink);
        else if (IS("hang"))
            pause();
        else if (IS("crash"))
            raise(SIGSEGV);
        else
            return 99;
    }
}
