/* From bits of a tensor's region to its elements: one index, or a summary of many as slices. */
#include "tensor/layout.h"

#include "pub_tool_libcbase.h"
#include "pub_tool_libcprint.h"

enum {
    WORKING_BOXES = UNWRITTEN_MAX_BOXES + 24,
    MAX_RUNS = 1 << 22, /* past this the count is a lower bound, so that no report takes long */
};

/* The axes that move through memory, from the longest stride to the shortest, each turned to run upward. Blocks are
   numbered in this order. */
typedef struct {
    const Tensor *tensor;
    UInt rank;
    struct {
        UInt axis;
        Long blocks, stride_bits;
    } step[TENSOR_MAX_RANK];
} MemoryOrder;

/* A slice of blocks for each step of a MemoryOrder. A slice's stop is its last index plus 1. */
typedef struct {
    Slice slice[TENSOR_MAX_RANK];
} Box;

typedef struct {
    const MemoryOrder *order;
    UInt count;
    Bool overflowed;
    Box box[WORKING_BOXES];
} Boxes;

static Long min(Long a, Long b) {
    return a < b ? a : b;
}

static void find_memory_order(const Tensor *tensor, MemoryOrder *order) {
    order->tensor = tensor;
    order->rank = 0;
    for (UInt axis = 0; axis < tensor->rank; axis++) {
        Long stride = tensor->axes[axis].stride_bits, blocks = layout_blocks_on_axis(tensor, axis);
        if (stride == 0 || blocks == 1)
            continue;
        stride = stride < 0 ? -stride : stride;
        UInt i = order->rank++;
        for (; i > 0 && order->step[i - 1].stride_bits < stride; i--)
            order->step[i] = order->step[i - 1];
        order->step[i].axis = axis;
        order->step[i].blocks = blocks;
        order->step[i].stride_bits = stride;
    }
}

/* False for a layout such as a sliding window's, whose axes reach into each other. */
static Bool is_nested(const MemoryOrder *order) {
    Long inner_bits = order->tensor->block_bits;
    for (UInt i = order->rank; i-- > 0;) {
        if (order->step[i].stride_bits < inner_bits)
            return False;
        inner_bits += order->step[i].stride_bits * (order->step[i].blocks - 1);
    }
    return True;
}

/* Finds the last block that starts at or before `bit`, and returns the distance between the two. */
static Long locate(const MemoryOrder *order, Long bit, Long position[TENSOR_MAX_RANK]) {
    for (UInt i = 0; i < order->rank; i++) {
        position[i] = min(bit / order->step[i].stride_bits, order->step[i].blocks - 1);
        bit -= position[i] * order->step[i].stride_bits;
    }
    return bit;
}

static Long blocks_starting_before(const MemoryOrder *order, Long bit) {
    if (bit <= 0)
        return 0;
    Long position[TENSOR_MAX_RANK], number = 0;
    locate(order, bit - 1, position);
    for (UInt i = 0; i < order->rank; i++)
        number = number * order->step[i].blocks + position[i];
    return number + 1;
}

/* Turns a slice of one step's blocks into a slice of its axis's elements. */
static Slice slice_of_elements(const MemoryOrder *order, UInt step, Slice slice) {
    const Tensor *tensor = order->tensor;
    UInt axis = order->step[step].axis;
    Long blocks = order->step[step].blocks;
    if (tensor->axes[axis].stride_bits < 0)
        slice = (Slice){blocks - slice.stop, blocks - slice.start, slice.step};
    if (axis + 1 == tensor->rank) {
        slice.start *= tensor->block_length;
        slice.stop = min(slice.stop * tensor->block_length, tensor->axes[axis].length);
    }
    return slice;
}

Bool tensor_index_of_bit(const Tensor *tensor, ULong bit_offset, Long index[TENSOR_MAX_RANK]) {
    MemoryOrder order;
    Long position[TENSOR_MAX_RANK];
    find_memory_order(tensor, &order);
    if (bit_offset >= 8ULL * tensor->size || locate(&order, (Long)bit_offset, position) >= tensor->block_bits)
        return False;
    VG_(memset)(index, 0, tensor->rank * sizeof *index);
    for (UInt i = 0; i < order.rank; i++)
        index[order.step[i].axis] = slice_of_elements(&order, i, (Slice){position[i], position[i] + 1, 1}).start;
    return True;
}

static Bool is_single(Slice slice) {
    return slice.stop == slice.start + 1;
}

/* Extends `first` by `second` if they make one progression. */
static Bool join_slices(Slice *first, Slice second, Bool may_skip) {
    Long gap = second.start - (first->stop - 1);
    if (gap <= 0 || (gap > 1 && !may_skip) || (!is_single(*first) && first->step != gap) ||
        (!is_single(second) && second.step != gap))
        return False;
    *first = (Slice){first->start, second.stop, gap};
    return True;
}

/* Extends `first` by `second` if they differ on one step only, and join there. */
static Bool join_boxes(const MemoryOrder *order, Box *first, const Box *second) {
    UInt differing = order->rank;
    for (UInt i = 0; i < order->rank; i++) {
        const Slice *a = &first->slice[i], *b = &second->slice[i];
        if (a->start == b->start && a->stop == b->stop && a->step == b->step)
            continue;
        if (differing != order->rank)
            return False;
        differing = i;
    }
    if (differing == order->rank)
        return False;
    Bool grouped = order->tensor->block_length > 1 && order->step[differing].axis + 1 == order->tensor->rank;
    return join_slices(&first->slice[differing], second->slice[differing], !grouped);
}

static void add_box(Boxes *boxes, const Box *box) {
    if (boxes->count == WORKING_BOXES) {
        boxes->overflowed = True;
        return;
    }
    UInt added = boxes->count++;
    boxes->box[added] = *box;
    for (UInt i = added; i-- > 0;) {
        if (!join_boxes(boxes->order, &boxes->box[i], &boxes->box[added]))
            continue;
        boxes->count--;
        VG_(memmove)(&boxes->box[added], &boxes->box[added + 1], (boxes->count - added) * sizeof(Box));
        added = i;
    }
}

/* Cuts the blocks numbered [first, end) into the largest boxes. */
static void add_blocks(Boxes *boxes, Long first, Long end) {
    const MemoryOrder *order = boxes->order;
    while (first < end && !boxes->overflowed) {
        Box box = {0};
        Long rest = first, taken = 1;
        Bool inner_are_whole = True;
        for (UInt i = order->rank; i-- > 0;) {
            Long blocks = order->step[i].blocks, start = rest % blocks;
            Long length = inner_are_whole ? min(blocks - start, (end - first) / taken) : 1;
            box.slice[i] = (Slice){start, start + length, 1};
            inner_are_whole = length == blocks;
            taken *= length;
            rest /= blocks;
        }
        add_box(boxes, &box);
        first += taken;
    }
}

/* Returns how many blocks have an undefined bit. */
static ULong collect(const Snapshot *snapshot, Boxes *boxes, Bool *partial) {
    const MemoryOrder *order = boxes->order;
    ULong count = 0, runs_seen = 0;
    Long first = 0, end = 0; /* the neighbouring blocks that are not in a box yet */
    for (UInt i = 0; i < snapshot->n_runs; i++) {
        const UnwrittenRuns *runs = &snapshot->runs[i];
        for (ULong n = 0; n < runs->count && runs_seen++ < MAX_RUNS; n++) {
            Long bit = (Long)(runs->start_bit + n * runs->stride_bits);
            Long run_first = blocks_starting_before(order, bit - order->tensor->block_bits + 1);
            if (run_first > end) {
                add_blocks(boxes, first, end);
                count += (ULong)(end - first);
                first = run_first;
            }
            end = blocks_starting_before(order, bit + (Long)runs->length_bits);
        }
    }
    add_blocks(boxes, first, end);
    *partial |= runs_seen > MAX_RUNS;
    return count + (ULong)(end - first);
}

static UInt print_slice(HChar *text, Slice slice, Long length) {
    if (is_single(slice) && length > 1)
        return VG_(sprintf)(text, "%lld", slice.start);
    UInt used = slice.start > 0 ? VG_(sprintf)(text, "%lld:", slice.start) : VG_(sprintf)(text, ":");
    if (slice.stop - 1 + slice.step < length)
        used += VG_(sprintf)(text + used, "%lld", slice.stop);
    if (slice.step > 1)
        used += VG_(sprintf)(text + used, ":%lld", slice.step);
    return used;
}

void tensor_print_box(const Tensor *tensor, const Slice box[TENSOR_MAX_RANK], HChar text[BOX_TEXT_BYTES]) {
    text += VG_(sprintf)(text, "[%s", tensor->rank == 0 ? "()" : "");
    for (UInt axis = 0; axis < tensor->rank; axis++) {
        text += VG_(sprintf)(text, "%s", axis > 0 ? ", " : "");
        text += print_slice(text, box[axis], tensor->axes[axis].length);
    }
    VG_(strcpy)(text, "]");
}

/* Leaves out the boxes for which the text has no room. */
static void print_boxes(const Tensor *tensor, Unwritten *unwritten) {
    static const HChar ellipsis[] = ", ...";
    UInt used = 0;
    for (UInt box = 0; box < unwritten->n_boxes; box++) {
        HChar text[BOX_TEXT_BYTES];
        tensor_print_box(tensor, unwritten->boxes[box], text);
        if (used + sizeof ", " + VG_(strlen)(text) + sizeof ellipsis > UNWRITTEN_TEXT_BYTES) {
            unwritten->n_boxes = box;
            unwritten->more = True;
            break;
        }
        used += VG_(sprintf)(unwritten->text + used, "%s%s", box > 0 ? ", " : "", text);
    }
    if (unwritten->more && used > 0)
        VG_(strcpy)(unwritten->text + used, ellipsis);
}

void tensor_unwritten(const Tensor *tensor, const Snapshot *snapshot, Unwritten *unwritten) {
    static Boxes boxes;
    static MemoryOrder order;
    VG_(memset)(unwritten, 0, sizeof *unwritten);
    unwritten->elements = layout_element_count(tensor);
    find_memory_order(tensor, &order);
    unwritten->partial = snapshot->start > 0 || snapshot->end < tensor->size || !is_nested(&order);
    if (!is_nested(&order))
        return;

    boxes = (Boxes){.order = &order};
    ULong blocks = 1;
    for (UInt i = 0; i < order.rank; i++)
        blocks *= (ULong)order.step[i].blocks;
    unwritten->count = collect(snapshot, &boxes, &unwritten->partial) * (unwritten->elements / blocks);
    unwritten->more = boxes.overflowed || boxes.count > UNWRITTEN_MAX_BOXES;
    unwritten->n_boxes = (UInt)min(boxes.count, UNWRITTEN_MAX_BOXES);
    for (UInt box = 0; box < unwritten->n_boxes; box++) {
        for (UInt axis = 0; axis < tensor->rank; axis++)
            unwritten->boxes[box][axis] = (Slice){0, tensor->axes[axis].length, 1};
        for (UInt i = 0; i < order.rank; i++)
            unwritten->boxes[box][order.step[i].axis] = slice_of_elements(&order, i, boxes.box[box].slice[i]);
    }
    print_boxes(tensor, unwritten);
}
