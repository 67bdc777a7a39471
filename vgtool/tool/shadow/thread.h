/* What the tool keeps for each thread: the shadow of its registers, and a few words that generated code uses. */
#ifndef UNDEFGRIND_SHADOW_THREAD_H
#define UNDEFGRIND_SHADOW_THREAD_H

#include "arch/arch.h"
#include "shadow/value.h"
#include "vgcore/debuginfo.h"

/* An *activation* is one call of a function, from its entry to its return. These flags describe the running one, so
   each call and return overwrites them. */
enum {
    ACTIVATION_NEW = 1,                         /* entered by a call, and its red zone is not yet marked */
    ACTIVATION_SEEN = 2,                        /* steps have run in it, so cached stacks are still right */
    ACTIVATION_ZONE_LIVE = ARCH_RED_ZONE_BYTES, /* its red zone may hold data; also the zone's size */
};

/* Lies in the core's first shadow area, which the core copies for a new thread and saves across signals. */
typedef struct {
    RegisterSet undefined; /* the units that have an undefined bit */
    ULong activation;
    ULong ones[2];
    ULong half_shadow_base; /* SHADOW_BITS_BASE / 2. As a variable, VEX keeps it in a register for all addresses. */
    ULong steps_done;
    const struct Segment *checkpoint; /* the steps that are owed if a fault or a failed guard ends the block now */
    ULong signal_token;
    ULong scratch;
    ULong prefetched[8]; /* written for the client's prefetch instructions, and never read */
} ThreadWords;

#define THREAD_WORD(field) (ARCH_STATE_BYTES + (Int) __builtin_offsetof(ThreadWords, field))

/* The shadow of the guest state, at the same offsets. A unit's bits are all 0 unless the unit is in `undefined`. */
typedef struct {
    UChar undefined[ARCH_STATE_BYTES];
    Origin origin[ARCH_STATE_BYTES / 4];
} RegisterFile;

typedef struct {
    ThreadId tid;
    UChar *guest;
    ThreadWords *words;
    RegisterFile registers;
    struct Interrupted *interrupted; /* the registers of code that signal handlers have interrupted, newest first */
    const CodePoint *point;          /* where a running step or hook is; the guest state may be past it */
} Thread;

/* The thread that last ran client code. */
extern Thread *thread_running;

Thread *thread_find(ThreadId tid);

static inline Thread *thread_get(ThreadId tid) {
    return LIKELY(thread_running != NULL && thread_running->tid == tid) ? thread_running : thread_find(tid);
}

static inline UWord *thread_register(const Thread *thread, UInt offset) {
    return (UWord *)(thread->guest + offset);
}

/* The thread's stack and frame pointers as they are now, with `ip` as its position. */
static inline CodePoint thread_point_at(const Thread *thread, Addr ip) {
    return (CodePoint){ip, *thread_register(thread, ARCH_SP), *thread_register(thread, ARCH_FP)};
}

static inline CodePoint thread_point(ThreadId tid) {
    const Thread *thread = thread_get(tid);
    if (thread->point != NULL)
        return *thread->point;
    return thread_point_at(thread, *thread_register(thread, ARCH_IP));
}

/* Takes any range of the guest state. */
void registers_mark_defined(ThreadId tid, UInt offset, UInt size);

/* Brings the thread's set of undefined units up to date for `units`, after a direct write to its register file. */
void registers_recount(Thread *thread, RegisterSet units);

/* The child starts with the shadow of its parent's registers. */
void thread_on_create(ThreadId parent, ThreadId child);
void thread_on_first_instruction(ThreadId tid);

/* Before the core builds a signal frame, once it has, and after the handler has returned. */
void thread_on_interrupt(ThreadId tid);
void thread_on_handler_entry(ThreadId tid);
void thread_on_resume(ThreadId tid);

void thread_visit_origins(void (*visit)(ULong origin));

#endif
