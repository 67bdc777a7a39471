/* The constants of amd64: VEX's guest state and the System V calling convention. arch/arch.h and arch/parts.h say
   what each one means. */
#ifndef UNDEFGRIND_ARCH_AMD64_PORT_H
#define UNDEFGRIND_ARCH_AMD64_PORT_H

#include "pub_tool_basics.h"

#include "libvex_guest_amd64.h"

#define ARCH_OFFSET(field) ((Int) __builtin_offsetof(VexGuestAMD64State, guest_##field))
#define ARCH_ADDRESS_LIMIT (1ULL << 47)

enum {
    ARCH_STATE_BYTES = sizeof(VexGuestAMD64State),
    ARCH_IP = ARCH_OFFSET(RIP),
    ARCH_SP = ARCH_OFFSET(RSP),
    ARCH_FP = ARCH_OFFSET(RBP),
    ARCH_RESULT = ARCH_OFFSET(RAX),
    ARCH_FLAGS = ARCH_OFFSET(CC_OP),
    ARCH_FLAGS_BYTES = 32,
    ARCH_SLICE_COUNTER = __builtin_offsetof(VexGuestAMD64State, host_EvC_COUNTER),
    ARCH_DISCARD_START = ARCH_OFFSET(CMSTART),
    ARCH_DISCARD_BYTES = ARCH_OFFSET(CMLEN),
    ARCH_INTEGER_REGISTERS = ARCH_OFFSET(RAX),
    ARCH_N_INTEGER_REGISTERS = 16,
    ARCH_N_UNITS = 52,
    ARCH_REGISTER_ARGUMENTS = 6,
    ARCH_VECTOR_ARGUMENTS = 8,
    ARCH_VECTOR_COUNT = ARCH_OFFSET(RAX),
    ARCH_RED_ZONE_BYTES = 128,
    ARCH_RETURN_ADDRESS_BYTES = 8,
    ARCH_LONGEST_INSTRUCTION = 20,
};

static inline const Addr *arch_return_slot(Addr frame_end) {
    return (const Addr *)frame_end - 1;
}

/* An integer register has two parts: its low byte, which is often written alone, and the rest. A vector register has
   two halves, but all the upper halves count as one part. */
enum { PART_XMM0 = 2 * ARCH_N_INTEGER_REGISTERS, PART_FLAGS = PART_XMM0 + 16, PART_UPPER_HALVES, N_PARTS };

#define PARTS_OF(name) (3ULL << (ARCH_OFFSET(name) - ARCH_INTEGER_REGISTERS) / 4)
#define PARTS_VECTORS(count) (((1ULL << (count)) - 1) << PART_XMM0)
#define PARTS_UPPER_HALVES (1ULL << PART_UPPER_HALVES)
#define PARTS_ALL ((1ULL << N_PARTS) - 1)
#define PARTS_STACK_POINTER PARTS_OF(RSP)
#define PARTS_FRAME_POINTER PARTS_OF(RBP)
#define PARTS_REGISTERS ((1ULL << PART_FLAGS) - 1)
#define PARTS_VECTOR_COUNT 1ULL /* AL */
#define PARTS_FIRST_ARGUMENT PARTS_OF(RDI)
#define PARTS_ARGUMENTS                                                                                                \
    (PARTS_OF(RDI) | PARTS_OF(RSI) | PARTS_OF(RDX) | PARTS_OF(RCX) | PARTS_OF(R8) | PARTS_OF(R9) | PARTS_VECTORS(8) |  \
     1ULL << PART_UPPER_HALVES)
#define PARTS_RESULTS (PARTS_OF(RAX) | PARTS_OF(RDX) | PARTS_VECTORS(2) | 1ULL << PART_UPPER_HALVES)
#define PARTS_PRESERVED                                                                                                \
    (PARTS_OF(RBX) | PARTS_OF(RBP) | PARTS_OF(RSP) | PARTS_OF(R12) | PARTS_OF(R13) | PARTS_OF(R14) | PARTS_OF(R15))

#endif
