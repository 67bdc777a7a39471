/* What a register holds at an instruction, found by going back through the code to a variable or a constant. */
#ifndef UNDEFGRIND_DESCRIBE_TRACE_BACK_H
#define UNDEFGRIND_DESCRIBE_TRACE_BACK_H

#include "bindings.h"
#include "path.h"

/* An address, as so many bytes into an object. */
typedef struct {
    const Type *type; /* the object's; opaque if it is not known */
    int64_t offset;
    bool is_indexed;  /* an unknown number of elements further on */
    const char *name; /* of the object, or of the pointer to it; may be NULL */
    bool name_is_pointer;
    const Variable *variable; /* the local variable that `name` is, or NULL */
    bool in_frame;
    Slot slot; /* the same address, if `in_frame` */
} Address;

/* Both are about the moment before the instruction runs. */
Address address_in_register(Function *function, const Instruction *at, int reg);
Address address_of_operand(Function *function, const Instruction *at, const Operand *memory);

/* The scalar that lies at an address. */
typedef struct {
    const Type *type; /* opaque if it is not known */
    const char *name; /* as "p->queue"; may be NULL */
    bool is_part;     /* a member or an element, or a global: not a plain local variable */
    bool in_library;  /* `name` is that of a library's object around it */
} Content;

Content content_at(Address address);

/* The user's name for the library's object on which a call works, or into which it returns one. A temporary goes by the
   name of what it is then moved into. NULL if there is none. */
const char *call_subject(Function *function, const Instruction *call);

/* The name in `content`, if that is a user's name for a library's object. */
const char *content_owner(Content content);

/* The nearest instruction before `at` that changes a register or a slot, or NULL. */
const Instruction *last_change(Function *function, const Instruction *at, int reg);
const Instruction *last_store(Function *function, const Instruction *at, Slot slot);

#endif
