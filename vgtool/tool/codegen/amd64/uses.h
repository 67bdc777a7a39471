/* Looks ahead in `code` for the register allocator: when is each value needed next, and where is it in memory anyway?

   A value that is read from a guest register, or written to one, has a *home* there, if nothing overwrites that
   register while the value is in use. It can then give up its real register without being saved.

   In a block that recovers, a write to a guest register can *wait* if a later one overwrites it. The value then stays
   in its real register for as long as an exit, a call or a fault may need it. */
#ifndef UNDEFGRIND_CODEGEN_AMD64_USES_H
#define UNDEFGRIND_CODEGEN_AMD64_USES_H

#include "codegen/amd64/code.h"

enum { N_FIELDS = 6, USE_NEVER = 0xFFFF };

/* For one instruction, the index of the next one that reads each of its values. */
typedef struct {
    UShort of_out;
    UShort of_fields[N_FIELDS];
    UShort of_operands[MOST_OPERANDS];
    Bool gives_home;    /* to the value in `reg`, at `address` */
    UShort waits_until; /* for a write that can wait, the last instruction that may need it; else USE_NEVER */
} Uses;

/* The last one is `tied`. */
static inline void uses_list_fields(HostInstruction *instruction, Reg *fields[N_FIELDS]) {
    fields[0] = &instruction->reg;
    fields[1] = &instruction->rm;
    fields[2] = &instruction->vvvv;
    fields[3] = &instruction->address.base;
    fields[4] = &instruction->address.index;
    fields[5] = &instruction->tied;
}

/* One for each instruction. They are good until the next call. */
const Uses *uses_find(void);

#endif
