/* The roots of a search: the places that the client can reach without a pointer from the heap. They are the integer
   registers of its threads, and its writable mappings, less the heap, devices and the dead parts of stacks.

   Popping a frame changes no shadow, so what is dead is known only from stack pointers. A thread's stack outlives it,
   since the C library keeps stacks for reuse, and so its last stack pointer is remembered. */
#ifndef UNDEFGRIND_LEAKS_ROOTS_H
#define UNDEFGRIND_LEAKS_ROOTS_H

#include "leaks/words.h"

void roots_scan(const PointerVisitor *visitor);

/* Call when a thread ends, and before a fork, whose child has the stacks of all threads but only one thread. */
void roots_note_stack(ThreadId tid);
void roots_note_all_stacks(void);

/* The range has been mapped anew or unmapped. */
void roots_forget_stacks(Addr a, SizeT size);

#endif
