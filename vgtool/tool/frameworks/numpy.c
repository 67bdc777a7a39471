/* NumPy exports nothing of its own, but tells tracemalloc of each array's data, at a moment when the newest ndarray
   already has its shape, strides and dtype. Only the fields that NumPy 1 and 2 share in their C ABI are read. */
#include "frameworks/adapter.h"

#include "pub_tool_hashtable.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_mallocfree.h"

#include "frameworks/cpython_objects.h"
#include "hooks/hooks.h"
#include "shadow/shadow.h"
#include "tensor/registry.h"
#include "vgcore/client.h"

enum { NUMPY_TRACE_DOMAIN = 389047, MAX_TYPE_DEPTH = 16, CACHED_BYTES = 1024 };

typedef struct {
    Long references;
    Addr type;
    Addr data;
    Int rank;
    Addr shape, strides, base, descriptor;
} Ndarray;

typedef struct {
    Long references;
    Addr type, scalar_type;
    HChar kind;
} Descriptor;

/* The data of a living array, by its address. */
typedef struct {
    VgHashNode node;
    SizeT size;
    Addr array;
} NumpyBlock;

static VgHashTable *blocks;
static Bool is_loaded;
static Addr ndarray_type;

/* The array that waits for its data. Making one is a single step under the GIL, so threads share this. */
static Addr newest_array;

static void on_object(const DebugInfo *object) {
    is_loaded |= VG_(strstr)(VG_(DebugInfo_get_filename)(object), "/_multiarray_umath") != NULL;
}

static Bool is_array_type(Addr type) {
    for (UInt depth = 0; type != 0 && depth < MAX_TYPE_DEPTH; depth++, type = cpython_type_base(type)) {
        if (ndarray_type == 0 && cpython_type_is_named(type, "numpy.ndarray"))
            ndarray_type = type;
        if (type == ndarray_type)
            return True;
    }
    return False;
}

static Bool on_generic_alloc(HookCall *call) {
    return is_loaded && is_array_type(call->arguments[0]);
}

static void after_generic_alloc(HookCall *call) {
    newest_array = call->result;
}

static Bool on_object_init(HookCall *call) {
    if (is_loaded && is_array_type(call->arguments[1]))
        newest_array = call->arguments[0];
    return False;
}

/* As dtype.name has it, but for the unit of a time. */
static const HChar *print_dtype(HChar kind, SizeT item_bytes, HChar *text) {
    static const struct {
        HChar kind;
        Bool ends_in_bits;
        const HChar *name;
    } kinds[] = {{'b', False, "bool"},   {'i', True, "int"},       {'u', True, "uint"},     {'f', True, "float"},
                 {'c', True, "complex"}, {'m', True, "timedelta"}, {'M', True, "datetime"}, {'O', False, "object"},
                 {'S', True, "bytes"},   {'U', True, "str"},       {'V', True, "void"}};
    for (UInt i = 0; i < sizeof kinds / sizeof kinds[0]; i++) {
        if (kinds[i].kind != kind)
            continue;
        if (!kinds[i].ends_in_bits)
            return kinds[i].name;
        VG_(sprintf)(text, "%s%lu", kinds[i].name, 8 * item_bytes);
        return text;
    }
    return NULL;
}

/* Returns False if `size` bytes cannot be this array's data. */
static Bool register_array(HookCall *call, const Ndarray *array, Addr data, SizeT size) {
    Long shape[TENSOR_MAX_RANK], strides[TENSOR_MAX_RANK];
    Descriptor descriptor;
    SizeT axes_bytes = (SizeT)array->rank * sizeof(Long), elements = 1;
    if (!client_read(&descriptor, array->descriptor, sizeof descriptor))
        return False;
    if (array->rank > 0 &&
        !(client_read(shape, array->shape, axes_bytes) && client_read(strides, array->strides, axes_bytes)))
        return False;
    for (Int i = 0; i < array->rank; i++)
        elements *= (SizeT)shape[i];
    if (elements == 0 || (size == 1 && elements > 1))
        return True; /* an array of no bytes still gets one */
    if (size % elements != 0)
        return False;

    HChar dtype[32];
    TensorSpec spec = {.framework = "NumPy",
                       .dtype = print_dtype(descriptor.kind, size / elements, dtype),
                       .data = data,
                       .element_bits = size / elements < (1U << 28) ? (UInt)(8 * (size / elements)) : 0,
                       .rank = (UInt)array->rank,
                       .shape = shape,
                       .strides = strides,
                       .born = trace_at(call->tid, &call->entry)};
    Tensor *tensor = tensor_create(call->tid, &spec);
    if (tensor == NULL)
        return True;
    if (tensor->start == data && tensor->size == size)
        tensor_place(call->tid, tensor, TENSOR_KEEP);
    tag_release(&tensor->tag);
    return True;
}

/* NumPy's cache hands small blocks out again unseen, and clears them only for np.zeros, which looks the same from here.
   So an array's block becomes undefined on its way in, and any other on its way out unless it may have been cleared. */
static void take_block(Addr data, SizeT size) {
    UChar bytes[CACHED_BYTES], any = 0;
    if (size <= CACHED_BYTES && client_read(bytes, data, size))
        for (SizeT i = 0; i < size; i++)
            any |= bytes[i];
    if (any != 0)
        shadow_mark_fresh(data, size);

    NumpyBlock *block = VG_(HT_remove)(blocks, data);
    if (block == NULL)
        block = VG_(malloc)("tensor.numpy", sizeof *block);
    *block = (NumpyBlock){.node.key = data, .size = size, .array = newest_array};
    VG_(HT_add_node)(blocks, block);
}

static Bool on_track(HookCall *call) {
    Addr data = call->arguments[1];
    SizeT size = call->arguments[2];
    if ((UInt)call->arguments[0] != NUMPY_TRACE_DOMAIN || data == 0)
        return False;
    /* Scratch buffers are tracked too. By then the newest array has its data, or is gone. */
    Ndarray array;
    if (client_read(&array, newest_array, sizeof array) && array.references == 1 && array.data == 0 &&
        is_array_type(array.type) && array.rank >= 0 && array.rank <= TENSOR_MAX_RANK) {
        if (register_array(call, &array, data, size))
            take_block(data, size);
        else
            adapter_unknown_version("NumPy", "an array's shape does not fit its data");
    } else if (ndarray_type == 0) {
        adapter_unknown_version("NumPy", "its arrays are made in an unknown way");
    }
    newest_array = 0;
    return False;
}

/* An array that dies while Python is still at the instruction that made it cannot have been that instruction's result.
   It matters only if an origin refers to the array. */
static void note_if_scratch(HookCall *call, Tensor *tensor) {
    if (tensor != NULL && tensor->tag.references > 1)
        tensor->is_scratch = trace_at(call->tid, &call->entry)->python == tensor->born->python;
}

/* An array that still has references is only being resized. */
static Bool on_untrack(HookCall *call) {
    Addr data = call->arguments[1];
    NumpyBlock *block = (UInt)call->arguments[0] == NUMPY_TRACE_DOMAIN ? VG_(HT_remove)(blocks, data) : NULL;
    if (block == NULL)
        return False;
    Ndarray array;
    if (client_read(&array, block->array, sizeof array) && array.data == data && array.references == 0 &&
        client_is_mapped(data, block->size)) {
        note_if_scratch(call, tensor_at(data));
        region_remove(data, block->size);
        shadow_mark_fresh(data, block->size);
    }
    VG_(free)(block);
    return False;
}

static void init(void) {
    static const Hook hooks[] = {
        {.symbol = "PyType_GenericAlloc", .on_entry = on_generic_alloc, .on_return = after_generic_alloc},
        {.symbol = "PyObject_Init", .on_entry = on_object_init},
        {.symbol = "PyTraceMalloc_Track", .on_entry = on_track},
        {.symbol = "PyTraceMalloc_Untrack", .on_entry = on_untrack},
    };
    blocks = VG_(HT_construct)("tensor.numpy");
    hooks_observe_objects(on_object);
    for (UInt i = 0; i < sizeof hooks / sizeof hooks[0]; i++)
        hooks_add(&hooks[i]);
}

const Adapter numpy_adapter = {.init = init};
