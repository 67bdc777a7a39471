/* Names a tensor after the Python statement that created it. */
#ifndef UNDEFGRIND_TENSOR_PYTHON_ASSIGNMENT_H
#define UNDEFGRIND_TENSOR_PYTHON_ASSIGNMENT_H

#include "trace/trace.h"

/* The interned target, such as "bias" or "self.weight", that receives the value being computed; or NULL.
   Clears *certain where the target may instead hold something that is made from the value. */
const HChar *python_assignment_target(const PythonStack *stack, Bool *certain);

#endif
