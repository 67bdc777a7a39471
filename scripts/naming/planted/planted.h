// With -DPLANT, each member that is marked FORGET loses its initialiser. The function study_CLASS then runs into it.
#include <cstdio>

#ifdef PLANT
#define FORGET(...)
#else
#define FORGET(...) = __VA_ARGS__
#endif

// Stands for a function in another file: without it the optimiser would see the mistake, and compile it away.
#ifdef __clang__
#define APART __attribute__((noinline))
#else
#define APART __attribute__((noipa))
#endif

#define STUDY(name) APART void study_##name()
#define ACT_IF(condition)                                                                                              \
    if (condition)                                                                                                     \
    std::puts(#condition)
