#include "instrument/mark.h"

#include "instrument/defined_ranges.h"
#include "instrument/track.h"
#include "shadow/shadow.h"
#include "pub_tool_libcassert.h"

/* A vector of ones, or NULL. VEX would make a constant one again for each store. */
static IRExpr *ones;

void mark_begin(void) {
    ones = NULL;
}

/* The last store may overlap the one before. */
static void emit_ones(Superblock *block, Sum start, UInt bytes) {
    if (bytes >= 16 && ones == NULL)
        ones = emit_value(block, IRExpr_Get(THREAD_WORD(ones), Ity_V128));
    UInt width = bytes >= 16 ? 16 : 8;
    for (UInt done = 0; done < bytes; done += width) {
        Sum at = {start.base, start.offset + (done + width <= bytes ? done : bytes - width)};
        emit(block, IRStmt_Store(Iend_LE, emit_shadow_address(block, at), width == 16 ? ones : word(~0ULL)));
    }
}

static void emit_cleared_flags(Superblock *block, Sum start, UInt n_slots) {
    IRExpr *slot = emit_binary(block, Iop_Shr64, IRExpr_RdTmp(start.base), IRExpr_Const(IRConst_U8(2)));
    UInt width = n_slots >= 8 ? 8 : n_slots >= 4 ? 4 : 2;
    for (UInt done = 0; done < n_slots; done += width) {
        Long offset = (start.offset >> 2) + (done + width <= n_slots ? done : n_slots - width);
        IRConst *zero = width == 8 ? IRConst_U64(0) : width == 4 ? IRConst_U32(0) : IRConst_U16(0);
        emit(block, IRStmt_Store(Iend_LE, emit_flags_address(block, slot, offset), IRExpr_Const(zero)));
    }
}

void mark_fresh(Superblock *block, Sum start, UInt bytes) {
    tl_assert(mark_fits_inline(bytes) && start.base != IRTemp_INVALID);
    track_sync_memory(block);
    emit_ones(block, start, bytes);
    emit_cleared_flags(block, start, bytes / SHADOW_SLOT_BYTES);
    defined_ranges_remove(start, bytes);
}

IRDirty *mark_by_call(Superblock *block, const HChar *name, void *function, IRExpr **arguments) {
    track_sync_memory(block);
    IRDirty *call = emit_call(block, name, function, arguments);
    call_modifies(call, THREAD_WORD(activation), sizeof(ULong));
    call_modifies_shadow(call);
    defined_ranges_clear();
    return call;
}
