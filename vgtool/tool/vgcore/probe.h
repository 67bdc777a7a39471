/* Touches memory that may fault, and survives if it does.

   The core's table of mappings cannot tell whether an access will work: a file's mapping faults past the file's end,
   and madvise can put guard pages into any mapping. The core's own catching of faults is not allowed while generated
   code runs, which is when the tool reads most. So each access here is listed in a table with the address at which to
   go on, and the handler of faults (probe.c) looks there first. An access that does not fault costs nothing extra. */
#ifndef UNDEFGRIND_VGCORE_PROBE_H
#define UNDEFGRIND_VGCORE_PROBE_H

#include "pub_tool_basics.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_vki.h"

#include "probe_access.h"

/* If the first instruction of `code` faults, the rest is skipped. */
#define PROBE_ASM(code) "1: " code "\n2:\n.pushsection probes, \"a\"\n.balign 8\n.quad 1b, 2b\n.popsection"

/* The word at `a`, or 0 if it cannot be read. */
static inline UWord probe_word(Addr a) {
    UWord word = 0;
    __asm__ volatile(PROBE_ASM(PROBE_LOAD_WORD) : "+r"(word) : "m"(*(const UWord *)a));
    return word;
}

/* Whether every page of the range can be read. */
static inline Bool probe_read(Addr a, SizeT size) {
    for (Addr end = a + size; a < end; a = VG_PGROUNDDN(a) + VKI_PAGE_SIZE) {
        UInt worked = 0;
        __asm__ volatile(PROBE_ASM(PROBE_READ_BYTE) : "+r"(worked) : "m"(*(const UChar *)a) : "cc");
        if (!worked)
            return False;
    }
    return True;
}

/* Whether every page of the range can be written. Changes no byte. */
Bool probe_write(Addr a, SizeT size);

/* Runs `read`, which cannot use the functions above, such as one of the core's. If it faults, it is abandoned, and the
   result is False. */
Bool probe_call(Bool (*read)(void *argument), void *argument);

/* A word to put back if the core deals with a fault by itself, as by growing the stack. `word` may be NULL. */
typedef struct {
    UWord *word;
    UWord value;
} FaultUndo;

/* Runs at each fault that is not a probe's, before the core's handler does. */
typedef FaultUndo (*FaultPreparer)(const struct vki_ucontext *context);
void probe_set_fault_preparer(FaultPreparer preparer);

#endif
