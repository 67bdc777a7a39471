/* Remembers the tensors that lay in the heap blocks that were freed last, so that --check=bounds can name the element
   that is accessed too late. */
#ifndef UNDEFGRIND_MEMORY_ENDED_TENSORS_H
#define UNDEFGRIND_MEMORY_ENDED_TENSORS_H

#include "memory/object.h"

/* Call when a tensor's region is removed. */
void ended_tensors_add(const Object *tensor);

/* If a tensor held `a` in the freed block, narrows *block to it, and gives it the tensor's tag, which is borrowed. */
void ended_tensors_find(Addr a, Object *block);

#endif
