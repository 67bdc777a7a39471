#include "instrument/store.h"

#include "arch/idioms.h"
#include "instrument/bounds_test.h"
#include "instrument/check.h"
#include "instrument/defined_ranges.h"
#include "instrument/load.h"
#include "instrument/stack.h"
#include "instrument/step_point.h"
#include "instrument/track.h"
#include "origin/quick.h"
#include "vgcore/debuginfo.h"
#include "vgcore/translate.h"
#include "pub_tool_libcassert.h"

typedef struct {
    StepPoint place;
    const Bits *base;
    Long offset;
} Store;

/* Stands in for the address of a store that does not happen. Only its shadow is written. */
static const Bits nowhere;

static void emit_defined(Superblock *block, Sum at, UInt bytes) {
    for (UInt done = 0; done < bytes; done += 16) {
        IRConst *zero = bytes >= 16  ? IRConst_V128(0)
                        : bytes == 8 ? IRConst_U64(0)
                        : bytes == 4 ? IRConst_U32(0)
                        : bytes == 2 ? IRConst_U16(0)
                                     : IRConst_U8(0);
        emit(block,
             IRStmt_Store(Iend_LE, emit_shadow_address(block, (Sum){at.base, at.offset + done}), IRExpr_Const(zero)));
    }
}

static __attribute__((noinline)) void write_slowly(const Step *step, Addr a) {
    Store *store = step->detail;
    site_write(&store->place.site, step_point_enter(&store->place), a, step->in_bytes[0], step->in[0]);
}

QUICK void run_store(const Step *step, UInt size, void (*write_further)(const Step *step, Addr a)) {
    Store *store = step->detail;
    Addr a = store->base->u64[0] + store->offset;
    const Bits *undefined = &step->in[0]->undefined;
    ULong any = quick_load(undefined, size < 8 ? size : 8);
    for (UInt i = 1; i < size / 8; i++)
        any |= undefined->u64[i];
    if (any == 0)
        __builtin_memset(shadow_bits(a), 0, size);
    else if (!quick_write(&store->place.site, a, size, step->in[0]))
        write_further(step, a);
}

#define RUN_STORE(size)                                                                                                \
    static __attribute__((noinline)) void write_further_##size(const Step *step, Addr a) {                             \
        if (!quick_write_further(&((Store *)step->detail)->place.site, a, size, step->in[0]))                          \
            write_slowly(step, a);                                                                                     \
    }                                                                                                                  \
    static void run_store_##size(const Step *step) {                                                                   \
        run_store(step, size, write_further_##size);                                                                   \
    }

RUN_STORE(1)
RUN_STORE(2)
RUN_STORE(4)
RUN_STORE(8)
RUN_STORE(16)
RUN_STORE(32)

static void (*const by_size[])(const Step *step) = {run_store_1, run_store_2,  run_store_4,
                                                    run_store_8, run_store_16, run_store_32};

static void run_store_slowly(const Step *step) {
    const Store *store = step->detail;
    write_slowly(step, store->base->u64[0] + store->offset);
}

static void run_store_with_bounds(const Step *step) {
    Store *store = step->detail;
    by_size[__builtin_ctz(step->in_bytes[0])](step);
    bounds_test_after_store(&store->place, store->base->u64[0], store->base->u64[0] + store->offset, step->in_bytes[0]);
}

/* The step writes the shadow. While steps are skipped the value is defined, so inline code then stores zeros
   instead. */
static void store_tracked(Superblock *block, Sum at, IRExpr *data, Bool may_be_invalid) {
    UInt bytes = block_bytes_of(block, data);
    IRExpr *base = at.base != IRTemp_INVALID ? IRExpr_RdTmp(at.base) : word(0);
    tl_assert(bytes <= VALUE_MAX_BYTES && (bytes & (bytes - 1)) == 0);
    if (may_be_invalid)
        bounds_test_track(block, at, bytes);
    Step *step = track_step(block, may_be_invalid              ? run_store_with_bounds
                                   : translate_makes_fast_code ? by_size[__builtin_ctz(bytes)]
                                                               : run_store_slowly);
    track_operand(block, step, data, False);
    step->role = STEP_STORES;
    Store *store = step->detail = track_detail(sizeof *store);
    step_point_fill(block, &store->place);
    /* The loader only saves the registers of a call whose symbol it has yet to bind. */
    store->place.site.is_quiet = stack_is_pushing() || core_is_in_loader(block->ip);
    store->base = track_value(block, base);
    store->offset = at.offset;
    track_note_store();
    IRExpr *chosen = track_choose(block, word((Addr)&nowhere - at.offset), base);
    if (chosen->tag == Iex_RdTmp)
        emit_defined(block, (Sum){chosen->Iex.RdTmp.tmp, at.offset}, bytes);
    defined_ranges_remove(at, bytes);
}

/* Comes after the client's own store, so that a bad address faults there. */
static void store_shadow(Superblock *block, Sum at, IRExpr *data, Bool may_be_invalid) {
    UInt bytes = block_bytes_of(block, data);
    if (track_cell(block, data) != NULL || may_be_invalid) {
        store_tracked(block, at, data, may_be_invalid);
    } else if (!defined_ranges_cover(at, bytes)) {
        track_sync_memory(block);
        emit_defined(block, at, bytes);
        defined_ranges_add(at, bytes);
    }
}

void store_plain(Superblock *block, IRStmt *statement) {
    IRExpr *address = statement->Ist.Store.addr;
    check_address(block, address);
    stack_note_access(block, address);
    stack_note_escape(block, statement->Ist.Store.data);
    track_checkpoint(block);
    Bool may_be_invalid = check_is_on(CHECK_BOUNDS) &&
                          bounds_test_guard_store(block, address, block_bytes_of(block, statement->Ist.Store.data));
    emit(block, statement);
    if (stack_is_pushing() && arch_push_makes_slot(block->ip))
        stack_mark_slot(block, block_sum(block, address));
    else
        store_shadow(block, block_sum(block, address), statement->Ist.Store.data, may_be_invalid);
}

void store_guarded(Superblock *block, IRStmt *statement) {
    const IRStoreG *store = statement->Ist.StoreG.details;
    Sum at = load_guarded_address(block, store->guard, store->addr, &nowhere);
    emit(block, statement);
    store_shadow(block, at, store->data, check_is_on(CHECK_BOUNDS));
}

static IRExpr *emit_unchanged(Superblock *block, IRTemp old, IRExpr *expected) {
    static const IROp equal[] = {[1] = Iop_CasCmpEQ8, [2] = Iop_CasCmpEQ16, [4] = Iop_CasCmpEQ32, [8] = Iop_CasCmpEQ64};
    return emit_binary(block, equal[block_bytes_of(block, expected)], IRExpr_RdTmp(old), expected);
}

void store_swap(Superblock *block, IRStmt *statement) {
    const IRCAS *swap = statement->Ist.CAS.details;
    load_for_swap(block, swap);
    emit(block, statement);
    UInt bytes = block_bytes_of(block, swap->dataLo);
    Bool is_double = swap->oldHi != IRTemp_INVALID;
    if (!is_double && track_cell(block, swap->dataLo) == NULL &&
        defined_ranges_cover(block_sum(block, swap->addr), bytes))
        return;
    Bool may_be_invalid =
        check_is_on(CHECK_BOUNDS) && !defined_ranges_cover(block_sum(block, swap->addr), is_double ? 2 * bytes : bytes);
    IRExpr *address = swap->addr;
    address =
        emit_value(block, IRExpr_ITE(emit_unchanged(block, swap->oldLo, swap->expdLo), address, word((Addr)&nowhere)));
    if (is_double)
        address = emit_value(
            block, IRExpr_ITE(emit_unchanged(block, swap->oldHi, swap->expdHi), address, word((Addr)&nowhere)));
    store_shadow(block, (Sum){address->Iex.RdTmp.tmp, 0}, swap->dataLo, may_be_invalid);
    if (is_double)
        store_shadow(block, (Sum){address->Iex.RdTmp.tmp, bytes}, swap->dataHi, may_be_invalid);
}
