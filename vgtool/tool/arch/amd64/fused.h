/* Decodes the packed fused multiply-add instructions, which VEX takes apart into lanes. */
#ifndef UNDEFGRIND_ARCH_AMD64_FUSED_H
#define UNDEFGRIND_ARCH_AMD64_FUSED_H

#include "pub_tool_basics.h"

/* The high digit of the opcode is the order of the operands, and the low digit the signs. */
enum { ORDER_132 = 0x90, ORDER_213 = 0xA0, ORDER_231 = 0xB0 };

typedef struct {
    UChar opcode;
    Bool is_double, is_wide, is_in_memory;
    UInt first, second, third; /* registers */
} Fma;

/* Returns False for any other instruction. */
Bool fused_decode(Addr ip, UInt length, Fma *fma);

#endif
