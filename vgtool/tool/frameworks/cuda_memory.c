#include "frameworks/cuda_memory.h"

#include "pub_tool_mallocfree.h"
#include "pub_tool_oset.h"

#include "finding/report.h"
#include "shadow/shadow.h"
#include "vgcore/client.h"

typedef struct {
    Addr start;
    SizeT size;
    Bool is_pinned;
} DeviceBlock;

static OSet *blocks;

static Word compare(const void *key, const void *element) {
    Addr a = *(const Addr *)key;
    const DeviceBlock *block = element;
    return a < block->start ? -1 : a - block->start >= block->size;
}

void cuda_memory_init(void) {
    blocks = VG_(OSetGen_Create)(offsetof(DeviceBlock, start), compare, VG_(malloc), "tensor.cuda", VG_(free));
}

/* Also for blocks that went without a call to free them, as at a reset of the device. */
static void forget_blocks(Addr start, SizeT size) {
    for (;;) {
        VG_(OSetGen_ResetIterAt)(blocks, &start);
        DeviceBlock *block = VG_(OSetGen_Next)(blocks);
        if (block == NULL || block->start >= start + size)
            return;
        VG_(OSetGen_FreeNode)(blocks, VG_(OSetGen_Remove)(blocks, &block->start));
    }
}

void cuda_add_block(ThreadId tid, Addr start, SizeT size, const Trace *born) {
    Bool is_pinned = born != NULL;
    if (size == 0 || start + size < start || (is_pinned && !client_is_mapped(start, size)))
        return;
    forget_blocks(start, size);
    DeviceBlock *block = VG_(OSetGen_AllocNode)(blocks, sizeof *block);
    *block = (DeviceBlock){start, size, is_pinned};
    VG_(OSetGen_Insert)(blocks, block);
    if (is_pinned) {
        region_add(tid, &(Object){.kind = OBJECT_POOL, .start = start, .size = size, .born = born});
        shadow_mark_fresh(start, size);
    }
}

static const DeviceBlock *find_pinned(Addr a) {
    const DeviceBlock *block = VG_(OSetGen_Lookup)(blocks, &a);
    return block != NULL && block->is_pinned && client_is_mapped(block->start, block->size) ? block : NULL;
}

void cuda_share_block(Addr a) {
    const DeviceBlock *block = find_pinned(a);
    if (block != NULL)
        shadow_mark_defined(block->start, block->size);
}

/* The driver may use the memory again for what a device writes. */
void cuda_remove_block(Addr start) {
    const DeviceBlock *block = find_pinned(start);
    if (block != NULL && block->start != start)
        return;
    if (block != NULL)
        region_remove(start, block->size);
    cuda_share_block(start);
    forget_blocks(start, 1);
}

/* The driver keeps a device's addresses out of the host's way with a mapping that cannot be read. */
static Bool is_on_host(const CudaSide *side) {
    if (side->place != CUDA_BY_ADDRESS)
        return side->place == CUDA_HOST;
    const DeviceBlock *block = VG_(OSetGen_Lookup)(blocks, &side->start);
    return block != NULL ? block->is_pinned : client_readable_end(side->start) != 0;
}

/* Whether rows and slices do not overlap, as CUDA demands, and all lie in the client's mappings. */
static Bool is_in_memory(const CudaCopy *copy, const CudaSide *side) {
    SizeT slice, whole;
    if (copy->width == 0 || copy->height == 0 || copy->depth == 0 || client_readable_end(side->start) == 0)
        return False;
    return (copy->height == 1 || side->row_pitch >= copy->width) &&
           !__builtin_mul_overflow(copy->height - 1, side->row_pitch, &slice) &&
           !__builtin_add_overflow(slice, copy->width, &slice) && (copy->depth == 1 || side->slice_pitch >= slice) &&
           !__builtin_mul_overflow(copy->depth - 1, side->slice_pitch, &whole) &&
           !__builtin_add_overflow(whole, slice, &whole) && client_is_mapped(side->start, whole);
}

static Addr row_start(const CudaCopy *copy, const CudaSide *side, SizeT row) {
    return side->start + row / copy->height * side->slice_pitch + row % copy->height * side->row_pitch;
}

void cuda_before_copy(ThreadId tid, const CudaCopy *copy, const HChar *function) {
    if (!is_on_host(&copy->from) || is_on_host(&copy->to) || !is_in_memory(copy, &copy->from))
        return;
    SizeT rows_at_once = copy->from.row_pitch == copy->width ? copy->height : 1;
    for (SizeT row = 0; row < copy->height * copy->depth; row += rows_at_once)
        report_memory_use(tid, FINDING_DEVICE_COPY, row_start(copy, &copy->from, row), rows_at_once * copy->width,
                          function);
}

/* Managed memory is a device's that the host can read, so it is defined too. */
void cuda_after_copy(ThreadId tid, const CudaCopy *copy) {
    if (!is_in_memory(copy, &copy->to))
        return;
    Bool within_host = is_on_host(&copy->from) && is_on_host(&copy->to) && is_in_memory(copy, &copy->from);
    for (SizeT row = 0; row < copy->height * copy->depth; row++) {
        if (within_host)
            flow_copy(tid, row_start(copy, &copy->to, row), row_start(copy, &copy->from, row), copy->width);
        else
            shadow_mark_defined(row_start(copy, &copy->to, row), copy->width);
    }
}
