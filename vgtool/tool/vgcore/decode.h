/* Lets the tool choose which basic blocks make up a superblock, in the place of VEX's own choice.

   VEX follows at most two jumps, and no conditional branch. Here the tool's builder decodes one basic block after the
   other. The core is told only of the first, so the builder has to discard the superblock when a later one changes. */
#ifndef UNDEFGRIND_VGCORE_DECODE_H
#define UNDEFGRIND_VGCORE_DECODE_H

#include "pub_tool_basics.h"

#include "libvex_ir.h"

/* No basic block is longer: VEX allows 100 instructions of up to 24 bytes. */
enum { BASIC_BLOCK_MOST_BYTES = 2400 };

typedef struct {
    Addr start, end;
    UInt n_instructions;
    Int last_mark;   /* the index of the last instruction's Ist_IMark */
    IRJumpKind jump; /* the last statement writes the jump's target to the instruction pointer */
} BasicBlock;

/* Fills `block` through decode_basic_block, and returns the kind of the jump that ends it. Returns Ijk_INVALID to leave
   the superblock to VEX. */
typedef IRJumpKind (*SuperblockBuilder)(IRSB *block, Addr entry);

/* Says who builds the translation at hand. NULL is VEX. */
void decode_set_builder(SuperblockBuilder builder);

/* These two are for the builder. The first says whether a superblock may go on at `ip`. */
Bool decode_may_follow(Addr ip);

/* Appends the statements of the basic block at `ip`. Returns False, with nothing appended, for one that needs VEX's own
   care: code that may change unannounced, an unknown or very long instruction, or a debugger's breakpoint. */
Bool decode_basic_block(IRSB *block, Addr ip, BasicBlock *decoded);

/* Puts a statement before the one at `index`. */
void decode_insert(IRSB *block, Int index, IRStmt *statement);

#endif
