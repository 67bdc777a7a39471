/* Says where a function keeps each variable, and which variable is at an address of its frame. It reads only those
   DWARF locations that compilers use for pointers and for objects on the stack. */
#ifndef UNDEFGRIND_DESCRIBE_LOCATIONS_H
#define UNDEFGRIND_DESCRIBE_LOCATIONS_H

#include "code/function.h"

typedef enum {
    LOCATION_IS_VALUE,    /* its value is reg + offset */
    LOCATION_IN_MEMORY,   /* it lies at reg + offset */
    LOCATION_BEHIND_WORD, /* it lies where the word at reg + offset points */
} LocationKind;

typedef struct {
    const Variable *variable;
    bool is_lasting; /* true: it holds wherever the variable is in scope. False: only in `span`. */
    CodeRange span;
    LocationKind kind;
    int reg; /* may be CFA */
    int64_t offset;
    uint64_t piece_start, piece_size; /* the variable's bytes that are meant; size 0 for all */
} VariableLocation;

typedef struct VariableLocations {
    VariableLocation *items;
    size_t count;
} VariableLocations;

const VariableLocations *locations_of(Function *function);

/* Whether it holds just before the instruction at this address. */
bool location_holds(const VariableLocation *location, uint64_t address);

/* The slot at reg + offset, if that is in the frame. */
bool location_slot(const VariableLocation *location, Code code, FrameSlot *slot);

/* The three addresses from which a frame's slots are counted. They may be relative to any one point. */
typedef struct {
    int64_t cfa, sp, fp;
} FrameBases;

#define UNKNOWN_ADDRESS INT64_MIN

/* Bases for when only a slot is at hand: its own base is 0, and the other two are UNKNOWN_ADDRESS. */
FrameBases frame_bases_of(FrameSlot slot);

int64_t frame_address(FrameBases bases, FrameSlot slot);

typedef struct {
    const Variable *variable; /* NULL if none is there */
    const Type *type;
    int64_t start;               /* where the variable's first byte is, or would be if it were all in the frame */
    int64_t low, high;           /* around the address, the bytes for which the answer is the same */
    int64_t room_low, room_high; /* around the address, the bytes that no other variable in scope has for itself */
    bool owns_slot;              /* it is in scope, and lies there for all its life */
    bool certain;
} FrameVariable;

/* The variable at an address of the frame, when the function is at `code`. */
FrameVariable frame_variable_at(Function *function, Code code, FrameBases bases, int64_t address);

#endif
