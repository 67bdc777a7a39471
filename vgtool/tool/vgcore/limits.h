/* Keeps the client's resource limits from hitting the tool, which shares its process.

   The shadow alone exceeds any limit on address space or data, and the tool's files are not the client's. So the
   process runs with these three limits as high as it may, and the client sees and sets a copy of each:
     RLIMIT_AS     is checked against the client's own mappings
     RLIMIT_FSIZE  is the kernel's soft limit, except while Valgrind writes
     RLIMIT_DATA   is kept by the core, which does not enforce it
   A program that the client executes gets the client's limits. */
#ifndef UNDEFGRIND_VGCORE_LIMITS_H
#define UNDEFGRIND_VGCORE_LIMITS_H

#include "pub_tool_basics.h"
#include "pub_tool_vki.h"

/* Call from pre_clo_init. */
void limits_init(void);

/* Takes the option by which a traced child inherits the limits. */
Bool limits_process_option(const HChar *option);

/* Call before the core handles an exec. */
void limits_pass_on(void);

/* Whether this module answers for the resource, in the place of the kernel or the core. */
Bool limits_are_emulated(UInt resource);

struct vki_rlimit limits_get(UInt resource);

/* Returns 0 or an errno value, as the kernel would. */
UWord limits_set(UInt resource, struct vki_rlimit wanted);

/* Whether the client's RLIMIT_AS lets it map `size` more bytes. */
Bool limits_allow_mapping(SizeT size);

/* The size of the largest file that the tool can write. */
ULong limits_largest_file(void);

/* These two surround each write to a file of Valgrind's. */
void limits_lift_file_size(void);
void limits_restore_file_size(void);

#endif
