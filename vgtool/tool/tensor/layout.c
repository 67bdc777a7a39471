#include "tensor/layout.h"

#include "vgcore/client.h"

/* No product or sum of sizes may pass this, so none overflows. */
#define MAX_BITS (1LL << 50)

static Bool multiply(Long a, Long b, Long *product) {
    return !__builtin_mul_overflow(a, b, product) && *product <= MAX_BITS && *product >= -MAX_BITS;
}

Long layout_blocks_on_axis(const Tensor *tensor, UInt axis) {
    Long length = tensor->axes[axis].length;
    return axis + 1 == tensor->rank ? (length + tensor->block_length - 1) / tensor->block_length : length;
}

ULong layout_element_count(const Tensor *tensor) {
    ULong count = 1;
    for (UInt axis = 0; axis < tensor->rank; axis++)
        count *= (ULong)tensor->axes[axis].length;
    return count;
}

Bool layout_from_spec(Tensor *tensor, const TensorSpec *spec) {
    if (spec->rank > TENSOR_MAX_RANK || spec->element_bits == 0 || spec->data == 0)
        return False;
    tensor->data = spec->data;
    tensor->rank = spec->rank;
    tensor->block_bits = spec->element_bits;
    tensor->block_length = spec->block_length == 0 || spec->rank == 0 ? 1 : spec->block_length;

    Long elements = 1, dense_bits = spec->element_bits, bits_before = 0, bits_after = spec->element_bits;
    for (UInt i = spec->rank; i-- > 0;) {
        TensorAxis *axis = &tensor->axes[i];
        axis->length = spec->shape[i];
        axis->stride_bits = dense_bits;
        if (axis->length <= 0 || !multiply(elements, axis->length, &elements))
            return False;
        Long blocks = layout_blocks_on_axis(tensor, i), reach;
        /* Frameworks leave any stride on an axis that takes no step. */
        if (spec->strides != NULL && blocks > 1 && !multiply(spec->strides[i], 8, &axis->stride_bits))
            return False;
        if (!multiply(dense_bits, blocks, &dense_bits) || !multiply(axis->stride_bits, blocks - 1, &reach))
            return False;
        if (reach < 0)
            bits_before -= reach;
        else
            bits_after += reach;
    }
    tensor->start = spec->data - (SizeT)bits_before / 8;
    tensor->size = (SizeT)(bits_before + bits_after + 7) / 8;
    return tensor->start <= spec->data && client_is_mapped(tensor->start, tensor->size);
}

Bool layout_equal(const Tensor *a, const Tensor *b) {
    if (a->data != b->data || a->rank != b->rank || a->block_bits != b->block_bits ||
        a->block_length != b->block_length)
        return False;
    for (UInt i = 0; i < a->rank; i++)
        if (a->axes[i].length != b->axes[i].length || a->axes[i].stride_bits != b->axes[i].stride_bits)
            return False;
    return True;
}

static void visit_runs(const Tensor *tensor, Bool skip_repeats, RunVisitor visit, void *context) {
    Long run_bits = tensor->block_bits;
    UInt outer = tensor->rank;
    while (outer > 0 && tensor->axes[outer - 1].stride_bits == run_bits)
        run_bits *= layout_blocks_on_axis(tensor, --outer);
    if (run_bits % 8 != 0) {
        visit(tensor->start, tensor->size, context);
        return;
    }

    Long index[TENSOR_MAX_RANK] = {0};
    Addr a = tensor->data;
    for (;;) {
        visit(a, (SizeT)run_bits / 8, context);
        UInt axis = outer;
        for (; axis > 0; axis--) {
            Long stride = tensor->axes[axis - 1].stride_bits / 8;
            if (index[axis - 1] + 1 < layout_blocks_on_axis(tensor, axis - 1) && !(skip_repeats && stride == 0)) {
                index[axis - 1]++;
                a += (Addr)stride;
                break;
            }
            a -= (Addr)(stride * index[axis - 1]);
            index[axis - 1] = 0;
        }
        if (axis == 0)
            return;
    }
}

void layout_visit_in_order(const Tensor *tensor, RunVisitor visit, void *context) {
    visit_runs(tensor, False, visit, context);
}

/* Whether the axes, taken from the smallest stride up, each continue where the one before ends. */
static Bool fills_its_region(const Tensor *tensor) {
    Long filled_bits = tensor->block_bits;
    for (UInt round = 0; round < tensor->rank; round++)
        for (UInt i = 0; i < tensor->rank; i++) {
            Long stride = tensor->axes[i].stride_bits;
            if (stride == filled_bits || -stride == filled_bits)
                filled_bits *= layout_blocks_on_axis(tensor, i);
        }
    return (SizeT)(filled_bits + 7) / 8 == tensor->size;
}

void layout_visit(const Tensor *tensor, RunVisitor visit, void *context) {
    if (fills_its_region(tensor))
        visit(tensor->start, tensor->size, context);
    else
        visit_runs(tensor, True, visit, context);
}
