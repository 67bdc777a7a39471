#include "instrument/speculation.h"

#include "pub_tool_hashtable.h"
#include "pub_tool_libcassert.h"
#include "pub_tool_mallocfree.h"

#include "arch/idioms.h"
#include "instrument/stack.h"

/* A failed guard jumps to a false address: its instruction's, with these fields in the top bits. No address that can
   be mapped has the tag. */
enum { KIND_SHIFT = 47, OWES_ZONE_SHIFT = 49, TAG_SHIFT = 50, TAG = 0x2B59 };

typedef struct Correction {
    struct Correction *next;
    UWord ip;
    RegisterSet registers;
    LoadSpeculation loads;
} Correction;

Bool speculation_enabled = True;
static VgHashTable *corrections;
static Addr restarting; /* 0 unless the discard for a restart is still to come */

static Correction *correction_at(Addr ip) {
    return corrections != NULL ? VG_(HT_lookup)(corrections, ip) : NULL;
}

LoadSpeculation speculation_for_loads(Addr ip) {
    const Correction *correction = correction_at(ip);
    return !speculation_enabled ? LOAD_TRACKED : correction != NULL ? correction->loads : LOAD_ASSUMED;
}

RegisterSet speculation_undefined_registers(Addr ip) {
    const Correction *correction = correction_at(ip);
    return !speculation_enabled ? ~0ULL : correction != NULL ? correction->registers : 0;
}

Bool speculation_can_restart(const Superblock *block) {
    /* VEX drops a write to an indexed register that a later one repeats, even across a load. */
    if (block->writes_indexed_registers)
        return False;
    if (block->ip == block->entry && block->starts_only_once)
        return False;
    return !block->instruction_has_effect || arch_can_restart_after_write(block->ip);
}

Bool speculation_has_failed_at(Addr ip) {
    return !speculation_enabled || correction_at(ip) != NULL;
}

IRStmt *speculation_emit_guard(Superblock *block, GuardKind kind, IRExpr *undefined) {
    tl_assert(block->ip < ARCH_ADDRESS_LIMIT);
    ULong target =
        block->ip | (ULong)kind << KIND_SHIFT | (ULong)stack_owes_zone() << OWES_ZONE_SHIFT | (ULong)TAG << TAG_SHIFT;
    IRStmt *exit = IRStmt_Exit(emit_is_nonzero(block, undefined), Ijk_InvalICache, IRConst_U64(target), ARCH_IP);
    emit(block, exit);
    return exit;
}

static void correct(const Thread *thread, Addr ip, GuardKind kind) {
    Correction *correction = correction_at(ip);
    if (correction == NULL) {
        if (corrections == NULL)
            corrections = VG_(HT_construct)("undefgrind.corrections");
        correction = VG_(calloc)("undefgrind.correction", 1, sizeof *correction);
        correction->ip = ip;
        VG_(HT_add_node)(corrections, correction);
    }
    if (kind == GUARD_REGISTERS)
        correction->registers |= thread->words->undefined;
    else if (correction->loads != LOAD_TRACKED)
        correction->loads = kind == GUARD_LOADS ? LOAD_ASSUMED_ALONE : LOAD_TRACKED;
}

void speculation_restart_if_wrong(Thread *thread) {
    UWord target = *thread_register(thread, ARCH_IP);
    if (target >> TAG_SHIFT != TAG)
        return;
    Addr ip = target % ARCH_ADDRESS_LIMIT;
    tl_assert(thread->words->checkpoint == NULL);
    correct(thread, ip, target >> KIND_SHIFT & 3);
    if (target >> OWES_ZONE_SHIFT & 1)
        stack_mark_zone_if_new(thread);
    *thread_register(thread, ARCH_IP) = ip;
    /* The scheduler discards the translations of this range. */
    *thread_register(thread, ARCH_DISCARD_START) = ip;
    *thread_register(thread, ARCH_DISCARD_BYTES) = 1;
    restarting = ip;
}

Bool speculation_claim_discard(Addr start, SizeT size) {
    Bool is_restart = start == restarting && size == 1;
    if (is_restart)
        restarting = 0;
    return is_restart;
}

/* Goes through the range or through the table, whichever is shorter. */
void speculation_forget(Addr start, SizeT size) {
    if (corrections == NULL)
        return;
    if (size < VG_(HT_count_nodes)(corrections)) {
        for (Addr ip = start; ip - start < size; ip++)
            VG_(free)(VG_(HT_remove)(corrections, ip));
        return;
    }
    VG_(HT_ResetIter)(corrections);
    for (Correction *correction; (correction = VG_(HT_Next)(corrections)) != NULL;) {
        if (correction->ip - start < size) {
            VG_(HT_remove_at_Iter)(corrections);
            VG_(free)(correction);
        }
    }
}
