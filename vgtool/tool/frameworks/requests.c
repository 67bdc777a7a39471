#include "frameworks/requests.h"

#include "undefgrind.h"

#include "base/intern.h"
#include "finding/report.h"
#include "frameworks/adapter.h"
#include "frameworks/client_tensor.h"
#include "shadow/shadow.h"
#include "tensor/layout.h"
#include "vgcore/client.h"

/* Requests come one at a time. */
static ClientTensor given;

/* The heap block or region that holds the whole range. Returns False if there is none. */
static Bool find_allocation(ThreadId tid, Addr start, SizeT size, Object *owner) {
    object_at(tid, start, owner);
    Bool allocated = owner->kind == OBJECT_HEAP || owner->kind == OBJECT_POOL || owner->kind == OBJECT_TENSOR;
    return allocated && owner->born != NULL && size <= owner->start + owner->size - start;
}

static Bool label(ThreadId tid, Addr start, SizeT size, Addr label_at, Addr type_at) {
    const HChar *name, *type;
    if (size == 0 || !client_is_mapped(start, size) || !client_tensor_read_text(&name, given.name, label_at) ||
        !client_tensor_read_text(&type, given.dtype, type_at))
        return False;
    Object region = {.kind = OBJECT_POOL, .start = start, .size = size}, owner;
    region.label = intern_string(name);
    region.type = intern_string(type);
    /* A whole block keeps its allocation. A part of one is as good as allocated here. */
    if (find_allocation(tid, start, size, &owner) && owner.kind != OBJECT_TENSOR && owner.start == start &&
        owner.size == size) {
        region.kind = owner.kind;
        region.born = owner.born;
    } else {
        region.born = trace_of_thread(tid);
    }
    region_add(tid, &region);
    return True;
}

static Bool unlabel(Addr start, SizeT size) {
    if (size == 0 || !client_is_mapped(start, size))
        return False;
    region_remove(start, size);
    return True;
}

static Bool describe_existing(ThreadId tid, const TensorSpec *spec) {
    Tensor *tensor = tensor_create(tid, spec);
    if (tensor == NULL)
        return False;
    Tensor *existing = tensor_at(tensor->start);
    if (existing != NULL && layout_equal(existing, tensor)) {
        if (spec->name != NULL)
            tensor_rename(existing, spec->name);
    } else {
        Object owner;
        if (find_allocation(tid, tensor->start, tensor->size, &owner))
            tensor->born = owner.born;
        tensor_place(tid, tensor, TENSOR_KEEP);
    }
    tag_release(&tensor->tag);
    return True;
}

static Bool register_tensor(ThreadId tid, const TensorSpec *spec, UWord contents) {
    switch (contents) {
    case UNDEFGRIND_KEEP:
        return tensor_register(tid, spec, TENSOR_KEEP) != NULL;
    case UNDEFGRIND_FRESH:
        return tensor_register(tid, spec, TENSOR_FRESH) != NULL;
    case UNDEFGRIND_TAKEN_OVER:
        return tensor_register(tid, spec, TENSOR_TAKEN_OVER) != NULL;
    case UNDEFGRIND_EXISTING:
        return describe_existing(tid, spec);
    default:
        return False;
    }
}

static Bool name_tensor(Addr data, Addr name_at) {
    Tensor *tensor = tensor_at(data);
    const HChar *name;
    if (tensor == NULL || !client_tensor_read_text(&name, given.name, name_at))
        return False;
    tensor_rename(tensor, name);
    return True;
}

typedef struct {
    ThreadId tid;
    SizeT element_bytes;
    Addr mask; /* the byte for the next element */
    UWord result;
} Visit;

static void mark_defined(Addr start, SizeT size, void *context) {
    (void)context;
    shadow_mark_defined(start, size);
}

static void mark_undefined(Addr start, SizeT size, void *context) {
    (void)context;
    shadow_mark_fresh(start, size);
}

static void check(Addr start, SizeT size, void *context) {
    Visit *visit = context;
    if (shadow_defined_prefix(start, size) == size)
        return;
    visit->result = UNDEFGRIND_SOME_UNDEFINED;
    report_memory_use(visit->tid, FINDING_CLIENT_CHECK, start, size, NULL);
}

static void fill_mask(Addr start, SizeT size, void *context) {
    static const UChar undefined = 1;
    Visit *visit = context;
    for (SizeT offset = shadow_defined_prefix(start, size); offset < size;) {
        SizeT element = offset / visit->element_bytes;
        visit->result =
            client_write(visit->mask + element, &undefined, 1) && visit->result != 0 ? UNDEFGRIND_SOME_UNDEFINED : 0;
        offset = (element + 1) * visit->element_bytes;
        offset += shadow_defined_prefix(start + offset, size - offset);
    }
    visit->mask += size / visit->element_bytes;
}

static UWord visit_elements(ThreadId tid, UWord code, const TensorSpec *spec, UWord argument) {
    Tensor *tensor = spec->element_bits % 8 == 0 ? tensor_create(tid, spec) : NULL;
    if (tensor == NULL)
        return 0;
    Visit visit = {.tid = tid, .element_bytes = spec->element_bits / 8, .result = UNDEFGRIND_ALL_DEFINED};
    if (code == UNDEFGRIND_REQUEST_MARK_ELEMENTS) {
        layout_visit(tensor, argument != 0 ? mark_defined : mark_undefined, NULL);
    } else if (code == UNDEFGRIND_REQUEST_CHECK_ELEMENTS) {
        layout_visit(tensor, check, &visit);
    } else if (client_is_mapped(argument, layout_element_count(tensor))) {
        visit.mask = argument;
        layout_visit_in_order(tensor, fill_mask, &visit);
    } else {
        visit.result = 0;
    }
    tag_release(&tensor->tag);
    return visit.result;
}

static Bool unknown_version(Addr framework, Addr reason) {
    if (!client_read_string(given.framework, CLIENT_TEXT_BYTES, framework) ||
        !client_read_string(given.name, CLIENT_TEXT_BYTES, reason))
        return False;
    adapter_unknown_version(given.framework, given.name);
    return True;
}

Bool requests_handle(ThreadId tid, const UWord *arguments, UWord *result) {
    switch (arguments[0]) {
    case UNDEFGRIND_REQUEST_RUNNING:
        *result = True;
        return True;
    case UNDEFGRIND_REQUEST_LABEL:
        *result = label(tid, arguments[1], arguments[2], arguments[3], arguments[4]);
        return True;
    case UNDEFGRIND_REQUEST_UNLABEL:
        *result = unlabel(arguments[1], arguments[2]);
        return True;
    case UNDEFGRIND_REQUEST_REGISTER_TENSOR:
        *result = client_tensor_read(&given, arguments[1]) && register_tensor(tid, &given.spec, arguments[2]);
        return True;
    case UNDEFGRIND_REQUEST_REGISTER_DLTENSOR:
        *result = client_tensor_read_dlpack(&given, arguments[1], arguments[2]) &&
                  register_tensor(tid, &given.spec, arguments[3]);
        return True;
    case UNDEFGRIND_REQUEST_NAME_TENSOR:
        *result = name_tensor(arguments[1], arguments[2]);
        return True;
    case UNDEFGRIND_REQUEST_RELEASE_TENSOR:
        *result = tensor_release(arguments[1]);
        return True;
    case UNDEFGRIND_REQUEST_MARK_ELEMENTS:
    case UNDEFGRIND_REQUEST_CHECK_ELEMENTS:
    case UNDEFGRIND_REQUEST_MASK_ELEMENTS:
        *result =
            client_tensor_read(&given, arguments[1]) ? visit_elements(tid, arguments[0], &given.spec, arguments[2]) : 0;
        return True;
    case UNDEFGRIND_REQUEST_UNKNOWN_VERSION:
        *result = unknown_version(arguments[1], arguments[2]);
        return True;
    default:
        return False;
    }
}
