/* Finds the needless writes of the flags. VEX records them in four words of the guest state, at nearly every
   instruction. A set of those words has bit i for word i. */
#ifndef UNDEFGRIND_CODEGEN_AMD64_FLAGS_H
#define UNDEFGRIND_CODEGEN_AMD64_FLAGS_H

#include "pub_tool_basics.h"

#include "libvex_ir.h"

#include "arch/arch.h"

enum { FLAGS_N_WORDS = ARCH_FLAGS_BYTES / 8 };

/* The set that holds the word at this offset of the guest state. It is empty for any other register. */
static inline UInt flags_word_at(Int offset) {
    return offset >= ARCH_FLAGS && offset < ARCH_FLAGS + ARCH_FLAGS_BYTES ? 1U << (offset - ARCH_FLAGS) / 8 : 0;
}

static inline Int flags_offset_of(UInt word) {
    return ARCH_FLAGS + 8 * (Int)word;
}

/* Drops the writes of flags that no instruction reads, from a block as it comes from VEX's decoder. VEX would keep
   those that a load follows, since it is told to keep all registers current there; but a restart has no use for them.
 */
void flags_drop_dead_writes(IRSB *block);

/* The words that are overwritten before they are read, from `ip` on. This is known for the start of the latest such
   block, and for each of its instructions that follows a branch. Any other address gives the empty set. */
UInt flags_dead_at(Addr ip);

#endif
