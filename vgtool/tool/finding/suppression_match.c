#include "finding/suppression.h"

#include "pub_tool_seqmatch.h"

#include "finding/frame_match.h"
#include "finding/old_entries.h"
#include "naming/embedded_library.h"
#include "naming/frame_kind.h"
#include "trace/python.h"

static Bool matches(const HChar *pattern, const HChar *name) {
    return name != NULL && VG_(string_match)(pattern, name);
}

static Bool any_function_matches(const HChar *pattern, Frames frames) {
    for (UInt i = 0; i < frames.n_frames; i++) {
        if (function_matches(pattern, frames.frames[i].function))
            return True;
    }
    return False;
}

static Bool origin_matches(const HChar *pattern, const CauseSite *cause_site) {
    const PythonStack *stack = cause_site->born == NULL ? NULL : cause_site->born->python;
    for (; stack != NULL; stack = python_caller(stack)) {
        if (matches(pattern, python_frame(stack)->function))
            return True;
    }
    return any_function_matches(pattern, cause_site->born_frames) ||
           (cause_site->kind == OBJECT_STACK && any_function_matches(pattern, cause_site->owner.declaration)) ||
           any_function_matches(pattern, frames_as_symbols(cause_site->born, False));
}

/* malloc, operator new, and the standard library's allocators on the way to them. */
static Bool only_allocates(const Frame *frame) {
    return object_is_preload(frame->object) || string_starts_with(frame->function, "operator new") ||
           function_is_standard(frame->function);
}

static Bool allocator_matches(const HChar *pattern, const CauseSite *cause_site) {
    Frames frames = cause_site->born_frames;
    for (UInt i = 0; i < frames.n_frames && cause_site->kind == OBJECT_HEAP; i++) {
        const Frame *frame = &frames.frames[i];
        if (!only_allocates(frame))
            return function_matches(pattern, frame->function) || matches(pattern, frame->object) ||
                   (frame->function == NULL && pattern[0] == '(' && matches(pattern, embedded_library_at(frame->ip)));
    }
    return False;
}

/* "Stats::count" is of the type Stats, wherever that is nested. */
static Bool owner_matches(const HChar *pattern, const HChar *field) {
    Buffer *members = buffer_new();
    VG_(xaprintf)(members, "%s::*", pattern);
    Bool result = matches(buffer_string(members), field);
    buffer_free(members);
    return result;
}

static Bool type_matches(const HChar *pattern, const HChar *type, const HChar *aggregate, const HChar *field) {
    return matches(pattern, type) || matches(pattern, aggregate) || owner_matches(pattern, field);
}

/* One of version 1 matches only the allocation site that had it, however many others the cause has now. */
static Bool fingerprint_matches(const HChar *pattern, const CauseSite *cause_site) {
    const Fingerprints *fingerprints = &cause_site->cause->fingerprints;
    for (UInt i = 0; i < fingerprints->n_of_text; i++) {
        if (string_equals(pattern, fingerprints->of_text[i]))
            return True;
    }
    return matches(pattern, fingerprints->current) || matches(pattern, cause_site->fingerprint_v1);
}

static Bool condition_holds(const SuppressionLine *line, const CauseSite *cause_site) {
    const HChar *pattern = line->pattern;
    const OwnerName *owner = &cause_site->owner;
    switch (line->kind) {
    case LINE_FIELD:
        return matches(pattern, cause_site->field) || matches(pattern, owner->field);
    case LINE_TYPE:
        return type_matches(pattern, cause_site->type, cause_site->aggregate, cause_site->field) ||
               type_matches(pattern, owner->type, owner->aggregate, owner->field);
    case LINE_VARIABLE:
        return matches(pattern, cause_site->variable) || matches(pattern, owner->variable);
    case LINE_TENSOR:
        return matches(pattern, cause_site->tensor_name) || matches(pattern, cause_site->tensor_name_v1);
    case LINE_ORIGIN:
        return origin_matches(pattern, cause_site);
    case LINE_ALLOCATOR:
        return allocator_matches(pattern, cause_site);
    default:
        return fingerprint_matches(pattern, cause_site);
    }
}

static Bool conditions_hold(const Suppression *entry, const CauseSite *cause_site) {
    for (Word i = 0; i < VG_(sizeXA)(entry->conditions); i++) {
        if (!condition_holds(VG_(indexXA)(entry->conditions, i), cause_site))
            return False;
    }
    return True;
}

static Bool kind_matches(const Suppression *entry, const Use *use) {
    Bool size_matches = entry->value_size == 0 || use->value_size == 0 || entry->value_size == use->value_size;
    return (entry->kinds & 1U << use->kind) != 0 && size_matches &&
           (entry->parameter == NULL || string_equals(use->parameter, entry->parameter));
}

static Suppression *entry_at(Word index) {
    return *(Suppression **)VG_(indexXA)(suppressions(), index);
}

/* Here and below the last entry comes first, as in Memcheck. */
Suppression *suppression_for_use(const Use *use) {
    Frames frames = frames_as_symbols(use->where, False);
    for (Word i = VG_(sizeXA)(suppressions()); i-- > 0;) {
        Suppression *entry = entry_at(i);
        if (kind_matches(entry, use) && VG_(sizeXA)(entry->conditions) == 0 && frames_match(entry->frames, frames))
            return entry;
    }
    return NULL;
}

static Bool stack_matches(const Suppression *entry, const Trace *trace) {
    return frames_match(entry->frames, frames_of(trace)) ||
           frames_match(entry->frames, frames_as_symbols(trace, True)) ||
           frames_match(entry->frames, frames_as_symbols(trace, False));
}

/* Whether the entry matches a tensor only by what release 0.1.0 called it. */
static Bool matches_as_released(const Suppression *entry, const CauseSite *cause_site) {
    CauseSite today = *cause_site;
    today.tensor_name_v1 = NULL;
    today.fingerprint_v1[0] = '\0';
    return cause_site->kind == OBJECT_TENSOR && !conditions_hold(entry, &today);
}

Suppression *suppression_for_cause_site(const Use *use, const CauseSite *cause_site) {
    for (Word i = VG_(sizeXA)(suppressions()); i-- > 0;) {
        Suppression *entry = entry_at(i);
        Bool of_read = (entry->kinds & KIND_FREED_READ) != 0 && cause_site->freed_read != NULL;
        if ((of_read || kind_matches(entry, use)) && conditions_hold(entry, cause_site) &&
            stack_matches(entry, of_read ? cause_site->freed_read : use->where)) {
            if (matches_as_released(entry, cause_site))
                old_entries_note_match(entry, cause_site);
            return entry;
        }
    }
    return NULL;
}

Suppression *suppression_for_leak(LeakKind kind, const Trace *born, const CauseSite *cause_site) {
    for (Word i = VG_(sizeXA)(suppressions()); i-- > 0;) {
        Suppression *entry = entry_at(i);
        if (!leak_set_has(entry->leak_kinds, kind))
            continue;
        if (cause_site != NULL
                ? conditions_hold(entry, cause_site) && stack_matches(entry, born)
                : VG_(sizeXA)(entry->conditions) == 0 && frames_match(entry->frames, frames_as_symbols(born, False)))
            return entry;
    }
    return NULL;
}

Bool suppressions_have_leaks(LeakKind kind) {
    for (Word i = 0; i < VG_(sizeXA)(suppressions()); i++) {
        if (!entry_at(i)->is_default && leak_set_has(entry_at(i)->leak_kinds, kind))
            return True;
    }
    return False;
}

void suppression_generate_for_leak(Buffer *out, LeakKind kind, const CauseSite *cause_site) {
    buffer_add(out, "{\n   <insert_a_suppression_name_here>\n   undefgrind:Leak\n");
    VG_(xaprintf)(out, "   match-leak-kinds: %s\n", leak_kind_names[kind].in_options);
    VG_(xaprintf)(out, "   fingerprint:%s\n   ...\n}\n", cause_site->cause->fingerprints.current);
}

/* What a line cannot hold becomes a wildcard. */
static void add_condition(Buffer *out, const HChar *prefix, const HChar *name) {
    VG_(xaprintf)(out, "   %s:", prefix);
    for (const HChar *c = name; *c != '\0'; c++) {
        Bool lost = (UChar)*c < ' ' || *c == '\\' || (*c == ' ' && (c == name || c[1] == '\0'));
        VG_(addBytesToXA)(out, lost ? "?" : c, 1);
    }
    buffer_add(out, "\n");
}

/* Adds the innermost function of the program's own on the origin's stack. */
static void add_origin(Buffer *out, const CauseSite *cause_site) {
    if (cause_site->born != NULL && cause_site->born->python != NULL && cause_site->kind != OBJECT_STACK) {
        add_condition(out, "origin", python_user_frame(cause_site->born->python)->function);
        return;
    }
    for (UInt i = 0; i < cause_site->born_frames.n_frames; i++) {
        const Frame *frame = &cause_site->born_frames.frames[i];
        HChar bare[BARE_NAME_BYTES];
        function_bare_name(frame->function, bare);
        if (bare[0] != '\0' && !frame_is_system(frame)) {
            add_condition(out, "origin", bare);
            return;
        }
    }
}

/* Names say what an entry is for, and outlive a refactoring. The fingerprint stands in where they could hide another
   cause, or miss a part of this one. */
void suppression_generate(Buffer *out, const CauseSite *cause_site) {
    Bool by_name =
        cause_site->certain && !cause_site->is_one_use && !cause_site->has_ended && cause_site->kind != OBJECT_FREED;
    const HChar *tensor = cause_site->tensor_name;
    buffer_add(out, "{\n   <insert_a_suppression_name_here>\n   undefgrind:Any\n");
    if (by_name && cause_site->field != NULL && !cause_site->padding) {
        add_condition(out, "field", cause_site->field);
        add_origin(out, cause_site);
    } else if (by_name && cause_site->kind == OBJECT_STACK && cause_site->variable != NULL && !cause_site->padding) {
        add_condition(out, "variable", cause_site->variable);
        add_origin(out, cause_site);
    } else if (by_name && tensor != NULL && tensor[0] != '\0' && VG_(strpbrk)(tensor, "0123456789") == NULL) {
        add_condition(out, "tensor", tensor);
        add_origin(out, cause_site);
    } else {
        add_condition(out, "fingerprint", cause_site->cause->fingerprints.current);
    }
    buffer_add(out, "   ...\n}\n");
}
