/* Where a function's variables are, in the forms that compilers use for pointers and for objects on the stack. */
#ifndef UNDEFGRIND_DESCRIBE_BINDINGS_H
#define UNDEFGRIND_DESCRIBE_BINDINGS_H

#include "code/function.h"

typedef enum {
    BOUND_AS_VALUE,    /* its value is reg + offset */
    BOUND_IN_MEMORY,   /* it lies at reg + offset */
    BOUND_BEHIND_WORD, /* it lies where the word at reg + offset points */
} BindingKind;

typedef struct {
    const Variable *variable;
    bool is_lasting; /* it holds wherever the variable is in scope; else in `span` */
    Span span;
    BindingKind kind;
    int reg; /* may be CFA */
    int64_t offset;
    uint64_t piece_start, piece_size; /* the variable's bytes that are meant; size 0 for all */
} Binding;

typedef struct Bindings {
    Binding *items;
    size_t count;
} Bindings;

const Bindings *bindings_of(Function *function);

/* Whether it holds just before the instruction at this address. */
bool binding_holds(const Binding *binding, uint64_t address);

/* The slot at reg + offset, if that is in the frame. */
bool binding_slot(const Binding *binding, Code code, Slot *slot);

/* Where a frame's registers point, from any one fixed address. Those that are not known are UNKNOWN_ADDRESS. */
typedef struct {
    int64_t cfa, sp, fp;
} FrameBases;

#define UNKNOWN_ADDRESS INT64_MIN

/* Only the base of this slot is known, as 0. */
FrameBases frame_bases_of(Slot slot);

int64_t frame_address(FrameBases bases, Slot slot);

typedef struct {
    const Variable *variable; /* NULL if none is there */
    const Type *type;
    int64_t start;               /* where the variable's first byte is, or would be if it were all in the frame */
    int64_t low, high;           /* around the address, the bytes for which the answer is the same */
    int64_t room_low, room_high; /* around the address, the bytes that no other variable in scope has for itself */
    bool owns_slot;              /* it is in scope, and lies there for all its life */
    bool certain;
} Occupant;

/* The variable at an address of the frame, when the function is at `code`. */
Occupant frame_occupant(Function *function, Code code, FrameBases bases, int64_t address);

#endif
