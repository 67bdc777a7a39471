#include "vgcore/allocator.h"

#include "pub_tool_replacemalloc.h"
#include "pub_tool_tooliface.h"

#include "vgcore/version.h"

static ClientAllocator tool;

static void free_aligned(ThreadId tid, void *block, SizeT alignment) {
    (void)alignment;
    tool.free(tid, block);
}

#ifdef HAVE_ORIG_ALIGN
static void *new_aligned(ThreadId tid, SizeT size, SizeT alignment, SizeT asked_alignment) {
    (void)asked_alignment;
    return tool.malloc_aligned(tid, size, alignment);
}

static void *memalign(ThreadId tid, SizeT alignment, SizeT asked_alignment, SizeT size) {
    return new_aligned(tid, size, alignment, asked_alignment);
}
#else
static void *new_aligned(ThreadId tid, SizeT size, SizeT alignment) {
    return tool.malloc_aligned(tid, size, alignment);
}

static void *memalign(ThreadId tid, SizeT alignment, SizeT size) {
    return new_aligned(tid, size, alignment);
}
#endif

void allocator_replace(ClientAllocator allocator) {
    tool = allocator;
    VG_(needs_malloc_replacement)
    (tool.malloc, tool.malloc, new_aligned, tool.malloc, new_aligned, memalign, tool.calloc, tool.free, tool.free,
     free_aligned, tool.free, free_aligned, tool.realloc, tool.usable_size, tool.red_zone_bytes);
}

Bool allocator_realloc_to_zero_frees(void) {
#ifdef HAVE_REALLOC_ZERO_OPTION
    return VG_(clo_realloc_zero_bytes_frees);
#else
    return False;
#endif
}
