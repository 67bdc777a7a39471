/* Recognises a block that is a Python object. The interpreter's C code takes it for bytes, but the object itself says
   what its class is. */
#ifndef UNDEFGRIND_LEAKS_PYTHON_OBJECT_H
#define UNDEFGRIND_LEAKS_PYTHON_OBJECT_H

#include "leaks/inventory.h"

/* "numpy.ndarray", which lives for the whole run; or NULL if the block is no Python object. */
const HChar *python_object_class(const LiveBlock *block);

/* The tensor to whose start the object points, as an array does to its data; or NULL. */
const Tensor *python_object_tensor(const LiveBlock *block);

#endif
