/* Finds how the size of an allocation was computed. `n * sizeof(T)` means an array, and `sizeof(T) + n` a header with
   a payload. */
#ifndef UNDEFGRIND_DESCRIBE_SIZE_FORM_H
#define UNDEFGRIND_DESCRIBE_SIZE_FORM_H

#include "path/question.h"

/* multiple * n + addend, for some unknown n. A constant has multiple 0. */
typedef struct {
    uint64_t multiple, addend;
} SizeForm;

/* Of the block that a question is about; {1, 0} if nothing is known. */
SizeForm size_form(const Question *question);

#endif
