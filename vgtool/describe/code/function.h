/* A function with debug information: what is inlined into it, its variables, and its instructions. */
#ifndef UNDEFGRIND_DESCRIBE_FUNCTION_H
#define UNDEFGRIND_DESCRIBE_FUNCTION_H

#include "code/instruction.h"
#include "types/type.h"

typedef struct {
    uint64_t low, high;
} Span;

/* The function's body, a block, or an inlined call. */
typedef struct Scope {
    Dwarf_Die die;
    const struct Scope *parent;
    const struct Scope *routine; /* the nearest that is the body or an inlined call; may be itself */
    int depth;
    LIST(Span) spans;
} Scope;

typedef struct {
    Dwarf_Die die;
    const Scope *scope;
    const char *name; /* NULL for the compiler's own, except for `this` */
    bool is_parameter;
    int argument_register; /* in which a parameter of the function itself arrives, or NO_REGISTER */
} Variable;

typedef struct {
    Module *module;
    LIST(Scope *) scopes; /* the body first, and each before those inside it */
    LIST(Variable) variables;
    struct Bindings *bindings; /* see bindings.h */
    struct Graph *graph;
} Function;

/* NULL where there is no debug information. */
Function *function_at(Code code);

bool scope_covers(const Scope *scope, uint64_t address);

/* The innermost body or inlined call at an address. */
const Scope *function_routine_at(const Function *function, uint64_t address);

/* The routine into which another is inlined, or NULL. */
static inline const Scope *routine_caller(const Scope *routine) {
    return routine->parent != NULL ? routine->parent->routine : NULL;
}

bool routine_is_library(const Scope *routine);

/* The class of which a routine is a constructor, or an opaque type. */
const Type *routine_constructs(Module *module, const Scope *routine);

/* The class that a function builds where RDI points, or NULL if it returns anything else. */
const Type *function_result_in_memory(const Function *function);

typedef struct {
    const Instruction **items;
    size_t count;
} Instructions;

Instructions function_instructions(Function *function);

/* The instructions that may run just before one. */
Instructions function_predecessors(Function *function, const Instruction *instruction);

/* The instruction that has a byte at this address, or NULL. */
const Instruction *function_instruction_over(Function *function, uint64_t address);

#endif
