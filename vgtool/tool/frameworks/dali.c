/* DALI sizes every batch in TensorList::Resize, and each sample of it is one tensor here. The executor sizes an
   operator's outputs from the descriptions that its Setup returned; those are fresh, even in last iteration's buffer.
 */
#include "frameworks/adapter.h"

#include "pub_tool_libcbase.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_threadstate.h"

#include "frameworks/cxx.h"
#include "hooks/hooks.h"
#include "shadow/shadow.h"
#include "tensor/registry.h"
#include "vgcore/client.h"

/* TensorList<CPUBackend>::Resize(const TensorListShape<> &, DALIDataType, BatchContiguity) */
#define RESIZE                                                                                                         \
    "_ZN4dali10TensorListINS_10CPUBackendEE6ResizeERKNS_15TensorListShapeILin1EEE13_DALIDataTypeNS_15BatchContiguityE"

typedef struct {
    CxxVector lengths;
    Int samples, rank;
} BatchShape;

typedef struct {
    BatchShape shape;
    Int type;
} OutputDescription;

/* Buffer<CPUBackend>, with which both a Tensor and a TensorList start. */
typedef struct {
    Addr vtable, copier;
    Int type;
    SizeT element_bytes;
    CxxStringView type_name;
    Addr data;
    UWord ownership[5];
    Long elements;
    SizeT capacity;
    UWord device_and_order[3];
    UChar is_shared;
} DaliBuffer;

typedef struct {
    DaliBuffer contiguous;
    CxxVector samples;
} Batch;

/* The end of an OpSpec: its outputs, each of which starts with a name, and a std::map with as many entries. */
typedef struct {
    CxxVector outputs;
    UWord map_header[5];
    UWord count;
} Outputs;

enum { SAMPLE_BYTES = 0x110 };

/* Where an operator has them, in DALI 1 and in DALI 2. */
static const SizeT outputs_offsets[] = {264, 272};

/* By DALIDataType. */
static const struct {
    const HChar *name;
    UInt bytes;
} types[] = {{"uint8", 1}, {"uint16", 2}, {"uint32", 4},  {"uint64", 8},  {"int8", 1},    {"int16", 2},
             {"int32", 4}, {"int64", 8},  {"float16", 2}, {"float32", 4}, {"float64", 8}, {"bool", 1}};

/* The operator that a thread last set up, and its std::vector<OutputDesc>. */
static struct {
    Addr op;
    CxxVector descriptions;
} * set_up;

static Bool is_unknown;

static void give_up(const HChar *reason) {
    is_unknown = True;
    adapter_unknown_version("DALI", reason);
}

static void after_setup(HookCall *call) {
    Bool wants_outputs = (UChar)call->result != 0;
    Bool is_read = wants_outputs && cxx_read_vector(&set_up[call->tid].descriptions, call->arguments[1]);
    set_up[call->tid].op = is_read ? call->arguments[0] : 0;
}

static Bool read_output_name(HChar name[CXX_TEXT_BYTES], Addr op, UWord index, UWord count) {
    for (UInt i = 0; i < sizeof outputs_offsets / sizeof outputs_offsets[0]; i++) {
        Outputs spec;
        if (client_read(&spec, op + outputs_offsets[i], sizeof spec) && spec.count == count)
            return cxx_read_string(name, spec.outputs.begin + (spec.outputs.end - spec.outputs.begin) / count * index);
    }
    return False;
}

/* Whether `shape` is that of an output which the thread's operator has asked for. */
static Bool is_output(ThreadId tid, Addr shape, HChar name[CXX_TEXT_BYTES]) {
    CxxVector all = set_up[tid].descriptions;
    name[0] = '\0';
    if (set_up[tid].op == 0 || shape < all.begin || shape >= all.end)
        return False;
    UWord index = (shape - all.begin) / sizeof(OutputDescription);
    UWord count = (all.end - all.begin) / sizeof(OutputDescription);
    if (index >= count || !read_output_name(name, set_up[tid].op, index, count))
        name[0] = '\0';
    if (index + 1 == count)
        set_up[tid].op = 0;
    return True;
}

/* Reads a sample's buffer and lengths, and checks that they agree. */
static Bool read_sample(DaliBuffer *sample, Long *lengths, const Batch *batch, const BatchShape *shape, UInt index) {
    SizeT bytes = (SizeT)shape->rank * sizeof *lengths;
    if (!client_read(sample, batch->samples.begin + (SizeT)index * SAMPLE_BYTES, sizeof *sample) ||
        (shape->rank > 0 && !client_read(lengths, shape->lengths.begin + index * bytes, bytes)))
        return False;
    ULong elements = 1;
    for (Int axis = 0; axis < shape->rank; axis++)
        elements *= (ULong)lengths[axis];
    return elements == (ULong)sample->elements;
}

static Bool is_shared(const Batch *batch, const DaliBuffer *sample) {
    Bool is_view = sample->data - batch->contiguous.data < batch->contiguous.capacity;
    return (is_view ? batch->contiguous.is_shared : sample->is_shared) != 0;
}

static Bool on_resize(HookCall *call) {
    return !is_unknown && (UInt)call->arguments[2] < sizeof types / sizeof types[0];
}

static void after_resize(HookCall *call) {
    Batch batch;
    BatchShape shape;
    HChar name[CXX_TEXT_BYTES];
    Long lengths[TENSOR_MAX_RANK];
    Int type = (Int)call->arguments[2];
    if (!client_read(&batch, call->arguments[0], sizeof batch) ||
        !client_read(&shape, call->arguments[1], sizeof shape) || (UInt)shape.rank > TENSOR_MAX_RANK)
        return;
    /* Others who resize a batch may count on what it held. */
    TensorContents contents = is_output(call->tid, call->arguments[1], name) ? TENSOR_FRESH : TENSOR_KEEP;
    TensorSpec spec = {.framework = "DALI",
                       .dtype = types[type].name,
                       .name = name,
                       .element_bits = 8 * types[type].bytes,
                       .rank = (UInt)shape.rank,
                       .shape = lengths,
                       .born = trace_at(call->tid, &call->entry)};
    for (Int i = 0; i < shape.samples; i++) {
        DaliBuffer sample;
        if (!read_sample(&sample, lengths, &batch, &shape, (UInt)i) || sample.type != type ||
            sample.element_bytes != types[type].bytes) {
            give_up("dali::TensorList has another layout");
            return;
        }
        spec.data = sample.data;
        if (!is_shared(&batch, &sample))
            tensor_register(call->tid, &spec, contents);
    }
}

/* AllocBuffer(bytes, ...) returns a std::shared_ptr to memory that may come from a pool. */
static void after_alloc(HookCall *call) {
    Addr data;
    SizeT size = call->arguments[0];
    if (!client_read(&data, call->result_address, sizeof data) || size == 0 || !client_is_mapped(data, size))
        return;
    region_remove(data, size);
    shadow_mark_fresh(data, size);
}

static void on_object(const DebugInfo *object) {
    if (VG_(strcmp)(VG_(DebugInfo_get_soname)(object), "libdali.so") == 0 && hooks_find_symbol(object, RESIZE) == 0)
        give_up("dali::TensorList::Resize is missing or takes other arguments");
}

static void init(void) {
    static const Hook hooks[] = {
        {.symbol = RESIZE, .on_entry = on_resize, .on_return = after_resize},
        {.symbol = "_ZN4dali*5SetupERSt6vectorINS_10OutputDescE*RKNS_9WorkspaceE", .on_return = after_setup},
        {.symbol = "_ZN4dali*5SetupERSt6vectorINS_10OutputDescE*RKNS_9WorkspaceEb", .on_return = after_setup},
        /* An executor may inline the base class's Setup. */
        {.symbol = "_ZN4dali*9SetupImplERSt6vectorINS_10OutputDescE*RKNS_9WorkspaceE", .on_return = after_setup},
        {.symbol = "_ZN4dali11AllocBufferEmbiNS_11AccessOrderEPNS_10CPUBackendE",
         .on_return = after_alloc,
         .returns_in_memory = True},
    };
    set_up = VG_(calloc)("tensor.dali", VG_N_THREADS, sizeof *set_up);
    hooks_observe_objects(on_object);
    for (UInt i = 0; i < sizeof hooks / sizeof hooks[0]; i++)
        hooks_add(&hooks[i]);
}

const Adapter dali_adapter = {.init = init};
