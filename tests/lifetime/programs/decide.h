// Keeps a function out of its callers, and makes a branch that the optimiser cannot remove.
#ifdef __clang__
#define APART __attribute__((noinline))
#else
#define APART __attribute__((noipa))
#endif

static volatile int sink;
#define DECIDE(condition)                                                                                              \
    if (condition)                                                                                                     \
    sink = __LINE__
