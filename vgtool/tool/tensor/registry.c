#include "tensor/registry.h"

#include "pub_tool_libcbase.h"
#include "pub_tool_mallocfree.h"

#include "base/intern.h"
#include "origin/flow.h"
#include "shadow/shadow.h"
#include "tensor/layout.h"

static void destroy(Tag *tag) {
    Tensor *tensor = (Tensor *)tag;
    if (tensor->given_name != NULL)
        VG_(free)(tensor->given_name);
    VG_(free)(tensor);
}

Tensor *tensor_create(ThreadId tid, const TensorSpec *spec) {
    if (spec->rank > TENSOR_MAX_RANK)
        return NULL;
    Tensor *tensor = VG_(calloc)("tensor", 1, sizeof(Tensor) + spec->rank * sizeof(TensorAxis));
    if (!layout_from_spec(tensor, spec)) {
        VG_(free)(tensor);
        return NULL;
    }
    tensor->tag = (Tag){.references = 1, .destroy = destroy};
    tensor->framework = intern_string(spec->framework);
    tensor->dtype = intern_string(spec->dtype);
    tensor->born = spec->born != NULL ? spec->born : trace_of_thread(tid);
    tensor->in_graph = spec->in_graph;
    tensor->in_graph.operation = intern_string(spec->in_graph.operation);
    tensor_rename(tensor, spec->name);
    return tensor;
}

static void mark_fresh(Addr start, SizeT size, void *context) {
    (void)context;
    shadow_mark_fresh(start, size);
}

void tensor_place(ThreadId tid, Tensor *tensor, TensorContents contents) {
    if (contents == TENSOR_TAKEN_OVER)
        flow_hand_over(tid, tensor->start, tensor->size, &tensor->tag);
    Object region = {
        .kind = OBJECT_TENSOR, .start = tensor->start, .size = tensor->size, .born = tensor->born, .tag = &tensor->tag};
    region_add(tid, &region);
    if (contents == TENSOR_FRESH)
        layout_visit(tensor, mark_fresh, NULL);
}

Tensor *tensor_register(ThreadId tid, const TensorSpec *spec, TensorContents contents) {
    Tensor *tensor = tensor_create(tid, spec);
    if (tensor == NULL)
        return NULL;
    tensor_place(tid, tensor, contents);
    Bool placed = tensor->tag.references > 1;
    tag_release(&tensor->tag);
    return placed ? tensor : NULL;
}

Tensor *tensor_at(Addr a) {
    const Object *region = region_at(a);
    return region != NULL && region->kind == OBJECT_TENSOR ? (Tensor *)region->tag : NULL;
}

void tensor_rename(Tensor *tensor, const HChar *name) {
    HChar *old = tensor->given_name;
    tensor->given_name = name != NULL && name[0] != '\0' ? VG_(strdup)("tensor.name", name) : NULL;
    if (old != NULL)
        VG_(free)(old);
}

Bool tensor_release(Addr a) {
    const Tensor *tensor = tensor_at(a);
    if (tensor != NULL)
        region_remove(tensor->start, tensor->size);
    return tensor != NULL;
}
