/* The parts of sentences that say what and where something is. Each adds to `out`. */
#ifndef UNDEFGRIND_OUTPUT_PHRASES_H
#define UNDEFGRIND_OUTPUT_PHRASES_H

#include "finding/finding.h"

/* tensor "bias" (PyTorch, float32, shape [4, 8]) */
void phrase_tensor(Buffer *out, const Tensor *tensor);

/* "bytes 32..39", "bit 3 of byte 4" */
void phrase_bits(Buffer *out, ULong start_bit, ULong length_bits);

/* "a 48-byte Runner", "the 16-byte stack variable key (TileKey)" */
void phrase_object(Buffer *out, const Finding *finding);

/* What was never written, to begin a sentence with: "Stats::count (long)", "Element [3, 0] of tensor..." */
void phrase_subject(Buffer *out, const Finding *finding);

/* "bytes 8..11, 4 times, every 16 bytes; byte 70", or "elements 80..127" */
void phrase_runs(Buffer *out, const Finding *finding);

#endif
