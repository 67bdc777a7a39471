#include "instrument/bounds_test.h"

#include "pub_tool_libcbase.h"

#include "finding/bad_access.h"
#include "instrument/defined_ranges.h"
#include "instrument/speculation.h"
#include "instrument/track.h"
#include "naming/frames.h"

/* How many statements ahead a guard looks for further stores. */
enum { GUARD_REACH_STATEMENTS = 200, MOST_GUARDED = 64 };

/* Bytes from one base: bit i stands for the byte at `start.offset + i`. */
typedef struct {
    Sum start;
    ULong mask;
} ByteSet;

/* The coming statements that an earlier guard has tested. */
static Int guarded[MOST_GUARDED];
static UInt n_guarded;

/* After a guard for several stores has failed, the rest of the block has one for each. */
static Bool guards_apart;

void bounds_test_begin(void) {
    n_guarded = 0;
    guards_apart = False;
}

static IRExpr *small_number(UChar value) {
    return IRExpr_Const(IRConst_U8(value));
}

/* A word that is not 0 if a byte of the set may be forbidden. It is loaded before the client's store, so the address is
   first cut to the map's size: a wild one must fault in the store, and not here. */
static IRExpr *emit_forbidden(Superblock *block, ByteSet set) {
    UChar unused_bits = __builtin_clzll(SHADOW_CLIENT_LIMIT - 1);
    IRExpr *place, *shift;
    if (set.start.base == IRTemp_INVALID) {
        place = word((Addr)forbidden_map((Addr)set.start.offset % SHADOW_CLIENT_LIMIT));
        shift = small_number((Addr)set.start.offset % 8);
    } else {
        IRExpr *address = IRExpr_RdTmp(set.start.base);
        if (set.start.offset != 0)
            address = emit_binary(block, Iop_Add64, address, word(set.start.offset));
        IRExpr *cut = emit_binary(block, Iop_Shl64, address, small_number(unused_bits));
        place = emit_forbidden_address(block, emit_binary(block, Iop_Shr64, cut, small_number(unused_bits + 3)));
        shift = emit_unary(block, Iop_64to8, emit_binary(block, Iop_And64, address, word(7)));
    }
    IRExpr *bits = emit_binary(block, Iop_Shr64, emit_value(block, IRExpr_Load(Iend_LE, Ity_I64, place)), shift);
    return emit_binary(block, Iop_And64, bits, word(set.mask));
}

static ByteSet bytes_at(Sum at, UInt bytes) {
    return (ByteSet){at, (1ULL << bytes) - 1};
}

/* Returns False, and leaves the set alone, if one word of the map would not hold it all. */
static Bool add_to_set(ByteSet *set, Sum at, UInt bytes) {
    Long start = VG_MIN(set->start.offset, at.offset);
    Long end = VG_MAX(set->start.offset + 64 - __builtin_clzll(set->mask), at.offset + bytes);
    if (at.base != set->start.base || (ULong)end - (ULong)start > FORBIDDEN_WORD_BYTES)
        return False;
    set->mask = set->mask << (set->start.offset - start) | bytes_at(at, bytes).mask << (at.offset - start);
    set->start.offset = start;
    return True;
}

/* Adds the stores close by that are sure to follow. The map never changes within a block. */
static void reach_ahead(const Superblock *block, ByteSet *set) {
    Addr ip = block->ip;
    for (Int i = block->index + 1; i < block->in->stmts_used && i < block->index + GUARD_REACH_STATEMENTS; i++) {
        const IRStmt *statement = block->in->stmts[i];
        if (statement->tag == Ist_Exit || n_guarded == MOST_GUARDED)
            break;
        if (statement->tag == Ist_IMark)
            ip = statement->Ist.IMark.addr;
        if (statement->tag == Ist_Store && speculation_for_loads(ip) == LOAD_ASSUMED &&
            add_to_set(set, block_sum(block, statement->Ist.Store.addr),
                       block_bytes_of(block, statement->Ist.Store.data)))
            guarded[n_guarded++] = i;
    }
}

static Bool is_guarded(Int statement) {
    for (UInt i = 0; i < n_guarded; i++)
        if (guarded[i] == statement)
            return True;
    return False;
}

/* Stores share the corrections of loads: an instruction whose load is tracked has its store made a step, too. */
Bool bounds_test_guard_store(Superblock *block, IRExpr *address, UInt bytes) {
    Sum at = block_sum(block, address);
    /* What is defined is not forbidden. */
    if (block_from_sp(block, address) == FROM_SP_FIXED || is_guarded(block->index) ||
        (speculation_enabled && defined_ranges_cover(at, bytes)))
        return False;
    LoadSpeculation speculation = speculation_for_loads(block->ip);
    if (speculation == LOAD_TRACKED || block->instruction_has_effect || !speculation_can_restart(block))
        return True;
    guards_apart |= speculation == LOAD_ASSUMED_ALONE;
    ByteSet set = bytes_at(at, bytes);
    UInt n_before = n_guarded;
    if (!guards_apart)
        reach_ahead(block, &set);
    speculation_emit_guard(block, n_guarded == n_before ? GUARD_ONE_LOAD : GUARD_LOADS, emit_forbidden(block, set));
    return False;
}

void bounds_test_track(Superblock *block, Sum at, UInt bytes) {
    track_source(block, emit_forbidden(block, bytes_at(at, bytes)));
}

static Bool is_in_preload(const StepPoint *place) {
    return frame_is_replacement(VG_(current_DiEpoch)(), place->ip);
}

static void report(StepPoint *place, Occurrence seen) {
    /* An instruction that updates memory is reported once, as a read. */
    static Addr last_read_ip, last_read;
    if (seen.is_write && place->ip == last_read_ip && seen.address == last_read)
        return;
    last_read_ip = seen.is_write ? 0 : place->ip;
    last_read = seen.address;

    seen.tid = step_point_enter(place);
    site_refresh(&place->site);
    /* Memcheck's string functions use other widths than the preload's, so its suppressions match at any. */
    Use use = {seen.is_write ? FINDING_INVALID_WRITE : FINDING_INVALID_READ, site_trace(&place->site, seen.tid), NULL,
               .value_size = is_in_preload(place) ? 0 : seen.size};
    report_bad_access(&use, seen);
}

/* Whether the load is of a kind that may run over a block's end. What it reads there stays undefined. */
static Bool may_run_over(const StepPoint *place, Addr a, UInt size) {
    /* The loader's own string functions read up to four vectors ahead. They cannot be replaced if it has no symbols. */
    if (size >= sizeof(UWord) && core_is_in_loader(place->ip))
        return True;
    if (size < sizeof(UInt) || forbidden_bits(a, size) == (1ULL << size) - 1)
        return False;
    return (bounds_options.partial_loads_ok && a % size == 0) || is_in_preload(place);
}

Bool bounds_test_load(StepPoint *place, Addr base, Addr a, UInt size) {
    if (may_run_over(place, a, size))
        return False;
    SizeT valid = bounds_valid_prefix(thread_running->tid, a, size);
    /* That has cleared the bits that were out of date. */
    if (valid == size || may_run_over(place, a, size))
        return False;
    report(place, (Occurrence){.address = a, .size = size, .offset = valid, .base = base});
    return True;
}

static Bool test_access(StepPoint *place, Addr base, Addr a, UInt size, Bool is_write) {
    SizeT valid = bounds_valid_prefix(thread_running->tid, a, size);
    if (is_write)
        bounds_undo_write(a, size);
    if (valid < size)
        report(place, (Occurrence){.address = a, .size = size, .offset = valid, .is_write = is_write, .base = base});
    return valid < size;
}

Bool bounds_test_helper(StepPoint *place, Addr a, UInt size, Bool is_write) {
    return test_access(place, a, a, size, is_write);
}

void bounds_test_after_store(StepPoint *place, Addr base, Addr a, UInt size) {
    if (forbidden_bits(a, size) != 0)
        test_access(place, base, a, size, True);
}
