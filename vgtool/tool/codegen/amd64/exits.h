/* How code enters a block and leaves it, by the conventions of the core's dispatcher. */
#ifndef UNDEFGRIND_CODEGEN_AMD64_EXITS_H
#define UNDEFGRIND_CODEGEN_AMD64_EXITS_H

#include "codegen/amd64/encode.h"

#include "libvex.h"

/* The number that tells the core's scheduler of this kind of jump, or 0 if this back end does not support the kind. */
UInt exits_code_for(IRJumpKind jump);

/* Encodes the block's entry. */
void exits_begin(const VexTranslateArgs *arguments, Addr entry_ip);

void exits_encode_set_ip(const HostInstruction *instruction);
void exits_encode_exit(const HostInstruction *exit);

/* Encodes a call of a function of the tool, whose arguments are in place. */
void exits_encode_call(Addr function);

#endif
