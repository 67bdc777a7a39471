/* amd64 instructions, reduced to what moves and changes pointers and sizes. */
#ifndef UNDEFGRIND_DESCRIBE_INSTRUCTION_H
#define UNDEFGRIND_DESCRIBE_INSTRUCTION_H

#include "dwarf/module.h"

/* Numbered as in DWARF. Compilers move pointers in pairs, so the second word of each XMM register counts as one more.
 */
enum {
    NO_REGISTER = -1,
    RAX,
    RDX,
    RCX,
    RBX,
    RSI,
    RDI,
    RBP,
    RSP,
    R8,
    R9,
    R12 = 12,
    R15 = 15,
    XMM0 = 17,
    XMM_HIGH = 16, /* from a register to its second word */
    N_REGISTERS = XMM0 + 2 * XMM_HIGH,
    CFA = N_REGISTERS, /* the canonical frame address */
};

#define CALLEE_SAVED (1ULL << RBX | 1ULL << RBP | 1ULL << RSP | 0xFULL << R12)

enum { N_ARGUMENT_REGISTERS = 6, WORD_BYTES = 8 };
extern const int argument_registers[N_ARGUMENT_REGISTERS];

typedef enum {
    OP_OTHER,
    OP_MOVE,
    OP_MOVE_IF,
    OP_ADDRESS, /* lea */
    OP_ADD,
    OP_SUBTRACT,
    OP_AND,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_MULTIPLY,
    OP_PAIR,    /* the first words of `left` and `right` become the two words of `target` */
    OP_COMPARE, /* cmp, or test of a register with itself, which has 0 as `right` */
    OP_CALL,
    OP_JUMP,
    OP_IF_EQUAL,
    OP_IF_UNEQUAL,
    OP_IF_OTHER,
    OP_RETURN,
    OP_TRAP,
} Operation;

typedef struct {
    enum { OPERAND_NONE, OPERAND_REGISTER, OPERAND_CONSTANT, OPERAND_MEMORY } kind;
    int size;
    int reg; /* or the base. A fixed address has none. */
    int index, scale;
    int64_t value; /* or the displacement */
} Operand;

/* target = left OP right. A move, call or jump has its one input in `right`. */
typedef struct {
    Code code;
    uint64_t next;
    Operation operation;
    Operand target, left, right;
    int float_size;   /* 4 or 8 if it takes its input for floating-point numbers, else 0 */
    uint64_t changed; /* a bit for each register; a call changes all that the ABI lets it */
} Instruction;

/* NULL where there is none. The result lasts. */
const Instruction *instruction_at(Code code);

/* NULL if it has none. */
const Operand *instruction_memory(const Instruction *instruction);

/* Where control may go next within the function. Returns how many places there are. */
int instruction_successors(const Instruction *instruction, uint64_t successors[2]);

/* Where a call or jump goes, past the procedure linkage table. */
typedef struct {
    const char *import; /* the mangled name, if it is reached through the loader */
    Code code;          /* has no module if it is unknown or in a run-time library */
} Callee;

Callee instruction_callee(const Instruction *call);

/* A place in a stack frame, which stays the same while the stack pointer moves. The base is CFA wherever
   the call frame information allows. */
typedef struct {
    int base;
    int64_t offset;
} Slot;

/* False if the register does not point into the frame at that instruction. */
bool slot_at(Code code, int reg, int64_t offset, Slot *slot);

/* The same for a memory operand with no index. */
bool slot_of_operand(Code code, const Operand *operand, Slot *slot);

#endif
