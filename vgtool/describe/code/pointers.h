/* Simulates instructions, to keep track of the registers and stack slots that point into one piece of memory. */
#ifndef UNDEFGRIND_DESCRIBE_POINTERS_H
#define UNDEFGRIND_DESCRIBE_POINTERS_H

#include "code/instruction.h"

/* Values are addresses as if the memory lay here plus its misalignment, so that code which aligns a pointer can simply
   be run. 0 stands for any value that does not come from the pointer. */
#define NOMINAL_ADDRESS (1ULL << 44)

enum { MOST_SLOTS = 24 };

typedef struct {
    uint64_t registers[N_REGISTERS];
    struct {
        FrameSlot slot;
        uint64_t value;
    } slots[MOST_SLOTS];
    int n_slots;
    bool compared_with_null; /* by the last comparison */
} Pointers;

/* The registers that point into the memory. */
RegisterMask pointers_registers(const Pointers *pointers);
bool pointers_any(const Pointers *pointers);

uint64_t pointers_in_slot(const Pointers *pointers, FrameSlot slot);
void pointers_set_slot(Pointers *pointers, FrameSlot slot, uint64_t value);

/* Word 0 or 1 of an operand. */
uint64_t pointers_in_operand(const Pointers *pointers, Code code, const AsmOperand *operand, int word);

/* The address that a memory operand stands for, leaving out its index. */
uint64_t pointers_address(const Pointers *pointers, const AsmOperand *memory);

void pointers_run(Pointers *pointers, const AsmInstruction *instruction);

#endif
