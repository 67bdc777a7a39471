/* What CUDA's allocations and copies mean for the host's memory. A device's memory is not tracked. */
#ifndef UNDEFGRIND_FRAMEWORKS_CUDA_MEMORY_H
#define UNDEFGRIND_FRAMEWORKS_CUDA_MEMORY_H

#include "trace/trace.h"

typedef enum { CUDA_BY_ADDRESS, CUDA_HOST, CUDA_DEVICE } CudaPlace;

typedef struct {
    CudaPlace place;
    Addr start; /* 0 for an array or a symbol */
    SizeT row_pitch, slice_pitch;
} CudaSide;

typedef struct {
    CudaSide to, from;
    SizeT width, height, depth; /* the width is in bytes */
} CudaCopy;

void cuda_memory_init(void);

/* `born` is NULL for device memory. Pinned memory becomes undefined. */
void cuda_add_block(ThreadId tid, Addr start, SizeT size, const Trace *born);
void cuda_remove_block(Addr start);

/* The device may write the pinned block that holds `a` at any time from now on. */
void cuda_share_block(Addr a);

/* Reports undefined bytes that are about to leave the host. */
void cuda_before_copy(ThreadId tid, const CudaCopy *copy, const HChar *function);

/* Only for a copy that has succeeded. */
void cuda_after_copy(ThreadId tid, const CudaCopy *copy);

#endif
