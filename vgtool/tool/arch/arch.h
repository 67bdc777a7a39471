/* What the engine knows of amd64: VEX's guest state, the calling convention, and a few idioms of compilers. */
#ifndef UNDEFGRIND_ARCH_ARCH_H
#define UNDEFGRIND_ARCH_ARCH_H

#include "pub_tool_basics.h"

#include "libvex_guest_amd64.h"

#define ARCH_OFFSET(field) ((Int) __builtin_offsetof(VexGuestAMD64State, guest_##field))
#define ARCH_ADDRESS_LIMIT (1ULL << 47)

enum {
    ARCH_STATE_BYTES = sizeof(VexGuestAMD64State),
    ARCH_IP = ARCH_OFFSET(RIP),
    ARCH_SP = ARCH_OFFSET(RSP),
    ARCH_FP = ARCH_OFFSET(RBP),
    ARCH_RESULT = ARCH_OFFSET(RAX),
    ARCH_FLAGS = ARCH_OFFSET(CC_OP), /* where VEX's record of them begins */
    ARCH_FLAGS_BYTES = 32,
    ARCH_SLICE_COUNTER = __builtin_offsetof(VexGuestAMD64State, host_EvC_COUNTER), /* 4 bytes: the blocks left to run */
    ARCH_DISCARD_START = ARCH_OFFSET(CMSTART),
    ARCH_DISCARD_BYTES = ARCH_OFFSET(CMLEN),
    ARCH_INTEGER_REGISTERS = ARCH_OFFSET(RAX), /* where they begin */
    ARCH_N_INTEGER_REGISTERS = 16,
    ARCH_REGISTER_ARGUMENTS = 6,
    ARCH_RED_ZONE_BYTES = 128,
    ARCH_RETURN_ADDRESS_BYTES = 8, /* what a call pushes */
};

/* Registers are tracked in units, each a bit of a RegisterSet: an integer register, the flags, all of the x87
   registers, or half a vector register. The stack pointer and control state are in no unit, and always defined. */
typedef ULong RegisterSet;

typedef struct {
    UShort offset, bytes;
} RegisterRange;

enum { ARCH_N_UNITS = 52 };

extern RegisterRange arch_units[ARCH_N_UNITS];

void arch_init(void);

/* The units that overlap a range of the guest state. */
RegisterSet arch_units_in(UInt offset, UInt bytes);

/* Whether the range starts where a unit does, and ends where one does. */
Bool arch_fills_units(UInt offset, UInt bytes);

/* All integer registers if `units` has one, and all vector registers if it has one. */
RegisterSet arch_units_like(RegisterSet units);

/* The guest state's offsets of the integer arguments. */
extern const UShort arch_argument_offsets[ARCH_REGISTER_ARGUMENTS];

/* These look at the instruction at `ip`, which is being translated. */

/* A push that only makes room for a variable, as clang's `push %rax` in a prologue does. */
Bool arch_push_makes_slot(Addr ip);

/* A pop that only gives such room back: nothing reads the register that it loads. */
Bool arch_pop_drops_slot(Addr ip);

/* It writes a register before its load, yet can be run again from its start. */
Bool arch_can_restart_after_write(Addr ip);

#endif
