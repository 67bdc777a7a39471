/* Describes the access that first read the question's bit: its instruction, its width and where it may have started. */
#ifndef UNDEFGRIND_DESCRIBE_ACCESS_H
#define UNDEFGRIND_DESCRIBE_ACCESS_H

#include "code/function.h"
#include "path/question.h"

typedef struct {
    Function *function;                /* NULL if the read was in a run-time library, or has no debug information */
    const AsmInstruction *instruction; /* NULL unless `memory` is known */
    const AsmOperand *memory;
    int64_t width; /* in bytes; 0 for a library function such as memcpy or write */

    /* The bytes of the question's memory at which it may have started. The tool knows the very byte only for the first
       read from each stack. */
    int64_t earliest, latest;
} MemoryAccess;

MemoryAccess access_of(const Question *question);

/* Whether it loads one number or pointer that is wider than a byte. Code that works on bytes rarely does. */
bool access_is_of_wide_scalar(const MemoryAccess *access);

/* The instruction of the user's code that a frame of a stack is at, or NULL. */
const AsmInstruction *instruction_in_frame(CallStack stack, size_t frame, Function **function);

#endif
