/* How an adapter in the tool makes tensors. A wrapper in the preload uses undefgrind.h, which ends up here.
   No function trusts its arguments' values, so they may come straight from the client's memory. */
#ifndef UNDEFGRIND_TENSOR_REGISTRY_H
#define UNDEFGRIND_TENSOR_REGISTRY_H

#include "tensor/tensor.h"

/* Strings and arrays are in the tool's memory, and are copied. */
typedef struct {
    const HChar *framework, *dtype, *name; /* each may be NULL */
    Addr data;                             /* element [0, 0...] */
    UInt element_bits;                     /* with block_length, the bits of a whole block */
    UInt block_length;                     /* for types quantised in groups along the last axis; else 0 */
    UInt rank;
    const Long *shape;   /* outermost first, in elements */
    const Long *strides; /* in bytes; NULL for a dense row-major tensor */
    const Trace *born;   /* NULL for the thread's stack now */
    GraphValue in_graph;
} TensorSpec;

typedef enum {
    TENSOR_KEEP,       /* definedness stays as it is */
    TENSOR_FRESH,      /* the elements become undefined: new or recycled memory */
    TENSOR_TAKEN_OVER, /* definedness stays, and undefined data gets a copy into this tensor in its history */
} TensorContents;

/* Makes a record with one reference, the caller's (tag_release(&tensor->tag)), and lays it on no memory yet.
   Returns NULL if the spec has no element, is absurd or reaches outside the client's mappings. */
Tensor *tensor_create(ThreadId tid, const TensorSpec *spec);

/* Makes the tensor the owner of its memory, as a new region. A memory plan may do so each time the tensor's turn comes.
   The region ends by itself when it is covered, or when the heap block or mapping under it goes. */
void tensor_place(ThreadId tid, Tensor *tensor, TensorContents contents);

/* Both of the above. The result is borrowed from the region, and may be NULL. */
Tensor *tensor_register(ThreadId tid, const TensorSpec *spec, TensorContents contents);

/* The tensor whose region covers `a`, borrowed; or NULL. */
Tensor *tensor_at(Addr a);

/* From now on, reports look for the tensor in the client's models. */
void tensor_set_model_reader(Tensor *tensor, const ModelReader *models);

/* Also changes what later reports say of data that was read before. NULL or "" takes the name away. */
void tensor_rename(Tensor *tensor, const HChar *name);

/* Ends the region of the tensor that covers `a`, if there is one. Definedness does not change. */
Bool tensor_release(Addr a);

#endif
