/* Describes the registers to the look-ahead, which asks of each *part* of a register whether it is read again. A
   part is what an instruction may overwrite by itself, such as a register's low byte.

   The port's port.h defines these sets of parts:

     PARTS_ALL, PARTS_STACK_POINTER, PARTS_FRAME_POINTER
     PARTS_REGISTERS                          those that hold a program's values: neither flags nor upper halves
     PARTS_UPPER_HALVES                       of wide vector registers; may be empty
     PARTS_ARGUMENTS, PARTS_FIRST_ARGUMENT, PARTS_RESULTS, PARTS_PRESERVED
     PARTS_VECTORS(count)                     the first vector arguments
     PARTS_VECTOR_COUNT                       what only a variadic function reads on entry; may be empty */
#ifndef UNDEFGRIND_ARCH_PARTS_H
#define UNDEFGRIND_ARCH_PARTS_H

#include "libvex.h"

#include "arch/arch.h"

/* A set, with one bit for each part. */
typedef ULong Parts;

/* The parts that overlap a range of the guest state. Some state, such as control words, is in none. */
Parts parts_in(UInt offset, UInt bytes);

/* Those of which nothing is left after a write to the range. */
Parts parts_overwritten(UInt offset, UInt bytes);

/* Adds the other parts of each integer register. */
Parts parts_whole_registers(Parts parts);

/* The range that holds a part. That of the upper halves holds the lower ones too. */
RegisterRange parts_range(UInt part);

/* Whether a pure helper is one that computes flags. */
Bool parts_is_flags_helper(const HChar *name);

/* Whether the conditional branch in [ip, following) is longer than its distance needs. clang emits those when it does
   not optimise. */
Bool parts_branch_is_too_long(Addr ip, Addr following, Addr destination);

/* What VEX must be told before it decodes an instruction. */
void parts_describe_abi(VexAbiInfo *abi);

#endif
