/* How code enters a block and leaves it, by the conventions of the core's dispatcher. */
#ifndef UNDEFGRIND_CODEGEN_AMD64_EXITS_H
#define UNDEFGRIND_CODEGEN_AMD64_EXITS_H

#include "codegen/amd64/encode.h"

#include "libvex.h"

/* The number that tells the core's scheduler of this kind of jump, or 0 if this back end does not support the kind. */
UInt exits_code_for(IRJumpKind jump);

/* The first bytes of every translation, VEX's too, count down the thread's time slice. A jump may skip them.

       decl COUNTER(%rbp);  jns 1f;  jmp *FAIL_ADDRESS(%rbp);  1: */
#define EXITS_ENTRY_CODE 0x0065FF0379084DFFULL
enum { EXITS_ENTRY_BYTES = 8 };

/* Encodes the block's entry. */
void exits_begin(const VexTranslateArgs *arguments, Addr entry_ip);

void exits_encode_set_ip(const HostInstruction *instruction);

/* Encodes the leaving alone. The caller has dealt with the condition and the flags. */
void exits_encode_exit(const HostInstruction *exit);

/* Encodes a call of a function of the tool, whose arguments are in place. */
void exits_encode_call(Addr function);

#endif
