/* A ggml tensor gets its memory from its context's arena when it is made, or later from a backend's buffer. The graph
   allocator gives several nodes one address, so each of them gets the memory only when it is about to be computed. */
#include "frameworks/adapter.h"

#include "pub_tool_libcbase.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_oset.h"
#include "pub_tool_threadstate.h"

#include "frameworks/ggml_layout.h"
#include "hooks/hooks.h"
#include "vgcore/client.h"

typedef struct {
    Addr address; /* of the struct ggml_tensor */
    const Trace *born;
    UInt rank;
    Bool is_planned; /* a node whose memory the graph allocator may share */
    UInt arrivals;   /* threads that have begun to compute it */
    Tensor *tensor;  /* with a reference; NULL until it has had memory */
} GgmlRecord;

typedef enum { BY_HAND, BY_LINEAR_ALLOCATOR, BY_GRAPH_ALLOCATOR } Allocator;

static OSet *records;
static Allocator *allocating; /* for each thread */
static Bool is_unknown;

static void give_up(void) {
    is_unknown = True;
    adapter_unknown_version("ggml", "struct ggml_tensor has another layout");
}

static GgmlRecord *find_record(Addr address) {
    return is_unknown ? NULL : VG_(OSetGen_Lookup)(records, &address);
}

static void forget_records(Addr start, SizeT size) {
    for (;;) {
        VG_(OSetGen_ResetIterAt)(records, &start);
        GgmlRecord *record = VG_(OSetGen_Next)(records);
        if (record == NULL || record->address - start >= size)
            return;
        VG_(OSetGen_Remove)(records, &record->address);
        tag_release((Tag *)record->tensor);
        VG_(OSetGen_FreeNode)(records, record);
    }
}

static void place(ThreadId tid, GgmlRecord *record, const GgmlTensor *raw, TensorContents contents) {
    if (record->tensor == NULL || record->tensor->data != raw->data) {
        tag_release((Tag *)record->tensor);
        record->tensor = ggml_create(tid, raw, record->rank, record->born);
    }
    if (record->tensor != NULL)
        tensor_place(tid, record->tensor, contents);
}

/* With a rank of 0, outer axes of length 1 are left out. One maker may call another; the outermost knows best. */
static void add_tensor(HookCall *call, UInt type, UInt rank) {
    GgmlTensor raw;
    if (is_unknown || !ggml_read(&raw, call->result))
        return;
    if (!ggml_is_new(&raw, call->result, type) || rank > GGML_MAX_RANK) {
        give_up();
        return;
    }
    forget_records(call->result, 1);
    GgmlRecord *record = VG_(OSetGen_AllocNode)(records, sizeof *record);
    *record = (GgmlRecord){
        .address = call->result, .born = trace_at(call->tid, &call->entry), .rank = VG_MAX(rank, ggml_rank(&raw))};
    VG_(OSetGen_Insert)(records, record);
    if (raw.data != 0)
        place(call->tid, record, &raw, TENSOR_FRESH);
}

static void after_new(HookCall *call) {
    add_tensor(call, (UInt)call->arguments[1], (UInt)call->arguments[2]);
}

static void after_new_of_rank(HookCall *call) {
    add_tensor(call, (UInt)call->arguments[1], (UInt)(UWord)call->hook->data);
}

static void after_duplicate(HookCall *call) {
    GgmlTensor model;
    const GgmlRecord *record = find_record(call->arguments[1]);
    if (ggml_read(&model, call->arguments[1]))
        add_tensor(call, model.type, record != NULL ? record->rank : 0);
}

static void after_naming(HookCall *call) {
    GgmlTensor raw;
    const GgmlRecord *record = find_record(call->arguments[0]);
    if (record != NULL && record->tensor != NULL && ggml_read(&raw, record->address))
        tensor_rename(record->tensor, raw.name);
}

/* `data` is True for ggml_free, after which tensors in an arena that the caller owns are still used. */
static Bool on_end_of_context(HookCall *call) {
    struct {
        SizeT size;
        Addr arena;
        UChar owns_arena;
    } context;
    if (is_unknown || !client_read(&context, call->arguments[0], sizeof context) ||
        (call->hook->data != NULL && context.owns_arena == 0) || !client_is_mapped(context.arena, context.size))
        return False;
    forget_records(context.arena, context.size);
    region_remove(context.arena, context.size);
    return False;
}

static Bool on_allocator(HookCall *call) {
    allocating[call->tid] = (Allocator)(UWord)call->hook->data;
    return True;
}

static void after_allocator(HookCall *call) {
    allocating[call->tid] = BY_HAND;
}

/* Memory that no tensor had may hold data already, as a mapped model file does. */
static void after_backend_alloc(HookCall *call) {
    GgmlTensor raw;
    GgmlRecord *record = find_record(call->arguments[1]);
    if (record == NULL || !ggml_read(&raw, record->address))
        return;
    if (raw.data != call->arguments[2]) {
        give_up();
        return;
    }
    Allocator allocator = allocating[call->tid];
    Bool has_owner = tensor_at(raw.data) != NULL;
    record->is_planned = allocator == BY_GRAPH_ALLOCATOR && raw.op != GGML_OP_NONE && !(raw.flags & GGML_FLAG_INPUT);
    if (record->is_planned)
        return;
    Bool is_recycled = allocator == BY_GRAPH_ALLOCATOR || (allocator == BY_LINEAR_ALLOCATOR && has_owner);
    place(call->tid, record, &raw, is_recycled ? TENSOR_FRESH : TENSOR_KEEP);
}

/* Gives a node's sources their memory, where that was set by hand or another backend or a fused op computed them.
   Returns whether the node is computed in place. */
static Bool visit_sources(ThreadId tid, const GgmlTensor *node) {
    Bool in_place = False;
    for (UInt i = 0; i < GGML_MAX_SOURCES; i++) {
        GgmlTensor source;
        if (node->sources[i] == 0 || !ggml_read(&source, node->sources[i]))
            continue;
        in_place |= source.data == node->data;
        GgmlRecord *record = find_record(node->sources[i]);
        if (record != NULL && source.viewed == 0 &&
            (record->tensor == NULL || tensor_at(source.data) != record->tensor))
            place(tid, record, &source, TENSOR_KEEP);
    }
    return in_place;
}

/* Each of the threads calls this for each node, and they meet at a barrier after it. */
static Bool on_compute(HookCall *call) {
    struct {
        Int thread, threads;
    } parameters;
    GgmlTensor node;
    GgmlRecord *record = find_record(call->arguments[1]);
    if (record == NULL || !client_read(&parameters, call->arguments[0], sizeof parameters))
        return False;
    Bool is_first = record->arrivals == 0;
    if (++record->arrivals >= (UInt)parameters.threads)
        record->arrivals = 0;
    if (!is_first || !ggml_read(&node, record->address))
        return False;
    Bool in_place = visit_sources(call->tid, &node);
    if (record->is_planned && node.viewed == 0)
        place(call->tid, record, &node, in_place ? TENSOR_TAKEN_OVER : TENSOR_FRESH);
    return False;
}

static void init(void) {
    static const Hook hooks[] = {
        {.symbol = "ggml_new_tensor", .on_return = after_new},
        {.symbol = "ggml_new_tensor_1d", .on_return = after_new_of_rank, .data = (void *)1},
        {.symbol = "ggml_new_tensor_2d", .on_return = after_new_of_rank, .data = (void *)2},
        {.symbol = "ggml_new_tensor_3d", .on_return = after_new_of_rank, .data = (void *)3},
        {.symbol = "ggml_new_tensor_4d", .on_return = after_new_of_rank, .data = (void *)4},
        {.symbol = "ggml_dup_tensor", .on_return = after_duplicate},
        {.symbol = "ggml_set_name", .on_return = after_naming},
        {.symbol = "ggml_format_name", .on_return = after_naming},
        {.symbol = "ggml_reset", .on_entry = on_end_of_context},
        {.symbol = "ggml_free", .on_entry = on_end_of_context, .data = (void *)True},
        {"ggml_tallocr_alloc", .on_entry = on_allocator, after_allocator, (void *)BY_LINEAR_ALLOCATOR},
        {"ggml_gallocr_alloc_graph", .on_entry = on_allocator, after_allocator, (void *)BY_GRAPH_ALLOCATOR},
        {.symbol = "ggml_backend_tensor_alloc", .on_return = after_backend_alloc},
        {.symbol = "ggml_cpu_extra_compute_forward", .on_entry = on_compute},
    };
    records = VG_(OSetGen_Create)(offsetof(GgmlRecord, address), NULL, VG_(malloc), "tensor.ggml", VG_(free));
    allocating = VG_(calloc)("tensor.ggml", VG_N_THREADS, sizeof *allocating);
    for (UInt i = 0; i < sizeof hooks / sizeof hooks[0]; i++)
        hooks_add(&hooks[i]);
}

const Adapter ggml_adapter = {.init = init};
