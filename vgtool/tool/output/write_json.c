#include "output/writers.h"

#include "pub_tool_libcprint.h"

#include "finding/identity.h"
#include "finding/leak.h"
#include "memory/life_event.h"
#include "naming/frame_kind.h"
#include "finding/bad_access.h"
#include "output/json.h"
#include "trace/python.h"

static void write_place(Buffer *out, const Frame *frame) {
    json_string(out, "file", frame->file);
    json_string(out, "directory", frame->directory);
    if (frame->line != 0)
        json_number(out, "line", frame->line);
}

static void write_frame(Buffer *out, const Frame *frame) {
    json_begin_object(out, NULL);
    json_string(out, "function", frame->function);
    write_place(out, frame);
    json_string(out, "object", frame->object);
    if (frame->ip != 0)
        json_address(out, "address", frame->ip);
    if (frame->inlined)
        json_bool(out, "inlined", True);
    json_end_object(out);
}

static void write_stacks(Buffer *out, Frames frames, const Trace *trace) {
    json_begin_array(out, "stack");
    for (UInt i = 0; i < frames.n_frames; i++)
        write_frame(out, &frames.frames[i]);
    json_end_array(out);
    if (trace == NULL || trace->python == NULL)
        return;
    json_begin_array(out, "python_stack");
    for (const PythonStack *stack = trace->python; stack != NULL; stack = python_caller(stack)) {
        const PythonFrame *frame = python_frame(stack);
        write_frame(out, &(Frame){.function = frame->function, .file = frame->file, .line = frame->line});
    }
    json_end_array(out);
}

static void write_trace(Buffer *out, const Trace *trace) {
    write_stacks(out, frames_of(trace), trace);
}

static void write_use(Buffer *out, const Finding *finding) {
    const Occurrence *seen = &finding->seen;
    json_begin_object(out, "use");
    write_trace(out, finding->use.where);
    json_string(out, "parameter", finding->use.parameter);
    if (seen->size != 0)
        json_number(out, "size", seen->size);
    if (seen->undefined != NULL) {
        Buffer *digits = buffer_new();
        finding_add_bits(digits, finding);
        json_string(out, "undefined_bits", buffer_string(digits));
        buffer_free(digits);
    } else if (finding->use.kind != FINDING_INVALID_READ || finding->provenance.source == NULL) {
        json_address(out, "address", seen->address);
    }
    if (seen->undefined_bytes != 0) {
        json_number(out, "offset", seen->offset);
        json_number(out, "undefined_bytes", seen->undefined_bytes);
    }
    if (VG_(sizeXA)(finding->members) > 0) {
        json_begin_array(out, "undefined_members");
        for (Word i = 0; i < VG_(sizeXA)(finding->members); i++)
            json_string(out, NULL, *(const HChar **)VG_(indexXA)(finding->members, i));
        json_end_array(out);
    }
    json_end_object(out);
}

/* `unwritten` may be NULL. */
static void write_tensor(Buffer *out, const Tensor *tensor, const Unwritten *unwritten) {
    Bool certain = True;
    json_begin_object(out, "tensor");
    json_string(out, "framework", tensor->framework);
    json_string(out, "name", tensor_name(tensor, &certain));
    json_string(out, "dtype", tensor->dtype);
    json_string(out, "operation", tensor->in_graph.operation);
    json_begin_array(out, "shape");
    for (UInt axis = 0; axis < tensor->rank; axis++)
        json_number(out, NULL, tensor->axes[axis].length);
    json_end_array(out);
    if (unwritten != NULL) {
        json_begin_array(out, "unwritten");
        for (UInt i = 0; i < unwritten->n_boxes; i++) {
            HChar box[BOX_TEXT_BYTES];
            tensor_print_box(tensor, unwritten->boxes[i], box);
            json_string(out, NULL, box);
        }
        json_end_array(out);
        json_number(out, "unwritten_elements", unwritten->count);
        if (unwritten->more || unwritten->partial)
            json_bool(out, "unwritten_truncated", True);
    }
    json_end_object(out);
}

static void write_event(Buffer *out, const HChar *event, const Trace *trace, const Tag *into) {
    json_begin_object(out, NULL);
    json_string(out, "event", event);
    write_trace(out, trace);
    if (into != NULL)
        write_tensor(out, tensor_from_tag(into), NULL);
    json_end_object(out);
}

static void write_history(Buffer *out, const Provenance *provenance) {
    json_begin_array(out, "history");
    if (provenance->source->read != NULL)
        write_event(out, "read", provenance->source->read, NULL);
    for (UInt i = 0; i < provenance->n_copies; i++)
        write_event(out, "copy", provenance->copies[i].trace, provenance->copies[i].into);
    json_end_array(out);
    if (provenance->copies_omitted)
        json_bool(out, "history_truncated", True);
}

/* The bytes that hold the bits. */
static void write_extent(Buffer *out, ULong start_bit, ULong length_bits) {
    json_number(out, "offset", start_bit / 8);
    json_number(out, "size", (start_bit % 8 + length_bits + 7) / 8);
}

static void write_member(Buffer *out, const Member *member) {
    json_begin_object(out, NULL);
    json_string(out, "name", member->path);
    json_string(out, "type", member->type);
    write_extent(out, member->start_bit, member->length_bits);
    if (member->start_bit % 8 != 0 || member->length_bits % 8 != 0) {
        json_number(out, "bit_offset", member->start_bit % 8);
        json_number(out, "bit_size", member->length_bits);
    }
    if (member->state != MEMBER_UNSEEN)
        json_bool(out, "unwritten", member->is_cause || member_is_also_unwritten(member));
    if (member->is_cause)
        json_bool(out, "blamed", True);
    json_end_object(out);
}

static void write_layout(Buffer *out, const Name *name) {
    json_begin_array(out, "unwritten_members");
    for (UInt i = 0; i < name->n_members; i++) {
        if (member_is_also_unwritten(&name->members[i]))
            json_string(out, NULL, name->members[i].path);
    }
    json_end_array(out);
    json_begin_object(out, "layout");
    json_string(out, "type", name->aggregate);
    write_extent(out, name->aggregate_start_bit, 8 * name->aggregate_size_bytes);
    json_begin_array(out, "members");
    for (UInt i = 0; i < name->n_members; i++) {
        if (name->members[i].path != NULL)
            write_member(out, &name->members[i]);
    }
    json_end_array(out);
    if (name->members_omitted)
        json_bool(out, "truncated", True);
    json_end_object(out);
}

static void write_index(Buffer *out, const Long *index, UInt rank) {
    json_begin_array(out, "index");
    for (UInt axis = 0; axis < rank; axis++)
        json_signed_number(out, NULL, index[axis]);
    json_end_array(out);
}

static void write_named_place(Buffer *out, const HChar *key, const Frame *frame) {
    json_begin_object(out, key);
    json_string(out, "name", frame->function);
    write_place(out, frame);
    json_end_object(out);
}

static void write_fix(Buffer *out, const Finding *finding) {
    const Fix *fix = &finding->name->fix;
    for (UInt i = 0; i < fix->n_members; i++)
        write_named_place(out, i == 0 ? "declaration" : "outer_declaration", &fix->members[i]);
    if (finding_has_constructor(finding))
        write_named_place(out, "constructor", &fix->maker);
}

static void write_host(Buffer *out, const ObjectHost *host) {
    json_begin_object(out, "host");
    json_string(out, "type", host->type);
    json_number(out, "size", host->size_bytes);
    json_number(out, "offset", host->offset_bytes);
    json_end_object(out);
}

static void write_name(Buffer *out, const Finding *finding) {
    const Name *name = finding->name;
    json_string(out, "variable", name->variable);
    json_string(out, "type", name->type);
    json_string(out, "path", name->path);
    json_string(out, "field", name->field);
    if (name->type != NULL)
        json_bool(out, "padding", name->padding);
    if (name->padding)
        json_string(out, "padding_after", name->padding_after);
    else
        json_string(out, "field_type", name->leaf_type);
    if (name->rank > 0)
        write_index(out, name->index, name->rank);
    if (name->aggregate != NULL && finding->object.kind != OBJECT_FREED && !life_event_is_end(finding->object.event))
        write_layout(out, name);
    if (name->host.size_bytes != 0)
        write_host(out, &name->host);
    if (name->is_raw_storage)
        json_bool(out, "raw_storage", True);
    write_fix(out, finding);
}

static void write_runs(Buffer *out, const Finding *finding) {
    json_begin_array(out, "unwritten");
    for (UInt i = 0; i < finding->n_runs; i++) {
        UnwrittenRuns runs = finding->runs[i];
        if (runs.stride_bits % 8 != 0) /* no period in bytes: give the stretch that holds them */
            runs = (UnwrittenRuns){runs.start_bit, (runs.count - 1) * runs.stride_bits + runs.length_bits, 0, 1};
        json_begin_object(out, NULL);
        write_extent(out, runs.start_bit, runs.length_bits);
        json_number(out, "stride", runs.stride_bits / 8);
        json_number(out, "count", runs.count);
        json_end_object(out);
    }
    json_end_array(out);
}

static void write_outside(Buffer *out, const Outside *outside) {
    if (outside->side == SIDE_INSIDE)
        return;
    json_begin_object(out, "outside");
    json_string(out, "side", outside->side == SIDE_AFTER ? "after" : "before");
    json_number(out, "bytes", outside->bytes_away);
    if (outside->n_elements != 0) {
        json_number(out, "elements", outside->elements_away);
        json_number(out, "length", outside->n_elements);
    }
    json_end_object(out);
}

static void write_origin(Buffer *out, const Finding *finding) {
    const Object *object = &finding->object;
    Bool is_of_unwritten = finding->provenance.source != NULL && finding->outside.side == SIDE_INSIDE &&
                           !kind_is_of_bounds(finding->use.kind);
    json_begin_object(out, "origin");
    json_string(out, "kind", object_kind_name(object->kind));
    write_stacks(out, finding->born, object->born);
    if (object->event != NULL) {
        json_begin_object(out, "lifetime");
        json_string(out, "event", life_event_name(object->event));
        write_trace(out, object->event->trace);
        json_end_object(out);
    }
    if (object->freed != NULL) {
        json_begin_object(out, "freed");
        write_trace(out, object->freed);
        json_end_object(out);
    }
    if (finding->name == NULL || !finding->name->size_is_unknown)
        json_number(out, "size", finding->size_bytes);
    json_signed_number(out, "offset", (Long)finding->offset_bits / 8);
    write_outside(out, &finding->outside);
    json_string(out, "label", object->label);
    if (finding->provenance.source != NULL) {
        json_number(out, "bit", finding->offset_bits % 8);
        json_bool(out, "certain", finding->certain);
        write_runs(out, finding);
    } else if (finding->leak != NULL || finding->name != NULL || finding->tensor != NULL) {
        json_bool(out, "certain", finding->certain);
    }
    if (finding->name != NULL)
        write_name(out, finding);
    if (finding->has_index)
        write_index(out, finding->index, finding->tensor->rank);
    if (finding->tensor != NULL)
        write_tensor(out, finding->tensor, is_of_unwritten ? &finding->unwritten : NULL);
    json_end_object(out);
}

/* The sentences after the message. Each has a JSON Pointer to its event, so that no stack is written twice. */
static void write_notes(Buffer *out, const Finding *finding) {
    json_begin_array(out, "notes");
    for (Word i = 1; i < VG_(sizeXA)(finding->notes); i++) {
        const Note *note = finding_note(finding, i);
        HChar in_history[32];
        VG_(sprintf)(in_history, "/history/%u", note->history_index);
        const HChar *pointers[] = {[NOTE_ORIGIN] = "/origin",
                                   [NOTE_FREE] = "/origin/freed",
                                   [NOTE_LIFETIME] = "/origin/lifetime",
                                   [NOTE_HISTORY] = in_history};
        json_begin_object(out, NULL);
        json_string(out, "text", note->sentence);
        if (note->frames.n_frames > 0 || note->python != NULL)
            json_string(out, "at", pointers[note->event]);
        json_end_object(out);
    }
    json_end_array(out);
}

void json_write_fingerprints(Buffer *out, const Fingerprints *fingerprints, const HChar *fingerprint_v1) {
    json_string(out, "fingerprint", fingerprints->current);
    json_number(out, "fingerprint_version", FINGERPRINT_VERSION);
    json_begin_array(out, "text_fingerprints");
    for (UInt i = 0; i < fingerprints->n_of_text; i++)
        json_string(out, NULL, fingerprints->of_text[i]);
    json_end_array(out);
    json_begin_array(out, "previous_fingerprints");
    json_string(out, NULL, fingerprint_v1);
    json_end_array(out);
}

static void write_leak(Buffer *out, const Leak *leak) {
    json_string(out, "kind", leak_kind_names[leak->record->kind].in_records);
    json_begin_object(out, "leak");
    json_number(out, "bytes", leak->of_cause.bytes);
    json_number(out, "blocks", leak->of_cause.blocks);
    json_number(out, "indirect_bytes", leak->of_cause.held_bytes);
    json_end_object(out);
}

void json_write_repeat(Buffer *out, const Finding *finding) {
    if (finding->leak != NULL)
        write_leak(out, finding->leak);
    else
        json_string(out, "kind", finding_kind_name(finding->use.kind));
    if (finding->fingerprints != NULL)
        json_write_fingerprints(out, finding->fingerprints, finding->fingerprint_v1);
    json_string(out, "test", finding->test);
    write_use(out, finding);
}

void json_write_finding(Buffer *out, const Finding *finding, const HChar *text) {
    json_string(out, "message", finding_note(finding, 0)->sentence);
    json_string(out, "headline", finding->headline);
    json_write_repeat(out, finding);
    json_number(out, "thread", finding->seen.tid);
    if (finding->object.kind != OBJECT_UNKNOWN)
        write_origin(out, finding);
    if (finding->provenance.source != NULL)
        write_history(out, &finding->provenance);
    write_notes(out, finding);
    json_string(out, "text", text);
    json_string(out, "suppression", finding->suppression);
}
