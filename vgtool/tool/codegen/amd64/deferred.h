/* Puts off the writes of the flags and of the instruction pointer until something can see them.

   Most flags are made for one branch. If the code after it overwrites them, only the branch's exit has to store them.
   The instruction pointer matters only where an instruction can fault, or calls the tool. */
#ifndef UNDEFGRIND_CODEGEN_AMD64_DEFERRED_H
#define UNDEFGRIND_CODEGEN_AMD64_DEFERRED_H

#include "codegen/amd64/code.h"

void deferred_begin(void);

/* Whether writes to this offset of the guest state are put off. */
Bool deferred_covers(Int offset);
void deferred_write(Int offset, const IRExpr *data);

/* The code has got to `address`. Drops the flags that nothing reads from there on. */
void deferred_reach(Addr address);

/* Lowers the writes that are waiting. An exit sets the instruction pointer itself, and needs only the flags. */
void deferred_flush(void);
void deferred_flush_flags(void);

/* The same before an access to memory. In a block that recovers, the instruction pointer is only noted. */
void deferred_flush_for_access(void);

/* The flags that a side exit at this point has to store, or NULL. They stay waiting. */
const OperandList *deferred_flags(void);

#endif
