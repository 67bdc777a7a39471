#include "vgcore/decode.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_libcassert.h"
#include "pub_tool_tooliface.h"

#include "vgcore/private.h"

static SuperblockBuilder build;

/* What VEX gave for the superblock at hand. */
static struct {
    VexGuestExtents *extents;
    VexRegisterUpdates *updates;
    void *closure;
    CoreDecoder decode;
    const UChar *code;
    Addr entry;
    Bool (*may_chase)(void *closure, Addr ip);
    VexEndness endness;
    VexArch arch;
    const VexArchInfo *arch_info;
    const VexAbiInfo *abi;
    CoreSelfCheck needs_self_check;
    UInt n_instructions;
} at_hand;

void decode_set_builder(SuperblockBuilder builder) {
    build = builder;
}

/* The core announces the end of a mapping's code only if it has translated some of it. */
Bool decode_may_follow(Addr ip) {
    return at_hand.may_chase(at_hand.closure, ip) && VG_(am_find_nsegment)(ip)->hasT;
}

/* Returns False for an instruction that is left to VEX. */
static Bool decode_instruction(IRSB *block, BasicBlock *decoded) {
    Addr ip = decoded->end;
    IRStmt *mark = IRStmt_IMark(ip, 0, 0);
    decoded->last_mark = block->stmts_used;
    addStmtToIRSB(block, mark);
    CoreDecoded result = at_hand.decode(block, at_hand.code, (Long)(ip - at_hand.entry), ip, at_hand.arch,
                                        at_hand.arch_info, at_hand.abi, at_hand.endness, False);
    mark->Ist.IMark.len = result.length;
    decoded->end += result.length;
    decoded->n_instructions++;
    decoded->jump = result.next == CORE_DECODE_STOP ? result.jump : Ijk_INVALID;
    return result.hint == CORE_HINT_NONE && decoded->jump != Ijk_NoDecode && !VG_(has_gdbserver_breakpoint)(ip);
}

static Bool decode_instructions(IRSB *block, BasicBlock *decoded) {
    do {
        if (!decode_instruction(block, decoded))
            return False;
    } while (decoded->jump == Ijk_INVALID && decoded->n_instructions < (UInt)vex_control.guest_max_insns);
    decoded->jump = decoded->jump != Ijk_INVALID ? decoded->jump : Ijk_Boring;
    return True;
}

Bool decode_basic_block(IRSB *block, Addr ip, BasicBlock *decoded) {
    Int n_before = block->stmts_used;
    *decoded = (BasicBlock){.start = ip, .end = ip};
    Bool is_decoded = decode_instructions(block, decoded);
    tl_assert(decoded->end - ip <= BASIC_BLOCK_MOST_BYTES);
    VexGuestExtents extent = {.base = {ip}, .len = {decoded->end - ip}, .n_used = 1};
    VexRegisterUpdates updates = *at_hand.updates;
    if (!is_decoded || at_hand.needs_self_check(at_hand.closure, &updates, &extent) != 0 ||
        updates != VexRegUpdAllregsAtMemAccess) {
        block->stmts_used = n_before;
        return False;
    }
    if (at_hand.n_instructions == 0)
        *at_hand.extents = extent;
    at_hand.n_instructions += decoded->n_instructions;
    return True;
}

void decode_insert(IRSB *block, Int index, IRStmt *statement) {
    addStmtToIRSB(block, statement);
    for (Int i = block->stmts_used - 1; i > index; i--)
        block->stmts[i] = block->stmts[i - 1];
    block->stmts[index] = statement;
}

static IRSB *build_superblock(IRType word, Int ip_offset) {
    const VgCallbackClosure *addresses = at_hand.closure;
    if (build == NULL || !vex_control.guest_chase || *at_hand.updates != VexRegUpdAllregsAtMemAccess ||
        addresses->nraddr != at_hand.entry || valgrind_single_stepping())
        return NULL;
    IRSB *block = emptyIRSB();
    IRJumpKind jump = build(block, at_hand.entry);
    if (jump == Ijk_INVALID)
        return NULL;
    block->jumpkind = jump;
    block->next = IRExpr_Get(ip_offset, word);
    block->offsIP = ip_offset;
    return __wrap_do_minimal_initial_iropt_BB(block);
}

IRSB *__wrap_bb_to_IR(VexGuestExtents *extents, UInt *n_self_checks, UInt *n_instructions, UShort *n_jumps,
                      UShort *n_branches, VexRegisterUpdates *updates, void *closure, CoreDecoder decode,
                      const UChar *code, Addr entry, Bool (*may_chase)(void *closure, Addr ip), VexEndness endness,
                      Bool tells_of_unknown, VexArch arch, const VexArchInfo *arch_info, const VexAbiInfo *abi,
                      IRType word, CoreSelfCheck needs_self_check, Bool (*preamble)(void *closure, IRSB *block),
                      Int discard_start_offset, Int discard_bytes_offset, Int ip_offset, Int ip_bytes) {
    at_hand = (__typeof__(at_hand)){extents, updates,   closure, decode,           code, entry, may_chase, endness,
                                    arch,    arch_info, abi,     needs_self_check, 0};
    IRSB *block = preamble == NULL ? build_superblock(word, ip_offset) : NULL;
    if (block == NULL)
        return __real_bb_to_IR(extents, n_self_checks, n_instructions, n_jumps, n_branches, updates, closure, decode,
                               code, entry, may_chase, endness, tells_of_unknown, arch, arch_info, abi, word,
                               needs_self_check, preamble, discard_start_offset, discard_bytes_offset, ip_offset,
                               ip_bytes);
    *n_self_checks = *n_jumps = *n_branches = 0;
    *n_instructions = at_hand.n_instructions;
    return block;
}
