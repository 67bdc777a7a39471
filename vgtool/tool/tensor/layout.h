/* Where a tensor's elements lie in memory. */
#ifndef UNDEFGRIND_TENSOR_LAYOUT_H
#define UNDEFGRIND_TENSOR_LAYOUT_H

#include "tensor/registry.h"

/* Fills in a tensor's data, start, size, block sizes, rank and axes, for which it must have room.
   Returns False if the spec has no element, is absurd or reaches outside the client's mappings. */
Bool layout_from_spec(Tensor *tensor, const TensorSpec *spec);

Bool layout_equal(const Tensor *a, const Tensor *b);

/* The steps that an axis takes through memory: its length, but for the last axis of a type quantised in groups. */
Long layout_blocks_on_axis(const Tensor *tensor, UInt axis);

ULong layout_element_count(const Tensor *tensor);

typedef void (*RunVisitor)(Addr start, SizeT size, void *context);

/* Visits the elements' bytes in row-major order of their indices, neighbours in memory as one run.
   Elements that are not whole bytes are visited all at once, with whatever lies between them. */
void layout_visit_in_order(const Tensor *tensor, RunVisitor visit, void *context);

/* The same in any order, which takes one visit for a dense tensor however it is transposed. */
void layout_visit(const Tensor *tensor, RunVisitor visit, void *context);

#endif
