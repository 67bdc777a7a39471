/* Programs that use an undefined value, and then fork, exec or end badly. The first argument names which. */
#include <signal.h>
#include <spawn.h>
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

static void expect_exit(pid_t child, int wanted) {
    int status;
    CHECK(waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == wanted);
}

static pid_t start_by_vfork(char **command) {
    pid_t child = vfork();
    if (child == 0) {
        execv(command[0], command);
        _exit(127);
    }
    return child;
}

/* POSIX lets a failure show either in the result or as the exit status 127. */
static pid_t start_by_posix_spawn(char **command) {
    pid_t child;
    return posix_spawn(&child, command[0], NULL, NULL, command, NULL) == 0 ? child : 0;
}

/* The child borrows its parent's memory and stack, which must come back as defined or undefined as they were. */
static void start_children(pid_t (*start)(char **)) {
    volatile int locals[2];
    int *numbers = malloc(64); // ORIGIN kept
    locals[0] = numbers[0] = 1;
    use();
    pid_t absent = start((char *[]){"/no/such/program", NULL});
    if (absent != 0)
        expect_exit(absent, 127);
    expect_exit(start(arguments + 2), 0);
    CHECK(locals[0] == 1 && numbers[0] == 1);
    if (numbers[5] == 12345) // USE kept on the heap
        sink++;
    if (locals[1] == 12345) // USE kept on the stack
        sink++;
}

static void with_vfork(void) {
    start_children(start_by_vfork);
}

static void with_posix_spawn(void) {
    start_children(start_by_posix_spawn);
}

static void vfork_child_uses(void) {
    pid_t child = vfork();
    if (child == 0) {
        use();
        _exit(0);
    }
    expect_exit(child, 0);
}

static void spawn_with_undefined_argument(void) {
    char *text = calloc(1, 2), *garbage = malloc(1); // ORIGIN argument
    text[0] = (char)(*garbage | 1);
    expect_exit(start_by_posix_spawn((char *[]){"/bin/true", text, NULL}), 0);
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
          SCENARIO(close_everything), SCENARIO(nothing), SCENARIO(with_vfork), SCENARIO(with_posix_spawn),
          SCENARIO(vfork_child_uses), SCENARIO(spawn_with_undefined_argument))
