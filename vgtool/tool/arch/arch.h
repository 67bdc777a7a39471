/* All that the rest of the tool knows about the processor's registers and calling convention.

   Unwinding is in arch/unwind.h, the look-ahead's view of registers in arch/parts.h, and the compilers' idioms in
   arch/idioms.h. A port is a folder beside amd64/ that implements these four headers. Its port.h defines:

     ARCH_ADDRESS_LIMIT                       no address of a process is this high
     ARCH_STATE_BYTES                         the size of VEX's guest state, which holds a thread's registers
     ARCH_IP, ARCH_SP, ARCH_FP, ARCH_RESULT   offsets in the guest state, as are the next three lines
     ARCH_FLAGS, ARCH_FLAGS_BYTES             VEX's record of the last instruction that set the flags
     ARCH_SLICE_COUNTER                       4 bytes that count the blocks left in the thread's time slice
     ARCH_DISCARD_START, ARCH_DISCARD_BYTES   the range whose translations an Ijk_InvalICache exit discards
     ARCH_INTEGER_REGISTERS, ARCH_N_INTEGER_REGISTERS    where these begin, and how many there are
     ARCH_N_UNITS                             see RegisterSet
     ARCH_REGISTER_ARGUMENTS, ARCH_VECTOR_ARGUMENTS      how many arguments are passed in each kind of register
     ARCH_VECTOR_COUNT                        the byte in which a variadic call counts its vector arguments, or -1
     ARCH_RED_ZONE_BYTES                      what a function may use below the stack pointer
     ARCH_RETURN_ADDRESS_BYTES                what a call pushes
     ARCH_LONGEST_INSTRUCTION                 in bytes; VEX takes a whole client request for one instruction
     arch_return_slot(frame_end)              where a frame keeps its return address */
#ifndef UNDEFGRIND_ARCH_ARCH_H
#define UNDEFGRIND_ARCH_ARCH_H

#include "pub_tool_basics.h"

#include "libvex_ir.h"

#include "port.h"

/* Registers are tracked in units, each a bit of a RegisterSet: for example an integer register, the flags, or
   half a vector register. The stack pointer and control state are in no unit, and always defined. */
typedef ULong RegisterSet;

typedef struct {
    UShort offset, bytes;
} RegisterRange;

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

/* The guest state's offset of an integer or vector register that has this number in DWARF, or -1. */
Int arch_offset_of_dwarf_register(Int number);

/* The rest concerns a function that has just been called. `guest` is its thread's guest state. */

/* Reads the integer and pointer arguments; one that cannot be read is left alone. A function that `returns_in_memory`,
   as one that returns a large struct does, is also told where to put its result. That address is returned. */
Addr arch_read_arguments(const UChar *guest, Bool returns_in_memory, UWord *arguments, UInt count);

/* Copies a struct of more than two words that is passed by value. `arguments` are from arch_read_arguments, and must
   reach past it. `position` is the parameter's, and `bytes_before` the size of such structs among the earlier ones. */
Bool arch_read_struct_argument(const UWord *arguments, UInt position, SizeT bytes_before, void *to, SizeT size);

Bool arch_read_return_address(const UChar *guest, Addr *address);

/* Ends `block` with a return from the function. */
void arch_emit_return(IRSB *block);

#endif
