/* All that the describer knows about the processor: its registers, its calling convention and its instructions.

   A port is a folder beside amd64/ with an abi.h and a decode.c. The build picks one by its variable ARCH. abi.h
   defines these:

     N_REGISTERS, RegisterMask    General registers have their DWARF numbers. A mask has a bit for each register.
     SECOND_WORD                  Compilers copy two pointers at once through a vector register. So its second word
                                  counts as a register of its own, whose number is higher by this much.
     STACK_POINTER, FRAME_POINTER, CALLEE_SAVED
     FIRST_ARGUMENT, SECOND_ARGUMENT, N_ARGUMENT_REGISTERS     for integers and pointers
     RESULT_REGISTER, SECOND_RESULT_REGISTER                   a struct of two words comes back in both
     FIRST_FLOAT_ARGUMENT, FLOAT_RESULT_REGISTER               further arguments are in the registers that follow
     RESULT_ADDRESS_REGISTER      tells a function where to build a larger result
     LONG_DOUBLE_VALUE_BITS       the rest of a long double is padding
     RELOCATION_OF_FUNCTION, RELOCATION_OF_ADDRESS             the relocations that fill the global offset table */
#ifndef UNDEFGRIND_DESCRIBE_ARCH_H
#define UNDEFGRIND_DESCRIBE_ARCH_H

#include "base/code.h"

#include "abi.h"

enum {
    NO_REGISTER = -1,
    CFA = N_REGISTERS, /* DWARF's canonical frame address, used like a register */
    WORD_BYTES = 8,
};

#define REGISTER_BIT(reg) ((RegisterMask)1 << (reg))

_Static_assert(N_REGISTERS <= 8 * sizeof(RegisterMask), "a mask has a bit for each register");

extern const int argument_registers[N_ARGUMENT_REGISTERS];

/* Instructions are reduced to what moves and changes pointers and sizes. The order matters: the operations up to
   OP_PAIR write their target, and those from OP_CALL on transfer control. */
typedef enum {
    OP_OTHER,
    OP_MOVE,
    OP_MOVE_IF,
    OP_ADDRESS, /* computes the address of a memory operand, without reading it */
    OP_ADD,
    OP_SUBTRACT,
    OP_AND,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_MULTIPLY,
    OP_PAIR,    /* the first words of `left` and `right` become the two words of `target` */
    OP_COMPARE, /* of `left` with `right`; a test for zero has the constant 0 there */
    OP_CALL,
    OP_JUMP,
    OP_IF_EQUAL,
    OP_IF_UNEQUAL,
    OP_IF_OTHER,
    OP_RETURN,
    OP_TRAP,
} AsmOperation;

typedef struct {
    enum { OPERAND_NONE, OPERAND_REGISTER, OPERAND_CONSTANT, OPERAND_MEMORY } kind;
    int size;
    int reg; /* or the base. A fixed address has none. */
    int index, scale;
    int64_t value; /* or the displacement */
} AsmOperand;

static inline bool operand_is_fixed_address(const AsmOperand *operand) {
    return operand->kind == OPERAND_MEMORY && operand->reg == NO_REGISTER && operand->index == NO_REGISTER;
}

/* target = left OP right. A move, call or jump has its one input in `right`. */
typedef struct {
    Code code;
    uint64_t next;
    AsmOperation operation;
    AsmOperand target, left, right;
    int float_size;       /* 4 or 8 if it takes its input for floating-point numbers, else 0 */
    RegisterMask changed; /* a call changes all that the ABI lets it */
} AsmInstruction;

/* Decodes the instruction at `code`, whose bytes start at `bytes`. Returns false if they are none. */
bool arch_decode(Code code, const uint8_t *bytes, size_t size, AsmInstruction *instruction);

/* If the code is a stub of the procedure linkage table, returns the address of the entry of the global offset table
   through which it jumps. Otherwise returns 0. */
uint64_t arch_stub_entry(Code code, const uint8_t *bytes, size_t size);

/* A hash of the next few instructions, without the addresses in them. Stored fingerprints depend on it. */
uint64_t arch_hash_instructions(const uint8_t *bytes, size_t size);

/* Whether these are the last bytes of a client request. */
enum { REQUEST_END_BYTES = 4 };
bool arch_ends_request(const uint8_t bytes[REQUEST_END_BYTES]);

#endif
