#include "finding/finding.h"

#include "pub_tool_mallocfree.h"

#include "finding/bad_access.h"
#include "finding/cause.h"
#include "finding/outside.h"
#include "memory/life_event.h"
#include "naming/frame_kind.h"
#include "trace/python.h"

const HChar *finding_kind_name(FindingKind kind) {
    static const HChar *const names[] = {
        [FINDING_CONDITION] = "UninitCondition",
        [FINDING_VALUE] = "UninitValue",
        [FINDING_SYSCALL_PARAM] = "SyscallParam",
        [FINDING_CLIENT_CHECK] = "ClientCheck",
        [FINDING_DEVICE_COPY] = "DeviceCopy",
        [FINDING_INVALID_FREE] = "InvalidFree",
        [FINDING_INVALID_READ] = "InvalidRead",
        [FINDING_INVALID_WRITE] = "InvalidWrite",
        [FINDING_UNADDRESSABLE_PARAM] = "SyscallParam",
        [FINDING_UNADDRESSABLE_CHECK] = "ClientCheck",
        [FINDING_MISMATCHED_FREE] = "MismatchedFree",
        [FINDING_OVERLAP] = "Overlap",
        [FINDING_WORKER_BATCH] = "WorkerBatch",
        [FINDING_ARGUMENT] = "UninitArgument",
        [FINDING_RESULT] = "UninitReturn",
    };
    return names[kind];
}

const HChar *object_kind_name(ObjectKind kind) {
    static const HChar *const names[] = {
        [OBJECT_UNKNOWN] = "unknown", [OBJECT_HEAP] = "heap",     [OBJECT_STACK] = "stack",
        [OBJECT_POOL] = "pool",       [OBJECT_TENSOR] = "tensor", [OBJECT_FREED] = "freed",
        [OBJECT_CLIENT] = "client",   [OBJECT_GLOBAL] = "global", [OBJECT_LIFETIME] = "object",
    };
    return names[kind];
}

Note *finding_add_note(Finding *finding, Buffer *sentence, Frames frames, const PythonStack *python) {
    Note note = {.sentence = string_copy(buffer_string(sentence)), .frames = frames, .python = python};
    buffer_clear(sentence);
    return VG_(indexXA)(finding->notes, VG_(addToXA)(finding->notes, &note));
}

Bool finding_has_constructor(const Finding *finding) {
    return finding->name != NULL && finding->name->fix.is_constructor && finding->name->fix.maker.file != NULL &&
           finding->object.kind != OBJECT_FREED && finding->object.kind != OBJECT_CLIENT &&
           !life_event_is_end(finding->object.event);
}

Bool member_is_also_unwritten(const Member *member) {
    if (member->path == NULL || member->is_cause)
        return False;
    return member->state == MEMBER_UNWRITTEN || (member->state == MEMBER_PARTLY_WRITTEN && !member->may_be_unset);
}

void finding_add_bits(Buffer *out, const Finding *finding) {
    for (UInt i = finding->use.value_size; i-- > 0;)
        VG_(xaprintf)(out, "%02x", (UInt)finding->seen.undefined->u8[i]);
}

static void add_runs(Finding *finding, UnwrittenRuns runs) {
    if (finding->n_runs < FINDING_MAX_RUNS)
        finding->runs[finding->n_runs++] = runs;
    else
        finding->runs_omitted = True;
}

/* Keeps the part of the snapshot that lies in bits [start, end) of the object, and counts it from `start`. */
static void clip_snapshot(Finding *finding, const Snapshot *snapshot, Long start, Long end) {
    finding->runs_omitted = (Long)snapshot->start * 8 > (start > 0 ? start : 0) || (Long)snapshot->end * 8 < end;
    for (UInt i = 0; i < snapshot->n_runs; i++) {
        UnwrittenRuns runs = snapshot->runs[i];
        Long first = (Long)runs.start_bit, length = (Long)runs.length_bits, stride = (Long)runs.stride_bits;
        if (first >= start && first + (Long)(runs.count - 1) * stride + length <= end) {
            runs.start_bit = first - start;
            add_runs(finding, runs);
            continue;
        }
        for (ULong n = 0; n < runs.count && first < end; n++, first += stride) {
            Long from = first > start ? first : start, to = first + length < end ? first + length : end;
            if (from < to)
                add_runs(finding, (UnwrittenRuns){from - start, to - from, 0, 1});
        }
    }
}

static void set_object(Finding *finding, const Object *object, ULong offset_bits) {
    finding->object = *object;
    finding->born = frames_of(object->born);
    finding->size_bytes = object->size;
    finding->offset_bits = offset_bits;
}

/* The lines that a model was exported from are shown as if the runtime had called them. */
static const Trace *with_model_source(const Trace *born, const Tensor *tensor) {
    const PythonStack *source = tensor->in_graph.source;
    return source != NULL ? trace_with_python(born, python_stack_join(source, born->python)) : born;
}

static void trace_origin(Finding *finding) {
    Provenance *provenance = &finding->provenance;
    if (!origin_explain(finding->seen.origin, provenance) || provenance->source->object.kind == OBJECT_UNKNOWN) {
        provenance->source = NULL;
        return;
    }
    const Source *source = provenance->source;
    if (source->placement.side != SIDE_INSIDE) {
        finding_locate_source(finding);
        return;
    }
    set_object(finding, &source->object, provenance->bit_offset);
    finding->tensor = source->object.kind == OBJECT_TENSOR ? tensor_from_tag(source->object.tag) : NULL;
    if (finding->tensor != NULL) {
        finding->object.born = with_model_source(finding->object.born, finding->tensor);
        finding->tensor_name = tensor_name(finding->tensor, &finding->certain);
        finding->has_index = tensor_index_of_bit(finding->tensor, provenance->bit_offset, finding->index);
        tensor_unwritten(finding->tensor, &source->unwritten, &finding->unwritten);
    } else {
        Name *name = finding->name = naming_describe((Place){source, provenance->bit_offset});
        finding->certain = name->certain || (name->type == NULL && name->variable == NULL);
        finding->size_bytes = name->size_bytes;
        finding->offset_bits = name->offset_bits;
        if (source->object.kind == OBJECT_STACK)
            finding->born = name->declaration;
    }
    Long start = (Long)(provenance->bit_offset - finding->offset_bits);
    clip_snapshot(finding, &source->unwritten, start, start + 8 * (Long)finding->size_bytes);
}

static void list_members(Finding *finding, Bool padding) {
    const XArray *cause_sites = finding->seen.cause_sites;
    for (Word i = 0; cause_sites != NULL && i < VG_(sizeXA)(cause_sites); i++) {
        const CauseSite *cause_site = cause_site_at(cause_sites, i);
        if (cause_site->member != NULL && cause_site->padding == padding)
            VG_(addToXA)(finding->members, &cause_site->member);
    }
}

Finding *finding_new(const Use *use, const Occurrence *seen) {
    Finding *finding = VG_(calloc)("report.finding", 1, sizeof *finding);
    finding->use = *use;
    finding->seen = *seen;
    finding->certain = True;
    finding->notes = VG_(newXA)(VG_(malloc), "report.notes", VG_(free), sizeof(Note));
    finding->members = VG_(newXA)(VG_(malloc), "report.members", VG_(free), sizeof(HChar *));
    list_members(finding, False);
    list_members(finding, True);
    if (use->kind == FINDING_INVALID_FREE) {
        Object object;
        object_at(seen->tid, seen->address, &object);
        if (object.kind != OBJECT_UNKNOWN)
            set_object(finding, &object, 8 * (seen->address - object.start));
        if (object.kind == OBJECT_HEAP || object.kind == OBJECT_FREED || object.kind == OBJECT_POOL)
            outside_name_whole(finding, &(Source){.object = object}, (Long)(seen->address - object.start));
    } else if (kind_is_of_bounds(use->kind)) {
        finding_locate_access(finding);
    } else if (use->kind != FINDING_LEAK) {
        trace_origin(finding);
    }
    return finding;
}

void finding_free(Finding *finding) {
    for (Word i = 0; i < VG_(sizeXA)(finding->notes); i++)
        VG_(free)(finding_note(finding, i)->sentence);
    VG_(deleteXA)(finding->notes);
    VG_(deleteXA)(finding->members);
    if (finding->name != NULL)
        naming_free(finding->name);
    VG_(free)(finding->headline);
    VG_(free)(finding);
}
