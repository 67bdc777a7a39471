#include "instrument/load.h"

#include "arch/idioms.h"
#include "instrument/bounds_test.h"
#include "instrument/check.h"
#include "instrument/compute.h"
#include "instrument/defined_ranges.h"
#include "instrument/speculation.h"
#include "instrument/stack.h"
#include "instrument/step_point.h"
#include "instrument/track.h"
#include "origin/quick.h"
#include "vgcore/translate.h"
#include "pub_tool_libcassert.h"

enum {
    /* How far from its own load a guard reaches for others, in bytes and in statements. */
    GUARD_REACH_BYTES = 4096,
    GUARD_REACH_STATEMENTS = 200,
    MOST_SKIPPED = 16,
};

typedef struct {
    StepPoint place;
    const Bits *base;
    Long offset;
} Load;

/* Stands in for the address of a load that does not happen. The client never writes here, so its shadow is defined. */
static const Bits nowhere;

/* After a guard for several loads has failed, the rest of the block has one for each. */
static Bool guards_apart;

void load_begin(void) {
    guards_apart = False;
}

static IRExpr *either(Superblock *block, IRExpr *so_far, IRExpr *more) {
    return so_far == NULL ? more : emit_binary(block, Iop_Or64, so_far, more);
}

/* Ors the shadow of the range into a word. */
static IRExpr *emit_undefined(Superblock *block, IRExpr *so_far, Sum at, UInt bytes) {
    static const IROp widen[] = {[1] = Iop_8Uto64, [2] = Iop_16Uto64, [4] = Iop_32Uto64};
    for (UInt done = 0; done < bytes; done += sizeof(ULong)) {
        IRExpr *address = emit_shadow_address(block, (Sum){at.base, at.offset + done});
        IRExpr *bits =
            emit_value(block, IRExpr_Load(Iend_LE, integerIRTypeOfSize(bytes < 8 ? (Int)bytes : 8), address));
        so_far = either(block, so_far, bytes < 8 ? emit_unary(block, widen[bytes], bits) : bits);
    }
    return so_far;
}

/* Whether loads after the statement may not happen, or may find other shadow than there is before it. */
static Bool ends_reach(const IRStmt *statement) {
    return statement->tag == Ist_Exit || statement->tag == Ist_Dirty || statement->tag == Ist_AbiHint;
}

typedef struct {
    Long start, end;
} Offsets;

static Bool overlaps_any(const Offsets *ranges, UInt n_ranges, Long start, UInt bytes) {
    for (UInt i = 0; i < n_ranges; i++)
        if (ranges[i].start < start + bytes && start < ranges[i].end)
            return True;
    return False;
}

/* Adds the coming loads from the same base to a guard. Their shadow is mapped, since this load's address was. */
static IRExpr *reach_ahead(Superblock *block, IRExpr *undefined, Sum first) {
    Offsets stored[MOST_SKIPPED];
    UInt n_stored = 0;
    Addr ip = block->ip;
    for (Int i = block->index + 1; i < block->in->stmts_used && i < block->index + GUARD_REACH_STATEMENTS; i++) {
        const IRStmt *statement = block->in->stmts[i];
        if (ends_reach(statement) || n_stored == MOST_SKIPPED)
            break;
        if (statement->tag == Ist_IMark)
            ip = statement->Ist.IMark.addr;
        if (statement->tag == Ist_Store && block_sum(block, statement->Ist.Store.addr).base == first.base) {
            Long start = block_sum(block, statement->Ist.Store.addr).offset;
            stored[n_stored++] = (Offsets){start, start + block_bytes_of(block, statement->Ist.Store.data)};
        }
        if (statement->tag != Ist_WrTmp || statement->Ist.WrTmp.data->tag != Iex_Load)
            continue;
        const IRExpr *load = statement->Ist.WrTmp.data;
        Sum at = block_sum(block, load->Iex.Load.addr);
        UInt bytes = sizeofIRType(load->Iex.Load.ty);
        if (at.base != first.base || (ULong)(at.offset - first.offset + GUARD_REACH_BYTES) > 2UL * GUARD_REACH_BYTES ||
            defined_ranges_cover(at, bytes) || overlaps_any(stored, n_stored, at.offset, bytes) ||
            speculation_for_loads(ip) != LOAD_ASSUMED || arch_pop_drops_slot(ip))
            continue;
        undefined = emit_undefined(block, undefined, at, bytes);
        defined_ranges_add(at, bytes);
    }
    return undefined;
}

static void assume(Superblock *block, Sum at, UInt bytes) {
    track_sync_stores(block);
    IRExpr *own = emit_undefined(block, NULL, at, bytes);
    defined_ranges_add(at, bytes);
    IRExpr *all = guards_apart ? own : reach_ahead(block, own, at);
    speculation_emit_guard(block, all == own ? GUARD_ONE_LOAD : GUARD_LOADS, all);
}

static __attribute__((noinline)) void read_slowly(const Step *step, Addr a) {
    Load *load = step->detail;
    site_load(&load->place.site, step_point_enter(&load->place), a, step->out_bytes, step->out);
}

/* Under --check=bounds. An invalid read is one bug, so what it has read is not undefined as well. */
static inline Bool is_invalid(const Step *step, UInt size) {
    Load *load = step->detail;
    Addr a = load->base->u64[0] + load->offset;
    if (LIKELY(forbidden_bits(a, size) == 0) || !bounds_test_load(&load->place, load->base->u64[0], a, size))
        return False;
    step->out->undefined = (Bits){{0}};
    return True;
}

#define RUN_LOAD(size)                                                                                                 \
    static void run_load_##size(const Step *step) {                                                                    \
        Load *load = step->detail;                                                                                     \
        Addr a = load->base->u64[0] + load->offset;                                                                    \
        if (!quick_read(&load->place.site, a, size, step->out))                                                        \
            read_slowly(step, a);                                                                                      \
    }                                                                                                                  \
    static void run_checked_load_##size(const Step *step) {                                                            \
        if (!is_invalid(step, size))                                                                                   \
            run_load_##size(step);                                                                                     \
    }

RUN_LOAD(1)
RUN_LOAD(2)
RUN_LOAD(4)
RUN_LOAD(8)
RUN_LOAD(16)
RUN_LOAD(32)

static void (*const by_size[])(const Step *step) = {run_load_1, run_load_2,  run_load_4,
                                                    run_load_8, run_load_16, run_load_32};

static void (*const checked_by_size[])(const Step *step) = {run_checked_load_1,  run_checked_load_2,
                                                            run_checked_load_4,  run_checked_load_8,
                                                            run_checked_load_16, run_checked_load_32};

static void run_load_slowly(const Step *step) {
    const Load *load = step->detail;
    read_slowly(step, load->base->u64[0] + load->offset);
}

static void track(Superblock *block, IRTemp result, Sum at, UInt bytes) {
    track_source(block, emit_undefined(block, NULL, at, bytes));
    tl_assert(bytes <= VALUE_MAX_BYTES && (bytes & (bytes - 1)) == 0);
    Step *step = track_step(block, check_is_on(CHECK_BOUNDS)   ? checked_by_size[__builtin_ctz(bytes)]
                                   : translate_makes_fast_code ? by_size[__builtin_ctz(bytes)]
                                                               : run_load_slowly);
    track_result(block, step, result);
    step->role = STEP_LOADS;
    Load *load = step->detail = track_detail(sizeof *load);
    step_point_fill(block, &load->place);
    load->base = track_value(block, at.base != IRTemp_INVALID ? IRExpr_RdTmp(at.base) : word(0));
    load->offset = at.offset;
}

/* Comes after the client's own load, so that a bad address faults there. */
static void load_shadow(Superblock *block, IRTemp result, Sum at) {
    UInt bytes = sizeofIRType(typeOfIRTemp(block->out->tyenv, result));
    if (defined_ranges_cover(at, bytes) && speculation_enabled)
        return;
    /* VEX moves no load past a hint. */
    emit(block, IRStmt_AbiHint(word(0), 0, word(0)));
    LoadSpeculation speculation = speculation_can_restart(block) ? speculation_for_loads(block->ip) : LOAD_TRACKED;
    guards_apart |= speculation == LOAD_ASSUMED_ALONE;
    if (speculation == LOAD_TRACKED)
        track(block, result, at, bytes);
    else
        assume(block, at, bytes);
}

static void prepare(Superblock *block, IRExpr *address) {
    check_address(block, address);
    stack_note_access(block, address);
    track_checkpoint(block);
}

void load_plain(Superblock *block, IRStmt *statement) {
    IRExpr *address = statement->Ist.WrTmp.data->Iex.Load.addr;
    prepare(block, address);
    emit(block, statement);
    if (!arch_pop_drops_slot(block->ip))
        load_shadow(block, statement->Ist.WrTmp.tmp, block_sum(block, address));
}

Sum load_guarded_address(Superblock *block, IRExpr *guard, IRExpr *address, const void *otherwise) {
    IRExpr *chosen = compute_scratch(block, IRExpr_ITE(guard, address, word((Addr)otherwise)));
    check_address(block, chosen);
    stack_note_access(block, address);
    track_checkpoint(block);
    return (Sum){chosen->Iex.RdTmp.tmp, 0};
}

/* For 64-bit processors, VEX makes only guarded loads that do not convert. */
void load_guarded(Superblock *block, IRStmt *statement) {
    const IRLoadG *load = statement->Ist.LoadG.details;
    Sum at = load_guarded_address(block, load->guard, load->addr, &nowhere);
    emit(block, statement);
    load_shadow(block, load->dst, at);
    compute_shadow(block, load->dst, IRExpr_ITE(load->guard, IRExpr_RdTmp(load->dst), load->alt));
}

void load_for_swap(Superblock *block, const IRCAS *swap) {
    prepare(block, swap->addr);
    Sum at = block_sum(block, swap->addr);
    UInt bytes = block_bytes_of(block, swap->dataLo);
    if (!defined_ranges_cover(at, bytes))
        emit(block, IRStmt_Put(THREAD_WORD(scratch), emit_value(block, IRExpr_Load(Iend_LE, Ity_I8, swap->addr))));
    load_shadow(block, swap->oldLo, at);
    track_checkpoint(block);
    if (swap->oldHi != IRTemp_INVALID)
        load_shadow(block, swap->oldHi, (Sum){at.base, at.offset + bytes});
    track_checkpoint(block);
}
