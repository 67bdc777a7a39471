/* Where findings go. This layer decides what is a finding, and a higher one words it and writes it. */
#ifndef UNDEFGRIND_FINDING_SINK_H
#define UNDEFGRIND_FINDING_SINK_H

#include "finding/cause.h"

typedef struct {
    /* The first use of a cause in the current scope. `is_new` is False if an earlier scope has had the cause. */
    void (*on_finding)(const CauseSite *cause_site, Finding *finding, Bool is_new);
    /* The scope has met a further allocation site of a cause. */
    void (*on_site)(const CauseSite *cause_site);
    /* One use has given all its findings. This may run gdb and client code, so the caller must be done with all that it
       has borrowed from the engine. */
    void (*after_use)(ThreadId tid);
    /* A suppression file cannot be used. Does not return. */
    void (*on_fatal)(const HChar *format, ...) PRINTF_CHECK(1, 2) __attribute__((noreturn));
} FindingSink;

/* main.c sets it before the options are read. */
extern const FindingSink *finding_sink;

#endif
