/* Finds the object that an access just outside every object was most likely meant for. */
#ifndef UNDEFGRIND_MEMORY_NEIGHBOUR_H
#define UNDEFGRIND_MEMORY_NEIGHBOUR_H

#include "memory/owner.h"

typedef struct {
    Object object; /* its tag is borrowed */
    Placement placement;
    Span gap; /* around the address, the bytes that are put down to this object. Empty for SIDE_INSIDE. */
} Neighbour;

/* For an address in the heap that no block holds. Returns False for any other, and where no block is near. */
Bool neighbour_in_heap(Addr a, Neighbour *neighbour);

/* For any address. One between heap blocks, or in a chunk's red zone, gives the nearest block or chunk. Any other gives
   its own owner, as object_at does. `base` is the pointer from which the program came to the address. */
void neighbour_or_owner(ThreadId tid, Addr a, Addr base, Neighbour *neighbour);

#endif
