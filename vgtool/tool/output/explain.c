#include "output/explain.h"

#include "pub_tool_debuginfo.h"
#include "pub_tool_mallocfree.h"

#include "naming/frame_kind.h"
#include "output/explain_bounds.h"
#include "output/explain_leak.h"
#include "output/explain_lifetime.h"
#include "output/history.h"
#include "output/phrases.h"

enum { SHOWN_MEMBERS = 24 };

/* Log parsers know these word for word, and count every line that holds one: no note may. */
static HChar *make_headline(const Finding *finding) {
    const Use *use = &finding->use;
    Buffer *out = buffer_new();
    switch (use->kind) {
    case FINDING_CONDITION:
        buffer_add(out, "Conditional jump or move depends on uninitialised value(s)");
        break;
    case FINDING_VALUE:
    case FINDING_DEVICE_COPY:
    case FINDING_WORKER_BATCH:
    case FINDING_ARGUMENT:
    case FINDING_RESULT:
        VG_(xaprintf)(out, "Use of uninitialised value of size %lu", finding->seen.size);
        break;
    case FINDING_SYSCALL_PARAM:
        VG_(xaprintf)(out, "Syscall param %s ", use->parameter != NULL ? use->parameter : "(unknown)");
        buffer_add(out, use->value_size != 0 ? "contains uninitialised byte(s)" : "points to uninitialised byte(s)");
        break;
    case FINDING_CLIENT_CHECK:
        buffer_add(out, "Uninitialised byte(s) found during client check request");
        break;
    case FINDING_INVALID_FREE:
        buffer_add(out, "Invalid free() / delete / delete[] / realloc()");
        break;
    case FINDING_LEAK: /* explain_leak words it */
        break;
    default:
        bounds_add_headline(out, finding);
    }
    return buffer_finish(out);
}

static void note(Finding *finding, Buffer *out) {
    finding_add_note(finding, out, NO_FRAMES, NULL);
}

/* What happens to a tensor is told by its Python lines alone, where there are some. */
static void note_at(Finding *finding, Buffer *out, NoteEvent event, Bool about_tensor) {
    const Trace *trace = event == NOTE_FREE ? finding->object.freed : finding->object.born;
    const PythonStack *python = trace == NULL ? NULL : trace->python;
    finding_add_note(finding, out, about_tensor && python != NULL ? NO_FRAMES : frames_of(trace), python)->event =
        event;
}

void explain_birth(Finding *finding, Buffer *out, const HChar *comma) {
    const Object *object = &finding->object;
    if (object->kind == OBJECT_STACK) {
        if (finding->born.n_frames > 0)
            buffer_add(out,
                       finding->name != NULL && finding->name->variable != NULL ? ", declared" : " of the function");
        finding_add_note(finding, out, finding->born, NULL)->event = NOTE_ORIGIN;
        return;
    }
    if (object->kind == OBJECT_GLOBAL || object->kind == OBJECT_LIFETIME) {
        note(finding, out);
        return;
    }
    Bool is_forbidden = object->mark == MARK_NO_ACCESS && kind_is_of_bounds(finding->use.kind);
    const HChar *marked = is_forbidden ? "marked as not addressable" : "marked undefined";
    VG_(xaprintf)(out, "%s %s", comma, object->kind == OBJECT_CLIENT ? marked : "allocated");
    if (object->born == NULL)
        buffer_add(out, " at an unknown place");
    note_at(finding, out, NOTE_ORIGIN, False);
    if (object->freed != NULL) {
        buffer_add(out, "The block was freed");
        note_at(finding, out, NOTE_FREE, False);
    }
}

static void explain_free(Finding *finding, Buffer *out) {
    const HChar *symbol = NULL;
    PtrdiffT offset = 0;
    Addr pointer = finding->seen.address;
    ObjectKind kind = finding->object.kind;
    if (kind == OBJECT_FREED && finding->offset_bits == 0)
        buffer_add(out, "The block had already been freed");
    else if (kind == OBJECT_STACK)
        buffer_add(out, "The pointer is into the stack, not to a heap block");
    else if (kind != OBJECT_UNKNOWN)
        buffer_add(out, "The pointer is not the start of a live heap block");
    else if (VG_(get_datasym_and_offset)(VG_(current_DiEpoch)(), pointer, &symbol, &offset))
        VG_(xaprintf)(out, "The pointer is to byte %ld of the global %s, not to a heap block", offset, symbol);
    else
        buffer_add(out, "The pointer is not in any heap block, live or lately freed");
    note(finding, out);
    if (kind == OBJECT_UNKNOWN)
        return;
    VG_(xaprintf)(out, "Address 0x%lx is byte %llu of ", pointer, finding->offset_bits / 8);
    phrase_object(out, finding);
    explain_birth(finding, out, ",");
}

static void note_tensor(Finding *finding, Buffer *out) {
    const Unwritten *unwritten = &finding->unwritten;
    if (unwritten->count > 0) {
        VG_(xaprintf)(out, "Unwritten then: %s, %s", unwritten->text, unwritten->partial ? "at least " : "");
        VG_(xaprintf)(out, "%llu of %llu elements. ", unwritten->count, unwritten->elements);
    }
    buffer_add(out, "The tensor was created");
    if (finding->tensor->in_graph.operation != NULL)
        VG_(xaprintf)(out, " as %s", finding->tensor->in_graph.operation);
    note_at(finding, out, NOTE_ORIGIN, finding->tensor->born->python != NULL);
}

static void note_place(Finding *finding, Buffer *out) {
    const Name *name = finding->name;
    if (name->type == NULL && finding->object.kind == OBJECT_LIFETIME)
        return;
    if (name->type == NULL && finding->object.kind != OBJECT_STACK) { /* the message has given the offset */
        buffer_add(out, "It was");
        explain_birth(finding, out, "");
        return;
    }
    if (name->is_raw_storage) {
        VG_(xaprintf)
        (out, "It is in the raw storage%s%s, whose object is of unknown type, in ",
         name->expression != NULL ? " of " : "", name->expression != NULL ? name->expression : "");
        phrase_object(out, finding);
        explain_birth(finding, out, ",");
        return;
    }
    buffer_add(out, finding->certain || name->type == NULL ? "It is " : "It is probably ");
    if (name->field != NULL && name->expression != NULL)
        VG_(xaprintf)(out, "%s, ", name->expression);
    if (name->type == NULL || name->leaf_length_bits == 0) {
        VG_(xaprintf)(out, "byte %llu of ", finding->offset_bits / 8);
    } else if (name->leaf_length_bits != 8 * finding->size_bytes) {
        phrase_bits(out, name->leaf_start_bit, name->leaf_length_bits);
        buffer_add(out, " of ");
    } else if (name->field != NULL) {
        buffer_add(out, "all of ");
    }
    phrase_object(out, finding);
    explain_birth(finding, out, ",");
}

static void add_to_list(Buffer *out, UInt *count, const HChar *item) {
    if (*count <= SHOWN_MEMBERS)
        VG_(xaprintf)(out, "%s%s", *count == 0 ? "" : ", ", *count < SHOWN_MEMBERS ? item : "...");
    ++*count;
}

static void note_other_members(Finding *finding, Buffer *out) {
    const Name *name = finding->name;
    UInt unwritten = 0, others = 0;
    Bool all_seen = !name->members_omitted;
    VG_(xaprintf)(out, "Also unwritten in this %s at the first read: ", name->aggregate);
    for (UInt i = 0; i < name->n_members; i++) {
        const Member *member = &name->members[i];
        others += member->path != NULL && !member->is_cause;
        all_seen &= member->state != MEMBER_UNSEEN;
        if (member_is_also_unwritten(member))
            add_to_list(out, &unwritten, member->path);
    }
    if (unwritten == 0) {
        buffer_clear(out);
        if (others == 0 || !all_seen)
            return;
        VG_(xaprintf)(out, "All %smembers of this %s were initialised", name->padding ? "" : "other ", name->aggregate);
    }
    note(finding, out);
}

static void note_unwritten(Finding *finding, Buffer *out) {
    const Name *name = finding->name;
    if (name->aggregate != NULL) {
        note_other_members(finding, out);
    } else if (finding->n_runs > 0 && (finding->object.kind != OBJECT_STACK || name->variable != NULL)) {
        const UnwrittenRuns *first = &finding->runs[0];
        if (first->length_bits != 8 * finding->size_bytes) {
            buffer_add(out, "Unwritten at the first read: ");
            phrase_runs(out, finding);
            note(finding, out);
        } else if (first->length_bits != name->leaf_length_bits) {
            buffer_add(out, "None of it had been written at the first read");
            note(finding, out);
        }
    }
    if (name->padding) {
        buffer_add(out, "Assigning values leaves padding undefined: leave these bytes out of the use, or clear them");
        note(finding, out);
    }
}

static void note_fix(Finding *finding, Buffer *out) {
    const Fix *fix = &finding->name->fix;
    for (UInt i = 0; i < fix->n_members && fix->members[i].file != NULL; i++) {
        const Frame *member = &fix->members[i];
        VG_(xaprintf)
        (out, i == 0 ? "%s is declared at %s:%u" : ", and %s at %s:%u", member->function, member->file, member->line);
    }
    if (*buffer_string(out) != '\0')
        note(finding, out);
    if (finding_has_constructor(finding)) {
        VG_(xaprintf)
        (out, "The constructor %s, at %s:%u, left ", fix->maker.function, fix->maker.file, fix->maker.line);
        VG_(xaprintf)(out, "%s unset", fix->n_members > 1 ? fix->members[1].function : "it");
        note(finding, out);
    }
}

/* One use is blamed on one tensor, so a second weight that was not loaded would show only when the first is fixed. */
static void note_rest_of_model(Finding *finding, Buffer *out) {
    XArray *paths = VG_(newXA)(VG_(malloc), "report.model", VG_(free), sizeof(HChar *));
    tensor_list_unwritten_in_model(finding->tensor, paths);
    UInt count = 0;
    for (Word i = 0; i < VG_(sizeXA)(paths); i++) {
        if (i == 0)
            VG_(xaprintf)(out, "Also unwritten in this model, in whole or in part (%ld): ", VG_(sizeXA)(paths));
        add_to_list(out, &count, *(const HChar **)VG_(indexXA)(paths, i));
    }
    if (count > 0)
        note(finding, out);
    VG_(deleteXA)(paths);
}

static void note_call(Finding *finding, Buffer *out) {
    Frames frames = frames_of(finding->use.where);
    UInt callee = 0;
    while (callee + 1 < frames.n_frames && frames.frames[callee].inlined)
        callee++;
    if (finding->use.kind == FINDING_ARGUMENT)
        VG_(xaprintf)(out, "It is passed as the parameter %s of ", finding->use.parameter);
    else
        buffer_add(out, "It is returned from ");
    buffer_add(out, frames.frames[callee].function != NULL ? frames.frames[callee].function : "an unnamed function");
    note(finding, out);
}

static void note_use(Finding *finding, Buffer *out) {
    const Occurrence *seen = &finding->seen;
    const Use *use = &finding->use;
    if (use->kind == FINDING_CONDITION || seen->inspection != NOT_INSPECTED)
        return;
    if (use->kind == FINDING_ARGUMENT || use->kind == FINDING_RESULT)
        note_call(finding, out);
    if (seen->undefined != NULL) {
        buffer_add(out, "Undefined bits of the value used: 0x");
        finding_add_bits(out, finding);
        note(finding, out);
        return;
    }
    buffer_add(out, "The buffer");
    if (use->kind == FINDING_DEVICE_COPY)
        VG_(xaprintf)(out, " that %s copies to a device", use->parameter != NULL ? use->parameter : "the program");
    if (use->kind == FINDING_WORKER_BATCH)
        buffer_add(out, " that a DataLoader's worker sends as its batch");
    VG_(xaprintf)(out, " has this at offset %lu. ", seen->offset);
    VG_(xaprintf)(out, "%lu of its %lu bytes are undefined", seen->undefined_bytes, seen->size);
    UInt count = 0;
    for (Word i = 0; i < VG_(sizeXA)(finding->members); i++) {
        buffer_add(out, i == 0 ? ": " : "");
        add_to_list(out, &count, *(const HChar **)VG_(indexXA)(finding->members, i));
    }
    note(finding, out);
}

static void explain_origin(Finding *finding, Buffer *out) {
    Bool freed = finding->object.kind == OBJECT_FREED;
    phrase_subject(out, finding);
    const LifeEvent *event = finding->object.event;
    if (event != NULL)
        buffer_add(out, lifetime_predicate(event, finding->seen.inspection != INSPECTED_FRESH));
    else if (finding->seen.inspection == INSPECTED_FRESH)
        buffer_add(out, freed ? " has been freed" : " has not been written");
    else if (freed)
        buffer_add(out, " was read after it was freed");
    else if (finding->object.kind == OBJECT_CLIENT)
        buffer_add(out, " was read after the program marked it undefined");
    else if (finding->tensor != NULL)
        buffer_add(out, " was read before it was written");
    else
        buffer_add(out, finding->name->padding ? " was read" : " was read before it was initialised");
    note(finding, out);

    if (finding->tensor != NULL)
        note_tensor(finding, out);
    else
        note_place(finding, out);
    if (event != NULL)
        lifetime_explain(finding, out);
    history_explain(finding);
    if (finding->provenance.times_zero) {
        buffer_add(out, "It was multiplied by zero, but that does not mask it: garbage may be NaN or infinite, and ");
        buffer_add(out, "0 * NaN is NaN. Select with a condition, such as where(), or write it first");
        note(finding, out);
    }
    if (finding->tensor != NULL) {
        note_rest_of_model(finding, out);
    } else if (!freed && !life_event_is_end(event)) {
        note_unwritten(finding, out);
        note_fix(finding, out);
    }
}

void explain(Finding *finding) {
    if (finding->leak != NULL) {
        explain_leak(finding);
        return;
    }
    Buffer *out = buffer_new();
    finding->headline = make_headline(finding);
    if (finding->use.kind == FINDING_INVALID_FREE) {
        explain_free(finding, out);
    } else if (kind_is_of_bounds(finding->use.kind)) {
        bounds_explain(finding, out);
    } else if (finding->outside.side != SIDE_INSIDE) {
        bounds_explain(finding, out);
        history_explain(finding);
        note_use(finding, out);
    } else if (finding->object.kind == OBJECT_UNKNOWN) {
        buffer_add(out, "A value of unknown origin was used before it was initialised");
        note(finding, out);
        note_use(finding, out);
    } else {
        explain_origin(finding, out);
        note_use(finding, out);
    }
    buffer_free(out);
}
