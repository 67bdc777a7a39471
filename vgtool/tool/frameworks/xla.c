/* XLA, which runs JAX's programs, gives one buffer to many values in turn, and a donated argument's to a result. Its
   own compiled code writes every element, but a foreign function may not. So the results of each FFI call become fresh
   tensors when its handler starts. Handlers reach XLA in Python capsules, and their call frame is a stable C ABI. */
#include "frameworks/adapter.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_vki.h"

#include "base/buffer.h"
#include "hooks/hooks.h"
#include "shadow/shadow.h"
#include "tensor/registry.h"
#include "vgcore/client.h"

/* From xla/ffi/api/c_api.h. Each struct starts with its size, and later versions only append to it. */
typedef struct {
    SizeT struct_size;
    Addr extension;
    Int type;
    Addr data;
    Long rank;
    Addr shape;
} FfiBuffer;

/* XLA_FFI_Args and XLA_FFI_Rets. */
typedef struct {
    SizeT struct_size;
    Addr extension;
    ULong length;
    Addr kinds, items;
} FfiList;

typedef struct {
    SizeT struct_size;
    Addr extension, api, context;
    Int stage;
    FfiList arguments, results;
} FfiCallFrame;

enum { STAGE_EXECUTE = 3, KIND_BUFFER = 1, MAX_STRUCT_BYTES = 1024, MAX_LIST_LENGTH = 1 << 16, NAME_BYTES = 256 };

/* By XLA_FFI_DataType. Types smaller than a byte are left out, since the frame does not say whether they are packed. */
static const struct {
    const HChar *name;
    UInt bytes;
} types[] = {
    [1] = {"bool", 1},
    [2] = {"int8", 1},
    [3] = {"int16", 2},
    [4] = {"int32", 4},
    [5] = {"int64", 8},
    [6] = {"uint8", 1},
    [7] = {"uint16", 2},
    [8] = {"uint32", 4},
    [9] = {"uint64", 8},
    [10] = {"float16", 2},
    [11] = {"float32", 4},
    [12] = {"float64", 8},
    [15] = {"complex64", 8},
    [16] = {"bfloat16", 2},
    [18] = {"complex128", 16},
    [19] = {"float8_e5m2", 1},
    [20] = {"float8_e4m3fn", 1},
    [23] = {"float8_e4m3b11fnuz", 1},
    [24] = {"float8_e5m2fnuz", 1},
    [25] = {"float8_e4m3fnuz", 1},
    [28] = {"float8_e4m3", 1},
    [29] = {"float8_e3m4", 1},
    [33] = {"float8_e8m0fnu", 1},
};

static Bool is_list(const FfiList *list) {
    return list->struct_size == sizeof *list && list->length <= MAX_LIST_LENGTH;
}

static Bool read_frame(FfiCallFrame *frame, Addr from) {
    return client_read(frame, from, sizeof *frame) && frame->struct_size >= sizeof *frame &&
           frame->struct_size <= MAX_STRUCT_BYTES && is_list(&frame->arguments) && is_list(&frame->results);
}

static Bool read_buffer(FfiBuffer *buffer, const FfiList *list, ULong index) {
    Int kind;
    Addr item;
    return client_read(&kind, list->kinds + index * sizeof kind, sizeof kind) && kind == KIND_BUFFER &&
           client_read(&item, list->items + index * sizeof item, sizeof item) &&
           client_read(buffer, item, sizeof *buffer) && buffer->struct_size >= sizeof *buffer &&
           buffer->struct_size <= MAX_STRUCT_BYTES;
}

/* With input_output_aliases, a result is an argument's buffer, and starts with its contents. */
static Bool is_argument(const FfiCallFrame *frame, Addr data) {
    FfiBuffer argument;
    for (ULong i = 0; i < frame->arguments.length; i++)
        if (read_buffer(&argument, &frame->arguments, i) && argument.data == data)
            return True;
    return False;
}

typedef struct {
    HChar name[NAME_BYTES];      /* "Twice.result0" */
    HChar operation[NAME_BYTES]; /* "result 0 of Twice" */
} ResultNames;

/* After the handler's symbol without its parameters. One that has no symbol is known by its place in its library. */
static void name_result(ResultNames *names, Addr handler, ULong index) {
    HChar function[NAME_BYTES - 64];
    const HChar *symbol;
    const DebugInfo *object = VG_(find_DebugInfo)(VG_(current_DiEpoch)(), handler);
    Bool has_symbol = VG_(get_fnname)(VG_(current_DiEpoch)(), handler, &symbol);
    if (has_symbol) {
        VG_(strlcpy)(function, symbol, sizeof function);
        function[VG_(strcspn)(function, "(")] = '\0';
    } else if (object != NULL) {
        VG_(snprintf)
        (function, sizeof function, "the handler at 0x%lx in %s", handler - VG_(DebugInfo_get_text_bias)(object),
         string_base_name(VG_(DebugInfo_get_filename)(object)));
    } else {
        VG_(strcpy)(function, "a handler");
    }
    VG_(sprintf)(names->name, "%s.result%llu", has_symbol ? function : "ffi_call", index);
    VG_(sprintf)(names->operation, "result %llu of %s", index, function);
}

static void place_result(HookCall *call, const FfiBuffer *result, ULong index) {
    Long shape[TENSOR_MAX_RANK];
    ResultNames names;
    if ((UInt)result->type >= sizeof types / sizeof types[0] || types[result->type].name == NULL ||
        (ULong)result->rank > TENSOR_MAX_RANK ||
        (result->rank > 0 && !client_read(shape, result->shape, result->rank * sizeof(Long))))
        return;
    name_result(&names, call->entry.ip, index);
    TensorSpec spec = {.framework = "JAX",
                       .dtype = types[result->type].name,
                       .name = names.name,
                       .data = result->data,
                       .element_bits = 8 * types[result->type].bytes,
                       .rank = (UInt)result->rank,
                       .shape = shape,
                       .born = trace_at(call->tid, &call->entry),
                       .in_graph.operation = names.operation};
    Tensor *tensor = tensor_register(call->tid, &spec, TENSOR_FRESH);
    if (tensor != NULL)
        tensor->handle = call->arguments[0];
}

static Bool on_handler(HookCall *call) {
    FfiCallFrame frame;
    FfiBuffer result;
    if (!read_frame(&frame, call->arguments[0])) {
        adapter_hidden_pool("XLA", "a custom call does not get a known FFI call frame, and its results may be reused",
                            "Register it as a typed FFI handler, with api_version=1");
        return False;
    }
    if (frame.stage != STAGE_EXECUTE)
        return False;
    for (ULong i = 0; i < frame.results.length; i++)
        if (read_buffer(&result, &frame.results, i) && !is_argument(&frame, result.data))
            place_result(call, &result, i);
    return True;
}

/* Nothing tells when XLA gives the buffer to its next value. A result that is whole needs no record, and without one
   that next value does not get its name. */
static void after_handler(HookCall *call) {
    FfiCallFrame frame;
    FfiBuffer result;
    if (!read_frame(&frame, call->arguments[0]))
        return;
    for (ULong i = 0; i < frame.results.length; i++) {
        const Tensor *tensor = read_buffer(&result, &frame.results, i) ? tensor_at(result.data) : NULL;
        if (tensor != NULL && tensor->handle == call->arguments[0] &&
            shadow_defined_prefix(tensor->start, tensor->size) == tensor->size)
            tensor_release(result.data);
    }
}

static Bool is_xla(const HChar *path) {
    const HChar *name = string_base_name(path);
    return string_starts_with(name, "libjax_common.") || string_starts_with(name, "xla_extension.");
}

static void after_capsule_opened(HookCall *call) {
    static const Hook handler = {.on_entry = on_handler, .on_return = after_handler};
    if (!VG_(am_is_valid_for_client)(call->result, 1, VKI_PROT_EXEC))
        return;
    const Trace *trace = trace_at(call->tid, &call->entry);
    const HChar *caller;
    if (trace->depth > 1 && VG_(get_objname)(trace->epoch, trace->ips[1], &caller) && is_xla(caller))
        hooks_add_at(&handler, call->result);
}

/* Other libraries open capsules all the time, so the hook waits for XLA. */
static void on_object(const DebugInfo *object) {
    static const Hook hook = {.on_return = after_capsule_opened};
    static Addr open_capsule;
    if (open_capsule == 0)
        open_capsule = hooks_find_symbol(object, "PyCapsule_GetPointer");
    if (open_capsule != 0 && is_xla(VG_(DebugInfo_get_filename)(object)))
        hooks_add_at(&hook, open_capsule);
}

static void init(void) {
    hooks_observe_objects(on_object);
}

const Adapter xla_adapter = {.init = init};
