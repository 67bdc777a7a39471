/* The registers, in the parts whose liveness the lookahead follows, and what the calling convention says of them. */
#ifndef UNDEFGRIND_ARCH_AMD64_PARTS_H
#define UNDEFGRIND_ARCH_AMD64_PARTS_H

#include "arch/arch.h"

#include "libvex.h"

/* A set. An integer register is its low byte, which is often written alone, and the rest. A vector register is its two
   halves, but all the upper ones count as one part. */
typedef ULong Parts;

enum { PART_XMM0 = 2 * ARCH_N_INTEGER_REGISTERS, PART_FLAGS = PART_XMM0 + 16, PART_UPPER_HALVES, N_PARTS };

#define PARTS_OF(name) (3ULL << (ARCH_OFFSET(name) - ARCH_INTEGER_REGISTERS) / 4)
#define PARTS_XMM(count) (((1ULL << (count)) - 1) << PART_XMM0)
#define PARTS_ALL ((1ULL << N_PARTS) - 1)
#define PARTS_STACK_POINTER PARTS_OF(RSP)
#define PARTS_VECTOR_COUNT 1ULL /* AL, which only a variadic function reads on entry */
#define PARTS_FIRST_ARGUMENT PARTS_OF(RDI)
#define PARTS_ARGUMENTS                                                                                                \
    (PARTS_OF(RDI) | PARTS_OF(RSI) | PARTS_OF(RDX) | PARTS_OF(RCX) | PARTS_OF(R8) | PARTS_OF(R9) | PARTS_XMM(8) |      \
     1ULL << PART_UPPER_HALVES)
#define PARTS_RESULTS (PARTS_OF(RAX) | PARTS_OF(RDX) | PARTS_XMM(2) | 1ULL << PART_UPPER_HALVES)
#define PARTS_PRESERVED                                                                                                \
    (PARTS_OF(RBX) | PARTS_OF(RBP) | PARTS_OF(RSP) | PARTS_OF(R12) | PARTS_OF(R13) | PARTS_OF(R14) | PARTS_OF(R15))

enum { PARTS_LONGEST_INSTRUCTION = 20 /* a client request */ };

/* The parts that overlap a range of the guest state. Control state and the x87 registers are in none. */
Parts parts_in(UInt offset, UInt bytes);

/* Those of which nothing is left after a write to the range. */
Parts parts_overwritten(UInt offset, UInt bytes);

/* Adds the other part of each integer register. */
static inline Parts parts_whole_registers(Parts parts) {
    return parts | ((parts | parts >> 1) & 0x55555555) * 3;
}

/* The range that holds a part. That of the upper halves holds the lower ones too. */
RegisterRange parts_range(UInt part);

/* Whether a pure helper is one that computes flags. */
Bool parts_is_flags_helper(const HChar *name);

void parts_describe_abi(VexAbiInfo *abi);

#endif
