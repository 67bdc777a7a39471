#include "vgcore/allocator.h"

#include "pub_tool_replacemalloc.h"
#include "pub_tool_tooliface.h"

#include "vgcore/version.h"

static ClientAllocator tool;

static void delete_aligned(ThreadId tid, void *block, SizeT alignment) {
    (void)alignment;
    tool.new.release(tid, block);
}

static void delete_array_aligned(ThreadId tid, void *block, SizeT alignment) {
    (void)alignment;
    tool.new_array.release(tid, block);
}

/* Newer cores also pass the alignment as the client asked for it, before they rounded it. */
#ifdef HAVE_ORIG_ALIGN
#define ALIGNMENT_PARAMETERS SizeT alignment, SizeT asked_alignment __attribute__((unused))
#else
#define ALIGNMENT_PARAMETERS SizeT alignment
#endif

static void *new_aligned(ThreadId tid, SizeT size, ALIGNMENT_PARAMETERS) {
    return tool.new.allocate_aligned(tid, size, alignment);
}

static void *new_array_aligned(ThreadId tid, SizeT size, ALIGNMENT_PARAMETERS) {
    return tool.new_array.allocate_aligned(tid, size, alignment);
}

static void *memalign(ThreadId tid, ALIGNMENT_PARAMETERS, SizeT size) {
    return tool.malloc.allocate_aligned(tid, size, alignment);
}

void allocator_replace(ClientAllocator allocator) {
    tool = allocator;
    VG_(needs_malloc_replacement)
    (tool.malloc.allocate, tool.new.allocate, new_aligned, tool.new_array.allocate, new_array_aligned, memalign,
     tool.calloc, tool.malloc.release, tool.new.release, delete_aligned, tool.new_array.release, delete_array_aligned,
     tool.realloc, tool.usable_size, tool.red_zone_bytes);
}

Bool allocator_realloc_to_zero_frees(void) {
#ifdef HAVE_REALLOC_ZERO_OPTION
    return VG_(clo_realloc_zero_bytes_frees);
#else
    return False;
#endif
}
