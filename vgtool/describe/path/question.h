/* The tool's question, as the other layers see it: "what is this bit of this piece of memory?" The memory is a heap
   block, a stack frame or a region, and it may be gone by now. So the question carries all that is left of it. */
#ifndef UNDEFGRIND_DESCRIBE_QUESTION_H
#define UNDEFGRIND_DESCRIBE_QUESTION_H

#include "dwarf/module.h"

typedef struct {
    PlaceFacts facts;
    Code first_word;
    const char *stated_type;
    const char *allocator; /* demangled */
    CallStack born, read;
    size_t n_runs;
    const BitRuns *unwritten;
} Question;

/* Counts the bits of a range that were written, and that were not, at the first read. Others were not seen. */
typedef struct {
    uint64_t written, unwritten;
} BitCounts;

BitCounts question_count_bits(const Question *question, uint64_t start_bit, uint64_t length_bits);

#endif
