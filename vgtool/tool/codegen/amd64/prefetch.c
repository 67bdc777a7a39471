#include "codegen/amd64/prefetch.h"

#include "arch/idioms.h"
#include "codegen/amd64/value.h"
#include "shadow/thread.h"
#include "vgcore/decode.h"

enum { N_WORDS = sizeof((ThreadWords){0}).prefetched / sizeof(ULong), PREFETCH = 0x18 | MAP_0F | DIGIT(1) };

/* VEX's statements for the instruction compute the address, and do nothing with it. */
void prefetch_rewrite(IRSB *block) {
    UInt n_found = 0;
    for (Int i = 0; i < block->stmts_used; i++) {
        if (block->stmts[i]->tag != Ist_IMark || !arch_is_prefetch(block->stmts[i]->Ist.IMark.addr))
            continue;
        Int end = i + 1;
        while (end < block->stmts_used && block->stmts[end]->tag == Ist_WrTmp)
            end++;
        if (end == i + 1)
            continue;
        /* VEX would drop a write that another one to the same word follows. */
        Int offset = THREAD_WORD(prefetched) + (Int)(n_found++ % N_WORDS * sizeof(ULong));
        decode_insert(block, end, IRStmt_Put(offset, IRExpr_RdTmp(block->stmts[end - 1]->Ist.WrTmp.tmp)));
    }
}

Bool prefetch_lower(Int offset, const IRExpr *address) {
    if ((UInt)(offset - THREAD_WORD(prefetched)) >= N_WORDS * sizeof(ULong))
        return False;
    Reg base = value_of(address);
    Address shadow_base = state_address(THREAD_WORD(half_shadow_base));
    code_add((HostInstruction){PREFETCH, .in_memory = True, .address = {base}});
    code_add((HostInstruction){0x8B | WIDE, .in_memory = True, .reg = REG_RAX, .address = shadow_base});
    code_add((HostInstruction){PREFETCH, .in_memory = True, .address = {base, REG_RAX, .shift = 1}});
    return True;
}
