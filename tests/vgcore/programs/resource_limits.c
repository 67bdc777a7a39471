/* A correct program that limits itself, as test harnesses and sandboxes do. The argument names what to do. */
#define _GNU_SOURCE
#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "scenarios.h"

#define MIB (1UL << 20)
#define GIB (1UL << 30)

static void set(int resource, rlim_t soft, rlim_t hard) {
    CHECK(setrlimit(resource, &(struct rlimit){soft, hard}) == 0);
}

static void *map(size_t size) {
    return mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static void allocate(void) {
    for (size_t size = 100; size < 100 * MIB; size *= 3) {
        char *block = malloc(size);
        CHECK(block != NULL);
        block[size - 1] = 1;
        free(block);
    }
}

static void show(void) {
    const int resources[] = {RLIMIT_FSIZE, RLIMIT_AS, RLIMIT_DATA};
    for (int i = 0; i < 3; i++) {
        struct rlimit limit, by_old_call;
        CHECK(getrlimit(resources[i], &limit) == 0 && syscall(SYS_getrlimit, resources[i], &by_old_call) == 0);
        printf("%lx %lx, %lx %lx\n", limit.rlim_cur, limit.rlim_max, by_old_call.rlim_cur, by_old_call.rlim_max);
    }
    allocate();
}

static void address_space(void) {
    set(RLIMIT_AS, GIB, 2 * GIB);
    show();
    for (int i = 0; i < 3; i++) {
        char *block = malloc(700 * MIB);
        CHECK(block != NULL && malloc(700 * MIB) == NULL);
        free(block);
    }
    char *mapping = map(700 * MIB);
    CHECK(mapping != MAP_FAILED && map(700 * MIB) == MAP_FAILED && errno == ENOMEM);
    CHECK(mremap(mapping, 700 * MIB, GIB, MREMAP_MAYMOVE) == MAP_FAILED && errno == ENOMEM);

    struct rlimit limit = {2 * GIB, 2 * GIB};
    CHECK(prlimit(getpid(), RLIMIT_AS, &limit, &limit) == 0 && limit.rlim_cur == GIB && map(GIB) != MAP_FAILED);
    CHECK(setrlimit(RLIMIT_AS, &(struct rlimit){2, 1}) == -1 && errno == EINVAL);
    CHECK(syscall(SYS_setrlimit, RLIMIT_AS, 8) == -1 && errno == EFAULT);
    printf("raising the hard limit gives %d\n", setrlimit(RLIMIT_AS, &(struct rlimit){GIB, 3 * GIB}) ? errno : 0);
}

static volatile int signals;

static void count_signal(int signal) {
    signals++;
}

static void file_size(void) {
    signal(SIGXFSZ, count_signal);
    CHECK(syscall(SYS_setrlimit, RLIMIT_FSIZE, &(struct rlimit){4, 4}) == 0);
    show();
    int file = memfd_create("small", 0);
    CHECK(write(file, "too long", 8) == 4 && signals == 0);
    CHECK(write(file, "long", 4) == -1 && errno == EFBIG && signals == 1);
}

static void finding_under_limits(void) {
    set(RLIMIT_FSIZE, 0, 0);
    set(RLIMIT_AS, 256 * MIB, 256 * MIB);
    struct Job {
        int retries;
    } *job = malloc(sizeof *job);
    if (job->retries == 12345) // USE
        puts("");
}

static void execute(void) {
    set(RLIMIT_FSIZE, 10, 20);
    set(RLIMIT_AS, GIB, 2 * GIB);
    set(RLIMIT_DATA, 500 * MIB, 600 * MIB);
    CHECK(execl("/no/such/program", "missing", NULL) == -1);
    allocate();
    CHECK(execl(arguments[0], arguments[0], "show", NULL) != -1);
}

/* Locks pages only once they are touched, so that a tool that passes the call on does not fill the machine. */
static void locking(void) {
    CHECK(mlockall(0) == -1 && errno == EINVAL && mlockall(MCL_ONFAULT) == -1 && mlockall(64) == -1);
    CHECK(mlockall(MCL_CURRENT | MCL_FUTURE | MCL_ONFAULT) == 0);
    allocate();
    char line[256];
    for (FILE *status = fopen("/proc/self/status", "r"); fgets(line, sizeof line, status);)
        CHECK(strncmp(line, "VmLck:", 6) != 0 || atol(line + 6) < GIB / 1024);
    CHECK(munlockall() == 0);
}

SCENARIOS(SCENARIO(show), SCENARIO(address_space), SCENARIO(file_size), SCENARIO(finding_under_limits),
          SCENARIO(execute), SCENARIO(locking))
