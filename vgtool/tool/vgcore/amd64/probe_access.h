/* The instructions and the register that vgcore/probe.h needs, for amd64. Operand 0 is a register, and 1 is memory. */
#ifndef UNDEFGRIND_VGCORE_AMD64_PROBE_ACCESS_H
#define UNDEFGRIND_VGCORE_AMD64_PROBE_ACCESS_H

#define PROBE_LOAD_WORD "movq %1, %0"

/* These touch one byte, and then set the register to 1. */
#define PROBE_READ_BYTE "cmpb $0, %1\nmovl $1, %0"
#define PROBE_REWRITE_BYTE "lock orb $0, %1\nmovl $1, %0"

/* The instruction pointer in a signal's context. */
#define PROBE_IP(context) ((context)->uc_mcontext.rip)

#endif
