/* Reads a *plain* function, which is one that was compiled without optimisation. Its instructions are in the order of
   the source, and each variable has one slot below the frame pointer, so the source of a value is easy to find. */
#ifndef UNDEFGRIND_DESCRIBE_PLAIN_FUNCTION_H
#define UNDEFGRIND_DESCRIBE_PLAIN_FUNCTION_H

#include "code/locations.h"

/* Offsets in a frame count from its canonical frame address. A realigned frame's variables lie at no fixed distance
   from that, so they get made-up offsets, far below all others. */
typedef struct {
    const Variable *variable;
    const Type *type;
    int64_t start, end;
} VariableSlot;

typedef struct {
    Function *function;
    AsmInstructions code;
    bool is_clangs;
    bool is_realigned;     /* then the offsets only tell the slots apart, and no watch can be made of them */
    int64_t frame_pointer; /* its offset */
    struct {
        VariableSlot *items;
        size_t count;
    } slots;
} PlainFunction;

/* NULL if the function is optimised, or keeps no frame pointer. In scratch memory. */
const PlainFunction *plain_function(Function *function);

/* The offset that a register holds. False if the function does not address its slots from that register. */
bool plain_base_offset(const PlainFunction *plain, int reg, int64_t *offset);

/* The offset of the slot that an operand stands for, leaving out any index. False if it is not in the frame. */
bool plain_slot_of(const PlainFunction *plain, const AsmOperand *operand, int64_t *offset);

/* The offset of the slot that an instruction reads, writes or takes the address of. */
bool plain_slot_used_by(const PlainFunction *plain, const AsmInstruction *at, int64_t *offset);

/* The variable that has the byte while the function is at `address`, or NULL. */
const VariableSlot *plain_variable_at(const PlainFunction *plain, int64_t offset, uint64_t address);

/* The index of the first instruction from `from` on that writes at the offset, or code.count. */
size_t plain_next_store(const PlainFunction *plain, int64_t offset, size_t from);

typedef enum {
    VALUE_UNKNOWN,
    VALUE_ON_ENTRY,       /* the register `reg` held it */
    VALUE_STACK_ARGUMENT, /* the caller put it at `offset` */
    VALUE_OF_CALL,
    VALUE_OF_VARIABLE, /* read from `variable` */
    VALUE_IN_MEMORY,   /* read from a global, or through a variable or a call's result */
    VALUE_FRAME_ADDRESS,
    VALUE_CONSTANT, /* `offset`, which may be a global's address */
} ValueSourceKind;

typedef struct {
    ValueSourceKind kind;
    size_t index; /* of the instruction that made it */
    int reg;
    int64_t offset;  /* also counts the constants that were added since */
    bool is_indexed; /* something else was added since */
    const Variable *variable;
} ValueSource;

/* Where the value comes from that a register holds before the instruction with this index. */
ValueSource plain_value_source(const PlainFunction *plain, size_t index, int reg);

/* ---- For any function ---- */

uint64_t function_entry(const Function *function);

/* The mangled name. NULL for a copy or a part that the compiler has made, whose parameters may differ. */
const char *function_symbol(const Function *function);

/* Whether the debug information says that a parameter is in this register at the entry. clang's optimiser need not pass
   one that is not used. */
bool function_receives_in(Function *function, const Variable *parameter, int reg);

bool function_is_clangs(const Function *function);

/* The compiler, as its unit names it. Never NULL. */
const char *function_producer(const Function *function);

#endif
