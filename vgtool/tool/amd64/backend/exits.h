/* How code enters a block and leaves it, by the conventions of the core's dispatcher. */
#ifndef UNDEFGRIND_AMD64_BACKEND_EXITS_H
#define UNDEFGRIND_AMD64_BACKEND_EXITS_H

#include "amd64/backend/encode.h"

#include "libvex.h"

/* The code by which the scheduler knows a kind of jump, or 0 if it is not known here. */
UInt exits_code_for(IRJumpKind jump);

/* Encodes the block's entry. */
void exits_begin(const VexTranslateArgs *arguments, Addr entry_ip);

void exits_encode_set_ip(const Instruction *instruction);
void exits_encode_exit(const Instruction *exit);

/* Encodes a call of a function of the tool, whose arguments are in place. */
void exits_encode_call(Addr function);

#endif
