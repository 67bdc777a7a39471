/* The functions of CUDA's runtime and driver that allocate, copy or set memory, and what their arguments mean. */
#ifndef UNDEFGRIND_FRAMEWORKS_CUDA_CALLS_H
#define UNDEFGRIND_FRAMEWORKS_CUDA_CALLS_H

#include "frameworks/cuda_memory.h"

typedef enum {
    CUDA_COPY,
    CUDA_COPY_BATCH,      /* of arrays of targets, sources and sizes; `height` is their length */
    CUDA_COPY_RUNTIME_3D, /* these four have their parameters in a struct, to which the first argument points */
    CUDA_COPY_RUNTIME_PEER_3D,
    CUDA_COPY_DRIVER_2D,
    CUDA_COPY_DRIVER_3D,
    CUDA_COPY_BATCH_3D,   /* the arguments are a count and an array of structs */
    CUDA_SET_3D,          /* cudaMemset3D, which takes its structs by value */
    CUDA_SET_NODE,        /* a graph's memset, whose parameters are in a struct at `to` */
    CUDA_ALLOCATE_PINNED, /* `width` times `height` bytes, whose address goes where the first argument points */
    CUDA_ALLOCATE_DEVICE,
    CUDA_FREE,
    CUDA_SHARE, /* the pinned block at `from` gets an address on the device */
} CudaAction;

/* Positions of arguments count from 1, and 0 means that there is none. */
typedef struct {
    const HChar *name;
    CudaAction action;
    UChar to, from, width, kind;
    UChar to_pitch, from_pitch, height;
    UChar element_bytes;            /* not a position: the unit of `width`, if that is not a byte */
    CudaPlace to_place, from_place; /* where `kind` does not say */
    Bool has_async;                 /* NAMEAsync starts with the same arguments */
} CudaFunction;

/* The function that a symbol is a version or variant of, or NULL. */
const CudaFunction *cuda_find_function(const HChar *symbol);

/* The argument at a position, or `otherwise`. */
UWord cuda_argument(const UWord *arguments, UChar position, UWord otherwise);

/* Describes a call's copy number `index`. Returns False past the last, or if its parameters cannot be read. */
Bool cuda_read_copy(CudaCopy *copy, const CudaFunction *function, const UWord *arguments, UWord index);

#endif
