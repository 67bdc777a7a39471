#include "shadow/thread.h"

#include "pub_tool_libcassert.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_threadstate.h"

#include "base/bytes.h"
#include "shadow/shadow.h"
#include "vgcore/core.h"

_Static_assert(sizeof(ThreadWords) <= ARCH_STATE_BYTES, "the words fit the shadow area");

/* Handlers that leave by longjmp never claim their record, so only this many are kept. */
enum { MOST_INTERRUPTED = 32 };

typedef struct Interrupted {
    struct Interrupted *older;
    ULong token;
    RegisterFile registers;
    UWord values[ARCH_N_INTEGER_REGISTERS];
} Interrupted;

Thread *thread_running;
static Thread **threads;

Thread *thread_find(ThreadId tid) {
    if (UNLIKELY(threads == NULL))
        threads = VG_(calloc)("undefgrind.threads", VG_N_THREADS, sizeof(Thread *));
    if (UNLIKELY(threads[tid] == NULL)) {
        tl_assert(tid < VG_N_THREADS);
        Thread *thread = threads[tid] = VG_(calloc)("undefgrind.thread", 1, sizeof *thread);
        thread->tid = tid;
        thread->guest = core_guest_state(tid);
        thread->words = (ThreadWords *)(thread->guest + ARCH_STATE_BYTES);
    }
    return threads[tid];
}

void registers_recount(Thread *thread, RegisterSet units) {
    RegisterSet undefined = thread->words->undefined & ~units;
    for (units &= (1ULL << ARCH_N_UNITS) - 1; units != 0; units &= units - 1) {
        UInt unit = __builtin_ctzll(units);
        const ULong *words = (const ULong *)(thread->registers.undefined + arch_units[unit].offset);
        ULong any = 0;
        for (UInt i = 0; i < arch_units[unit].bytes / 8U; i++)
            any |= words[i];
        undefined |= (RegisterSet)(any != 0) << unit;
    }
    thread->words->undefined = undefined;
}

void registers_mark_defined(ThreadId tid, UInt offset, UInt size) {
    Thread *thread = thread_get(tid);
    bytes_fill(thread->registers.undefined + offset, 0, size);
    registers_recount(thread, arch_units_in(offset, size));
}

/* Frees the record at *link and all that are older. */
static void drop_interrupted(Interrupted **link) {
    while (*link != NULL) {
        Interrupted *record = *link;
        *link = record->older;
        VG_(free)(record);
    }
}

void thread_on_create(ThreadId parent, ThreadId child) {
    if (parent == VG_INVALID_THREADID)
        return;
    thread_get(child)->registers = thread_get(parent)->registers;
    drop_interrupted(&thread_get(child)->interrupted);
}

void thread_on_first_instruction(ThreadId tid) {
    Thread *thread = thread_get(tid);
    *thread->words = (ThreadWords){
        .activation = ACTIVATION_NEW,
        .ones = {~0ULL, ~0ULL},
        .half_shadow_base = SHADOW_BITS_BASE / 2,
    };
    registers_recount(thread, ~0ULL);
}

void thread_on_interrupt(ThreadId tid) {
    static ULong last_token;
    Thread *thread = thread_get(tid);
    thread->words->signal_token = 0;
    if (thread->words->undefined == 0)
        return;
    Interrupted *record = VG_(malloc)("undefgrind.interrupted", sizeof *record);
    record->older = thread->interrupted;
    record->token = thread->words->signal_token = ++last_token;
    record->registers = thread->registers;
    bytes_move(record->values, thread_register(thread, ARCH_INTEGER_REGISTERS), sizeof record->values);
    thread->interrupted = record;
    Interrupted **link = &thread->interrupted;
    for (UInt i = 0; i < MOST_INTERRUPTED && *link != NULL; i++)
        link = &(*link)->older;
    drop_interrupted(link);
}

void thread_on_handler_entry(ThreadId tid) {
    registers_mark_defined(tid, 0, ARCH_STATE_BYTES);
    thread_get(tid)->words->activation = ACTIVATION_NEW;
}

void thread_on_resume(ThreadId tid) {
    Thread *thread = thread_get(tid);
    thread->words->activation &= ~(ULong)ACTIVATION_SEEN;
    registers_mark_defined(tid, 0, ARCH_STATE_BYTES);
    Interrupted **link = &thread->interrupted;
    while (*link != NULL && (*link)->token != thread->words->signal_token)
        link = &(*link)->older;
    Interrupted *record = *link;
    if (record == NULL)
        return;
    *link = record->older;
    thread->registers = record->registers;
    registers_recount(thread, ~0ULL);
    /* A handler may have set registers in the context that it was given. */
    for (UInt i = 0; i < ARCH_N_INTEGER_REGISTERS; i++)
        if (record->values[i] != *thread_register(thread, ARCH_INTEGER_REGISTERS + 8 * i))
            registers_mark_defined(tid, ARCH_INTEGER_REGISTERS + 8 * i, 8);
    VG_(free)(record);
}

static void visit_file(const RegisterFile *file, void (*visit)(ULong origin)) {
    for (UInt slot = 0; slot < ARCH_STATE_BYTES / 4; slot++)
        if (((const UInt *)file->undefined)[slot] != 0)
            visit(file->origin[slot].raw);
}

void thread_visit_origins(void (*visit)(ULong origin)) {
    for (ThreadId tid = 0; threads != NULL && tid < VG_N_THREADS; tid++) {
        if (threads[tid] == NULL)
            continue;
        visit_file(&threads[tid]->registers, visit);
        for (const Interrupted *record = threads[tid]->interrupted; record != NULL; record = record->older)
            visit_file(&record->registers, visit);
    }
}
