/* Fused multiply-add on whole vectors, by the host's own instruction. VEX computes it one lane at a time, and older
   versions do so in software.

   The IR has no operation for it, so it is written as a sum of a product, whose rounding mode holds the instruction.
   For the rules of definedness that is what it is. */
#ifndef UNDEFGRIND_CODEGEN_AMD64_FMA_H
#define UNDEFGRIND_CODEGEN_AMD64_FMA_H

#include "pub_tool_basics.h"

#include "libvex_ir.h"

/* Rewrites the packed FMA instructions of a basic block, as it comes from VEX's decoder. */
void fma_rewrite(IRSB *block);

/* For such a sum, the opcode byte of the instruction that takes the addend as its result; else 0. */
UChar fma_opcode_of(const IRTriop *triop);

/* Turns such sums of a flat block into calls, for VEX's back end. */
IRSB *fma_expand(IRSB *block);

/* One lane by the host's instruction, with the signatures of VEX's own helpers. */
void fma_scalar_32(Float *result, Float *a, Float *b, Float *addend);
void fma_scalar_64(Double *result, Double *a, Double *b, Double *addend);

#endif
