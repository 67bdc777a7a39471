/* The tool's question, as the other layers see it: "what is this bit of this piece of memory?" The memory is a heap
   block, a stack frame or a region, and it may be gone by now. So the question carries all that is left of it. */
#ifndef UNDEFGRIND_DESCRIBE_QUESTION_H
#define UNDEFGRIND_DESCRIBE_QUESTION_H

#include "dwarf/module.h"

/* A word of the sample that points into a program or library, as a vtable pointer does. */
typedef struct SampleConstant {
    int64_t byte;
    Code target;
} SampleConstant;

typedef struct {
    PlaceFacts facts;
    Code first_word;
    const char *stated_type;
    const char *allocator; /* demangled */
    CallStack born, read;
    size_t n_runs;
    const BitRuns *unwritten;
    const uint8_t *sample; /* the bytes from facts.sample_start on */
    size_t n_constants;
    const struct SampleConstant *constants;
} Question;

/* Counts the bits of a range that were written, and that were not, at the first read. Others were not seen. */
typedef struct {
    uint64_t written, unwritten;
} BitCounts;

BitCounts question_count_bits(const Question *question, uint64_t start_bit, uint64_t length_bits);

/* The number of at most 8 bytes that lay there at the first read. False if it was not sampled, or not written. */
bool question_number_at(const Question *question, int64_t byte, uint64_t size, uint64_t *number);

#endif
