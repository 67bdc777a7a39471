#include "path/question.h"

static uint64_t bits_below(const BitRuns *runs, uint64_t limit) {
    if (limit <= runs->start_bit)
        return 0;
    uint64_t span = limit - runs->start_bit;
    if (runs->stride_bits == 0)
        return MIN(span, runs->length_bits);
    uint64_t whole = span / runs->stride_bits;
    if (whole >= runs->count)
        return runs->count * runs->length_bits;
    return whole * runs->length_bits + MIN(span % runs->stride_bits, runs->length_bits);
}

BitCounts question_count_bits(const Question *question, uint64_t start_bit, uint64_t length_bits) {
    uint64_t start = MAX(start_bit, 8 * question->facts.seen_start);
    uint64_t end = MIN(start_bit + length_bits, 8 * question->facts.seen_end);
    if (start >= end)
        return (BitCounts){0, 0};
    uint64_t unwritten = 0;
    for (size_t i = 0; i < question->n_runs; i++)
        unwritten += bits_below(&question->unwritten[i], end) - bits_below(&question->unwritten[i], start);
    return (BitCounts){end - start - unwritten, unwritten};
}

bool question_number_at(const Question *question, int64_t byte, uint64_t size, uint64_t *number) {
    uint64_t offset = byte - question->facts.sample_start;
    if (size == 0 || size > sizeof *number || offset > question->facts.sample_size ||
        size > question->facts.sample_size - offset ||
        question_count_bits(question, 8 * byte, 8 * size).written != 8 * size)
        return false;
    *number = 0;
    memcpy(number, question->sample + offset, size);
    return true;
}
