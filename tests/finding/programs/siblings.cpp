// Pairs of bugs that names alone do not tell apart. The argument lists the sides to run: "0", "1", "01" or "10".
#include <cstdlib>
#include <functional>

#define NOINLINE __attribute__((noinline))

struct Job {
    int id, retries;
};
static volatile int taken;

NOINLINE static void look_at(const volatile int *value) {
    if (*value == 7)
        taken = 1;
}

NOINLINE static void two_calls(int side) {
    Job *job;
    if (side == 0)
        job = (Job *)malloc(sizeof(Job));
    else
        job = (Job *)malloc(sizeof *job);
    look_at(&job->retries);
}

NOINLINE static Job *make_job() {
    return new Job;
}

NOINLINE static void two_callers(int side) {
    if (side == 0)
        look_at(&make_job()->retries);
    else
        look_at(&make_job()->retries);
}

NOINLINE static void two_variables(int side) {
    if (side == 0) {
        int count;
        look_at(&count);
    } else {
        int count;
        look_at(&count);
    }
}

struct First {
    static void run() {
        look_at(&(new Job)->retries);
    }
};
struct Second {
    static void run() {
        look_at(&(new Job)->retries);
    }
};

NOINLINE static void two_classes(int side) {
    (side == 0 ? First::run : Second::run)();
}

NOINLINE static void two_lambdas(int side) {
    std::function<void()> first = [] { look_at(&(new Job)->retries); };
    std::function<void()> second = [] { look_at(&(new Job)->retries); };
    (side == 0 ? first : second)();
}

static Job *overloaded(int) {
    return new Job;
}
static Job *overloaded(long) {
    return new Job;
}

NOINLINE static void two_overloads(int side) {
    look_at(&(side == 0 ? overloaded(0) : overloaded(0L))->retries);
}

int main(int, char **argv) {
    for (const char *side = argv[1]; *side != '\0'; side++) {
        two_calls(*side - '0');
        two_callers(*side - '0');
        two_variables(*side - '0');
        two_classes(*side - '0');
        two_lambdas(*side - '0');
        two_overloads(*side - '0');
    }
}
