/* Joins a function's debug information to its machine code: its scopes, the calls inlined into it, its variables and
   its instructions. A "routine" is the function's own body, or one inlined call. */
#ifndef UNDEFGRIND_DESCRIBE_FUNCTION_H
#define UNDEFGRIND_DESCRIBE_FUNCTION_H

#include "code/instruction.h"
#include "types/type.h"

typedef struct {
    uint64_t low, high;
} CodeRange;

/* The function's body, a block, or an inlined call. */
typedef struct CodeScope {
    Dwarf_Die die;
    const struct CodeScope *parent;
    const struct CodeScope *routine; /* the nearest that is the body or an inlined call; may be itself */
    int depth;
    LIST(CodeRange) spans;
} CodeScope;

typedef struct {
    Dwarf_Die die;
    const CodeScope *scope;
    const char *name; /* NULL for the compiler's own, except for `this` */
    bool is_parameter;
    int argument_register; /* in which a parameter of the function itself arrives, or NO_REGISTER */
} Variable;

typedef struct {
    ElfModule *module;
    LIST(CodeScope *) scopes; /* the body first, and each before those inside it */
    LIST(Variable) variables;
    struct VariableLocations *locations; /* see locations.h */
    struct FlowGraph *graph;
} Function;

/* NULL where there is no debug information. */
Function *function_at(Code code);

static inline const CodeScope *function_body(const Function *function) {
    return function->scopes.items[0];
}

/* The type that a function returns. */
const Type *function_result(const Function *function);

const Type *variable_type(const Function *function, const Variable *variable);

bool scope_covers(const CodeScope *scope, uint64_t address);

/* The innermost body or inlined call at an address. */
const CodeScope *function_routine_at(const Function *function, uint64_t address);

/* The routine into which another is inlined, or NULL. */
static inline const CodeScope *routine_caller(const CodeScope *routine) {
    return routine->parent != NULL ? routine->parent->routine : NULL;
}

bool routine_is_library(const CodeScope *routine);

/* The class of which a routine is a constructor, or an opaque type. */
const Type *routine_constructs(ElfModule *module, const CodeScope *routine);

/* The class that a function builds where RESULT_ADDRESS_REGISTER points, or NULL if it returns anything else. */
const Type *function_result_in_memory(const Function *function);

typedef struct {
    const AsmInstruction **items;
    size_t count;
} AsmInstructions;

AsmInstructions function_instructions(Function *function);

/* The instructions that may run just before one. */
AsmInstructions function_predecessors(Function *function, const AsmInstruction *instruction);

/* The instruction that has a byte at this address, or NULL. */
const AsmInstruction *function_instruction_over(Function *function, uint64_t address);

#endif
