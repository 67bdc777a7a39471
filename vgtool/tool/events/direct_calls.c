#include "events/direct_calls.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_replacemalloc.h"
#include "pub_tool_seqmatch.h"
#include "pub_tool_vki.h"
#include "pub_tool_wordfm.h"

#include "base/bytes.h"
#include "events/bounds_events.h"
#include "events/heap.h"
#include "hooks/hook_sites.h"
#include "instrument/instrument.h"
#include "memory/blocks.h"
#include "shadow/shadow.h"
#include "shadow/thread.h"
#include "vgcore/client.h"
#include "vgcore/core.h"
#include "vgcore/debuginfo.h"
#include "vgcore/probe.h"

/* What a program clears at once from this size on is a table or a tensor, which gains from huge pages. */
enum { LARGE_FILL_BYTES = 4 << 20 };

typedef enum {
    CALL_DONE,
    CALL_DECLINED, /* the preload's function deals with it: errors, errno, undefined arguments */
    CALL_NO_ROOM,  /* the library's own `new` must throw, which the preload's cannot */
} CallStatus;

typedef struct {
    ThreadId tid;
    UWord arguments[4];
    BlockFamily family;
    UWord result;
} Call;

typedef struct {
    const HChar *symbol;
    CallStatus (*run)(Call *call);
    UChar argument_bytes[4]; /* that must be defined */
    BlockFamily family;
} DirectCall;

static CallStatus allocated(Call *call, const void *block) {
    call->result = (UWord)block;
    return block != NULL ? CALL_DONE : CALL_DECLINED;
}

static CallStatus run_malloc(Call *call) {
    return allocated(call, heap_allocate(call->tid, call->arguments[0], BLOCK_ALIGNMENT, call->family));
}

static CallStatus run_new(Call *call) {
    return run_malloc(call) == CALL_DONE ? CALL_DONE : CALL_NO_ROOM;
}

static CallStatus run_new_aligned(Call *call) {
    SizeT alignment = call->arguments[1];
    if (alignment == 0 || (alignment & (alignment - 1)) != 0)
        return CALL_DECLINED;
    call->result = (UWord)heap_allocate(call->tid, call->arguments[0], alignment, call->family);
    return call->result != 0 ? CALL_DONE : CALL_NO_ROOM;
}

static CallStatus run_calloc(Call *call) {
    return allocated(call, heap_calloc(call->tid, call->arguments[0], call->arguments[1]));
}

static CallStatus run_realloc(Call *call) {
    void *old = (void *)call->arguments[0];
    SizeT size = call->arguments[1];
    if (old == NULL)
        return allocated(call, heap_allocate(call->tid, size, BLOCK_ALIGNMENT, FAMILY_MALLOC));
    return size != 0 && heap_is_block(old) ? allocated(call, heap_realloc(call->tid, old, size)) : CALL_DECLINED;
}

static CallStatus run_free(Call *call) {
    if (call->arguments[0] != 0)
        heap_release(call->tid, (void *)call->arguments[0], call->family);
    return CALL_DONE;
}

/* A fault in a copy reaches the client as one in the function's first instruction, which may then be run again. That
   would spoil a move that has overwritten a part of its own source, so such a move must not fault. */
static Bool can_access(Addr a, SizeT size, UInt protection, Bool must_not_fault) {
    if (!shadow_covers(a, size))
        return False;
    if (!must_not_fault)
        return size <= VKI_PAGE_SIZE || VG_(am_is_valid_for_client)(a, size, protection);
    return protection == VKI_PROT_READ ? client_is_readable(a, size)
                                       : client_is_mapped(a, size) && probe_write(a, size);
}

/* From the first invalid byte of the source on, what is copied counts as defined: one bug gives one finding. */
static void move_within_bounds(ThreadId tid, Addr to, Addr from, SizeT size) {
    SizeT readable = bounds_check_range(tid, from, size, False);
    Bool may_be_invalid = forbidden_clear_prefix(to, size) < size;
    if (may_be_invalid)
        bounds_check_range(tid, to, size, True);
    bytes_move((void *)to, (const void *)from, size);
    flow_copy(tid, to, from, readable);
    if (readable < size)
        shadow_mark_defined(to + readable, size - readable);
    if (may_be_invalid)
        bounds_undo_write(to, size);
}

static CallStatus run_memmove(Call *call) {
    Addr to = call->arguments[0];
    Addr from = call->arguments[1];
    SizeT size = call->arguments[2];
    Bool overlaps = (to - from < size || from - to < size) &&
                    VG_MIN(to, from) / VKI_PAGE_SIZE != (VG_MAX(to, from) + size - 1) / VKI_PAGE_SIZE;
    if (size != 0 &&
        (!can_access(from, size, VKI_PROT_READ, overlaps) || !can_access(to, size, VKI_PROT_WRITE, overlaps)))
        return CALL_DECLINED;
    if (check_is_on(CHECK_BOUNDS) && size != 0) {
        move_within_bounds(call->tid, to, from, size);
    } else {
        bytes_move((void *)to, (const void *)from, size);
        flow_copy(call->tid, to, from, size);
    }
    call->result = to;
    return CALL_DONE;
}

/* A compiler may copy a struct onto itself with memcpy, so the same range twice is no overlap. */
static CallStatus run_memcpy(Call *call) {
    Addr to = call->arguments[0];
    Addr from = call->arguments[1];
    SizeT size = call->arguments[2];
    if (check_is_on(CHECK_BOUNDS) && to != from && (to - from < size || from - to < size))
        report_overlap(call->tid, to, from, size);
    return run_memmove(call);
}

static CallStatus run_memcpy_checked(Call *call) {
    return call->arguments[2] <= call->arguments[3] ? run_memcpy(call) : CALL_DECLINED;
}

static CallStatus run_mempcpy(Call *call) {
    CallStatus status = run_memcpy(call);
    call->result += call->arguments[2];
    return status;
}

static CallStatus run_memmove_checked(Call *call) {
    return call->arguments[2] <= call->arguments[3] ? run_memmove(call) : CALL_DECLINED;
}

/* Advice would split a mapping of the client's own in two, which mremap then refuses. */
static Bool is_in_heap_block(Addr a, SizeT size) {
    Object block;
    return blocks_object_at(a, &block) && size <= block.start + block.size - a;
}

static CallStatus run_memset(Call *call) {
    Addr to = call->arguments[0];
    SizeT size = call->arguments[2];
    if (size != 0 && !can_access(to, size, VKI_PROT_WRITE, False))
        return CALL_DECLINED;
    Bool may_be_invalid = check_is_on(CHECK_BOUNDS) && size != 0 && forbidden_clear_prefix(to, size) < size;
    if (may_be_invalid)
        bounds_check_range(call->tid, to, size, True);
    Bool wants_huge_pages = size >= LARGE_FILL_BYTES && is_in_heap_block(to, size);
    if (wants_huge_pages)
        core_prefer_huge_pages(to, size);
    bytes_fill((void *)to, call->arguments[1], size);
    shadow_mark_defined(to, size);
    if (wants_huge_pages)
        shadow_prefer_huge_pages(to, size);
    if (may_be_invalid)
        bounds_undo_write(to, size);
    call->result = to;
    return CALL_DONE;
}

/* The first row that matches counts. */
static const DirectCall direct_calls[] = {
    {"_vgr*_memcpy", run_memcpy, .argument_bytes = {8, 8, 8}},
    {"_vgr*_memcpyZA*", run_memcpy, .argument_bytes = {8, 8, 8}},
    {"_vgr*_memmove", run_memmove, .argument_bytes = {8, 8, 8}},
    {"_vgr*_mempcpy", run_mempcpy, .argument_bytes = {8, 8, 8}},
    {"_vgr*_memcpy_chk", run_memcpy_checked, .argument_bytes = {8, 8, 8, 8}},
    {"_vgr*_memmove_chk", run_memmove_checked, .argument_bytes = {8, 8, 8, 8}},
    {"_vgr*_memset", run_memset, .argument_bytes = {8, 1, 8}},
    {"_vgr*_malloc", run_malloc, {8}, FAMILY_MALLOC},
    {"_vgr*__ZnwmRKSt9nothrow_t", run_malloc, {8}, FAMILY_NEW},
    {"_vgr*__ZnamRKSt9nothrow_t", run_malloc, {8}, FAMILY_NEW_ARRAY},
    {"_vgr*__Znwm", run_new, {8}, FAMILY_NEW},
    {"_vgr*__Znam", run_new, {8}, FAMILY_NEW_ARRAY},
    {"_vgr*__ZnwmSt11align_val_t", run_new_aligned, {8, 8}, FAMILY_NEW},
    {"_vgr*__ZnamSt11align_val_t", run_new_aligned, {8, 8}, FAMILY_NEW_ARRAY},
    {"_vgr*_calloc", run_calloc, {8, 8}, FAMILY_MALLOC},
    {"_vgr*_realloc", run_realloc, {8, 8}, FAMILY_MALLOC},
    {"_vgr*_free", run_free, {8}, FAMILY_MALLOC},
    {"_vgr*_cfree", run_free, {8}, FAMILY_MALLOC},
    {"_vgr*__ZdlPv*", run_free, {8}, FAMILY_NEW},
    {"_vgr*__ZdaPv*", run_free, {8}, FAMILY_NEW_ARRAY},
};

static WordFM *by_address;

static void find_in_preload(const DebugInfo *object) {
    if (VG_(strstr)(VG_(DebugInfo_get_filename)(object), "vgpreload_undefgrind-") == NULL)
        return;
    for (UInt i = 0; i < core_symbol_count(object); i++) {
        Symbol symbol;
        core_symbol(object, i, &symbol);
        for (UInt row = 0; row < sizeof direct_calls / sizeof *direct_calls; row++) {
            if (symbol.is_code && VG_(string_match)(direct_calls[row].symbol, symbol.name)) {
                VG_(addToFM)(by_address, symbol.start, (UWord)&direct_calls[row]);
                break;
            }
        }
    }
}

void direct_calls_init(void) {
    by_address = VG_(newFM)(VG_(malloc), "undefgrind.direct_calls", VG_(free), NULL);
    hooks_observe_objects(find_in_preload);
}

Bool direct_calls_found_preload(void) {
    return VG_(sizeFM)(by_address) != 0;
}

Bool direct_calls_start_at(Addr ip) {
    return VG_(lookupFM)(by_address, NULL, NULL, ip);
}

static Bool arguments_are_defined(const Thread *thread, const DirectCall *direct_call) {
    for (UInt i = 0; i < sizeof direct_call->argument_bytes && direct_call->argument_bytes[i] != 0; i++) {
        ULong undefined = *(const ULong *)(thread->registers.undefined + arch_argument_offsets[i]);
        if (undefined << (64 - 8 * direct_call->argument_bytes[i]) != 0)
            return False;
    }
    return True;
}

static UWord run_direct_call(const DirectCall *direct_call) {
    Thread *thread = thread_running;
    if (thread->words->undefined != 0 && !arguments_are_defined(thread, direct_call))
        return CALL_DECLINED;
    Call call = {.tid = thread->tid, .family = direct_call->family};
    for (UInt i = 0; i < sizeof call.arguments / sizeof *call.arguments; i++)
        call.arguments[i] = *thread_register(thread, arch_argument_offsets[i]);
    CallStatus status = direct_call->run(&call);
    if (status != CALL_DONE)
        return status;
    *thread_register(thread, ARCH_RESULT) = call.result;
    if (*(const ULong *)(thread->registers.undefined + ARCH_RESULT) != 0)
        registers_mark_defined(thread->tid, ARCH_RESULT, sizeof(UWord));
    thread->words->activation = 0;
    return CALL_DONE;
}

static void emit_leave_if(Superblock *block, IRExpr *status, CallStatus wanted, Addr target) {
    IRExpr *matches = emit_binary(block, Iop_CmpEQ64, status, word(wanted));
    emit(block, IRStmt_Exit(matches, Ijk_NoRedir, IRConst_U64(target), ARCH_IP));
}

Bool direct_calls_replace_block(Superblock *block, Addr called) {
    const DirectCall *direct_call;
    if (VG_(clo_trace_malloc) || !VG_(lookupFM)(by_address, NULL, (UWord *)&direct_call, block->entry))
        return False;
    emit(block, block->in->stmts[block->index]);
    if (hook_sites_has(called))
        instrument_hooks(block, called);
    emit(block, IRStmt_Put(ARCH_IP, word(block->entry)));
    IRTemp status = newIRTemp(block->out->tyenv, Ity_I64);
    EMIT_CALL(block, run_direct_call, mkIRExprVec_1(word((Addr)direct_call)))->tmp = status;
    emit_leave_if(block, IRExpr_RdTmp(status), CALL_DECLINED, block->entry);
    if (direct_call->run == run_new || direct_call->run == run_new_aligned)
        emit_leave_if(block, IRExpr_RdTmp(status), CALL_NO_ROOM, called);
    arch_emit_return(block->out);
    return True;
}
