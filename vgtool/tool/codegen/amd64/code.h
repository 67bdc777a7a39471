/* The back end's form of a block: a list of amd64 instructions over virtual registers, each of which is written
   once. lower.h fills it from VEX's IR, allocate.h chooses real registers, and encode.h makes the bytes. */
#ifndef UNDEFGRIND_CODEGEN_AMD64_CODE_H
#define UNDEFGRIND_CODEGEN_AMD64_CODE_H

#include "pub_tool_basics.h"

#include "libvex_ir.h"

#include "arch/arch.h"

/* 0 is none. The next 32 are the machine's integer and vector registers, in the order of their encoding. */
typedef UShort Reg;

enum {
    REG_NONE,
    REG_RAX, /* scratch */
    REG_RCX,
    REG_RDX, /* scratch */
    REG_RBX,
    REG_RSP,
    REG_STATE, /* RBP, which points at the guest state */
    REG_RSI,
    REG_RDI,
    REG_R8,
    REG_R9,
    REG_R12 = REG_R8 + 4,
    REG_XMM0 = REG_RAX + 16,
    REG_VIRTUAL = REG_XMM0 + 16,
};

/* An opcode byte with its prefixes and its layout. */
typedef UInt Opcode;

enum {
    MAP_0F = 1 << 8,
    MAP_0F38 = 2 << 8,
    MAP_0F3A = 3 << 8,
    PREFIX_66 = 1 << 10,
    PREFIX_F3 = 2 << 10,
    PREFIX_F2 = 3 << 10,
    WIDE = 1 << 12, /* REX.W or VEX.W */
    AVX = 1 << 13,
    AVX_256 = AVX | 1 << 14,
    BYTE_REGISTERS = 1 << 15,
    IMMEDIATE_8 = 1 << 19,
    IMMEDIATE_16 = 2 << 19,
    IMMEDIATE_32 = 3 << 19,
    LOCKED = 1 << 21,
    NO_OPERANDS = 1 << 22,
};

/* For an opcode that goes on in the ModRM byte. */
#define DIGIT(digit) ((digit) << 16)

typedef enum {
    CONDITION_BELOW = 2,
    CONDITION_EQUAL = 4,
    CONDITION_NOT_EQUAL = 5,
    CONDITION_BELOW_OR_EQUAL = 6,
    CONDITION_SIGN = 8,
    CONDITION_LESS = 12,
    CONDITION_LESS_OR_EQUAL = 14,
    CONDITION_ALWAYS = 16,
} HostCondition; /* bit 0 inverts */

typedef struct {
    Reg base, index; /* with neither, the displacement is the address */
    UChar shift;
    Int displacement;
} Address;

typedef enum {
    KIND_PLAIN,
    KIND_CONSTANT, /* `out` becomes `immediate`, and the flags stay */
    KIND_SET_IP,   /* to `rm`, or else to `immediate` */
    KIND_NOTE_IP,  /* it is `immediate` from here on, but is stored only after a fault */
    KIND_EXIT,     /* to `rm` or `immediate`, if `condition` holds */
    KIND_CALL,     /* of `immediate`, if `condition` holds */
} InstructionKind;

enum { MOST_OPERANDS = 6 };

/* The arguments of a call, or the words of the flags that a side exit stores. */
typedef struct {
    UInt count;
    UChar bytes[MOST_OPERANDS];   /* of a word of the flags, before it is widened; 0 if it is not stored */
    Reg registers[MOST_OPERANDS]; /* REG_NONE for a constant */
    ULong constants[MOST_OPERANDS];
} OperandList;

typedef struct {
    Opcode opcode;
    UChar kind;
    UChar condition;
    Bool in_memory; /* `address` takes the place of `rm` */
    Reg out;        /* one of `reg`, `rm` and `vvvv` is this too */
    Reg tied;       /* `out` starts as a copy of it */
    Reg reg, rm, vvvv;
    Address address;
    Long immediate;
    IRJumpKind jump;
    const OperandList *operands; /* or NULL */
} HostInstruction;

enum { CODE_MOST_INSTRUCTIONS = 4096 };

typedef struct {
    UChar bytes; /* 8 for an integer, 16 or 32 for a vector */
    UChar bits;  /* an integer's bits from here up are 0 */
} Virtual;

extern struct Code {
    HostInstruction instructions[CODE_MOST_INSTRUCTIONS];
    Virtual registers[REG_VIRTUAL + CODE_MOST_INSTRUCTIONS];
    UInt n_instructions;
    UInt n_registers;
    Bool recovers; /* it leaves some of the guest state to codegen/amd64/recovery.h */
    Bool has_wide_vectors;
    Bool has_failed; /* the block has something that cannot be compiled here */
} code;

static inline Bool fits_32(Long value) {
    return value == (Int)value;
}

static inline Address state_address(Int offset) {
    return (Address){.base = REG_STATE, .displacement = offset};
}

static inline Int guest_integer_offset(UInt number) {
    return ARCH_INTEGER_REGISTERS + 8 * (Int)number;
}

/* Whether the instruction accesses memory other than the guest state. */
static inline Bool may_fault(const HostInstruction *instruction) {
    return instruction->in_memory && instruction->address.base != REG_STATE && (instruction->opcode & ~WIDE) != 0x8D;
}

/* For 1, 2 or 4 bytes. */
static inline Opcode zero_extension(UInt bytes) {
    return bytes == 4 ? 0x8B : bytes == 2 ? 0xB7 | MAP_0F : 0xB6 | MAP_0F | BYTE_REGISTERS;
}

static inline Opcode vector_size(UInt bytes) {
    return bytes == 32 ? AVX_256 : AVX;
}

#endif
