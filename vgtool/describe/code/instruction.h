/* Gives the instruction at an address, and says where control goes from it and which stack slot it touches.
   Nothing here depends on the processor: arch/arch.h does the decoding. */
#ifndef UNDEFGRIND_DESCRIBE_INSTRUCTION_H
#define UNDEFGRIND_DESCRIBE_INSTRUCTION_H

#include "dwarf/module.h"

/* NULL where there is none. The result is cached for the whole run. */
const AsmInstruction *instruction_at(Code code);

/* The operand through which it reads or writes memory, or NULL. */
const AsmOperand *instruction_memory(const AsmInstruction *instruction);

bool instruction_writes_memory(const AsmInstruction *instruction);

/* With or without a condition. */
static inline bool instruction_is_jump(const AsmInstruction *instruction) {
    return instruction->operation >= OP_JUMP && instruction->operation <= OP_IF_OTHER;
}

/* Where control may go next within the function. Returns how many places there are. */
int instruction_successors(const AsmInstruction *instruction, uint64_t successors[2]);

/* Where a call or jump goes, past the procedure linkage table. */
typedef struct {
    const char *import; /* the mangled name, if it is reached through the loader */
    Code code;          /* has no module if it is unknown or in a run-time library */
} Callee;

Callee instruction_callee(const AsmInstruction *call);

/* A place in a stack frame, which stays the same while the stack pointer moves. The base is CFA wherever
   the call frame information allows. */
typedef struct {
    int base;
    int64_t offset;
} FrameSlot;

static inline bool slot_equal(FrameSlot a, FrameSlot b) {
    return a.base == b.base && a.offset == b.offset;
}

/* False if the register does not point into the frame at that instruction. */
bool slot_at(Code code, int reg, int64_t offset, FrameSlot *slot);

/* The same for a memory operand with no index. */
bool slot_of_operand(Code code, const AsmOperand *operand, FrameSlot *slot);

#endif
