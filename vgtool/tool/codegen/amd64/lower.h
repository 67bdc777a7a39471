/* *Lowers* a block: selects the amd64 instructions for each statement of its IR. */
#ifndef UNDEFGRIND_CODEGEN_AMD64_LOWER_H
#define UNDEFGRIND_CODEGEN_AMD64_LOWER_H

#include "codegen/amd64/code.h"

/* Fills `code`. Returns False if the block has something that this back end does not support. */
Bool lower_block(const IRSB *block);

void lower_store(Address address, const IRExpr *data);

/* An instruction of KIND_SET_IP, KIND_NOTE_IP or KIND_EXIT, for the caller to complete and add. */
HostInstruction lower_target(InstructionKind kind, const IRExpr *target);

#endif
