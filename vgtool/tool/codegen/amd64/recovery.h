/* Completes the guest state when a hot path faults.

   Such a path does not store the instruction pointer before each access to memory, nor a register that it overwrites
   later. A table after its code says what is missing at each access. The fault handler stores that, so the client's
   signal handler sees, and may resume from, exact registers. */
#ifndef UNDEFGRIND_CODEGEN_AMD64_RECOVERY_H
#define UNDEFGRIND_CODEGEN_AMD64_RECOVERY_H

#include "codegen/amd64/code.h"
#include "vgcore/probe.h"

/* Encodes the pointer to the table, which must follow the block's entry. */
void recovery_begin(void);

/* Notes what is missing at the instruction that is encoded next. `ip` is 0 if it is stored. `holders` has a real
   register for each of the guest's, or REG_NONE if that one is stored. */
void recovery_note(Addr ip, const UChar holders[ARCH_N_INTEGER_REGISTERS]);

/* Encodes the table. */
void recovery_end(void);

/* A FaultPreparer. */
FaultUndo recovery_apply(const struct vki_ucontext *context);

#endif
