/* Finds the bounds of an allocatable Fortran array. They are not in the debug information, but in the array's
   descriptor, and nothing leads from a block back to that. So this searches the client's memory for it. */
#ifndef UNDEFGRIND_NAMING_FORTRAN_H
#define UNDEFGRIND_NAMING_FORTRAN_H

#include "memory/object.h"
#include "naming/protocol.h"

/* False if no descriptor describes exactly this block, as when it has been deallocated. */
Bool fortran_find_bounds(const Object *block, ArrayBounds *bounds);

#endif
