/* Programs that use an undefined value, and then fork, exec or end badly. The first argument names which. */
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "scenarios.h"

static volatile int sink;

static void use(void) {
    int *number = malloc(sizeof *number);
    if (*number == 12345) // USE
        sink++;
}

static void child_uses(void) {
    int *numbers = malloc(64); // ORIGIN inherited
    if (fork() == 0) {
        if (numbers[5] == 12345) // USE inherited
            sink++;
        _exit(0);
    }
    wait(NULL);
}

static void exec(void) {
    use();
    execl("/no/such/program", "absent", NULL);
    execv(arguments[2], arguments + 2);
}

static void crash(void) {
    use();
    *(volatile int *)8 = 0;
}

static void overflow_stack(void) {
    volatile char frame[1000];
    frame[0] = 1;
    overflow_stack();
}

static void recurse(void) {
    use();
    overflow_stack();
}

static void get_killed(void) {
    use();
    /* Valgrind handles a process's own SIGKILL gracefully, so it must come from another. */
    if (fork() == 0)
        execl("/bin/sh", "sh", "-c", "kill -KILL $PPID", NULL);
    pause();
}

static void close_everything(void) {
    for (int descriptor = 3; descriptor < 70000; descriptor++)
        close(descriptor);
    CHECK(chdir("/") == 0);
    use();
}

static void nothing(void) {}

SCENARIOS(SCENARIO(use), SCENARIO(child_uses), SCENARIO(exec), SCENARIO(crash), SCENARIO(recurse), SCENARIO(get_killed),
          SCENARIO(close_everything), SCENARIO(nothing))
