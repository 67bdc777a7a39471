/* What oracle.c and check.c share. The table of instructions is generated from instructions.py. */
#include <stdint.h>

/* An instruction's operands, and in the same place its results. */
typedef union {
    struct {
        uint64_t memory[4], ymm[3][4], integer[3], flags;
    };
    uint64_t word[20];
    uint32_t slot[40];
    uint8_t byte[160];
} State;

enum { N_WORDS = 20, N_SLOTS = 40, ARITHMETIC_FLAGS = 0x8d5 };

typedef struct {
    void (*run)(State *state);
    uint32_t flags; /* those that count afterwards */
    uint16_t exact_origins;
    uint16_t operand_slots; /* this many count as one operand when origins are checked */
} Instruction;

extern const Instruction instructions[];
extern const uint32_t n_instructions;

typedef struct {
    uint32_t instruction;
    int32_t traced_byte; /* the byte of the result whose origin is checked, or -1 */
    uint64_t innocent;   /* the slots of the operands that do not reach it */
    State value, undefined;
    State varies; /* the bits of the result that depend on the undefined ones */
} Case;
