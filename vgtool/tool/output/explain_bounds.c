#include "output/explain_bounds.h"

#include "pub_tool_vki.h"

#include "naming/frame_kind.h"
#include "output/explain.h"
#include "output/phrases.h"
#include "vgcore/client.h"

/* "memcpy" for "memcpy@@GLIBC_2.14", and "strcpy" for "__GI_strcpy". */
static void add_copying_function(Buffer *out, const Finding *finding) {
    Frames frames = frames_of(finding->use.where);
    const HChar *name = frames.n_frames > 0 && frames.frames[0].function != NULL ? frames.frames[0].function : "a copy";
    name += string_starts_with(name, "__GI_") ? VG_(strlen)("__GI_") : 0;
    VG_(addBytesToXA)(out, name, (Word)VG_(strcspn)(name, "@"));
}

void bounds_add_headline(Buffer *out, const Finding *finding) {
    const Occurrence *seen = &finding->seen;
    FindingKind kind = finding->use.kind;
    if (kind == FINDING_INVALID_READ || kind == FINDING_INVALID_WRITE) {
        VG_(xaprintf)(out, "Invalid %s of size %lu", kind == FINDING_INVALID_READ ? "read" : "write", seen->size);
    } else if (kind == FINDING_UNADDRESSABLE_PARAM) {
        VG_(xaprintf)(out, "Syscall param %s points to unaddressable byte(s)", finding->use.parameter);
    } else if (kind == FINDING_UNADDRESSABLE_CHECK) {
        buffer_add(out, "Unaddressable byte(s) found during client check request");
    } else if (kind == FINDING_MISMATCHED_FREE) {
        buffer_add(out, "Mismatched free() / delete / delete []");
    } else {
        buffer_add(out, "Source and destination overlap in ");
        add_copying_function(out, finding);
        VG_(xaprintf)(out, "(0x%lx, 0x%lx", seen->address, seen->copied_from);
        if (seen->size != 0)
            VG_(xaprintf)(out, ", %lu", seen->size);
        buffer_add(out, ")");
    }
}

static void add_count(Buffer *out, ULong count, const HChar *unit) {
    if (count == 1)
        VG_(xaprintf)(out, "one %s", unit);
    else
        VG_(xaprintf)(out, "%llu %ss", count, unit);
}

static void add_whole(Buffer *out, const Finding *finding) {
    if (finding->tensor != NULL)
        phrase_tensor(out, finding->tensor);
    else
        phrase_object(out, finding);
}

/* "8 Items", "8 elements of type char *" */
static void add_elements(Buffer *out, const Outside *outside) {
    const HChar *type = outside->element_type;
    Bool has_plural = VG_(strpbrk)(type, "*[<(") == NULL && type[VG_(strlen)(type) - 1] != 's';
    if (has_plural) {
        add_count(out, outside->n_elements, type);
    } else {
        add_count(out, outside->n_elements, "element");
        VG_(xaprintf)(out, " of type %s", type);
    }
}

/* "items[8].stamp, one element past the end of 8 Items", "the byte just past the end of a 5-byte heap block" */
static void add_outside_place(Buffer *out, const Finding *finding) {
    const Outside *outside = &finding->outside;
    const HChar *edge = outside->side == SIDE_AFTER ? "past the end of " : "before the start of ";
    if (!finding->certain)
        buffer_add(out, "what is probably ");
    if (outside->n_elements != 0) {
        const HChar *variable = finding->name->variable;
        VG_(xaprintf)(out, "%s%s, ", variable != NULL ? variable : "element ", finding->name->path);
        add_count(out, outside->elements_away, "element");
        VG_(xaprintf)(out, " %s", edge);
        add_elements(out, outside);
        return;
    }
    if (finding->name != NULL && finding->name->field != NULL) {
        const Name *name = finding->name;
        buffer_add(out, name->field);
        if (name->rank != 0 && name->path[VG_(strlen)(name->path) - 1] == ']')
            VG_(xaprintf)(out, "[%lld]", name->index[name->rank - 1]);
        buffer_add(out, ", ");
    } else if (finding->has_index) {
        for (UInt axis = 0; axis < finding->tensor->rank; axis++)
            VG_(xaprintf)(out, "%s%lld", axis == 0 ? "element [" : ", ", finding->index[axis]);
        buffer_add(out, "], ");
    } else if (outside->bytes_away == 0) {
        buffer_add(out, "the memory just ");
    } else {
        buffer_add(out, "the memory ");
        add_count(out, outside->bytes_away, "byte");
        buffer_add(out, " ");
    }
    buffer_add(out, edge);
    add_whole(out, finding);
}

static void add_access_message(Buffer *out, const Finding *finding) {
    Bool is_check = finding->use.kind == FINDING_UNADDRESSABLE_CHECK, is_write = finding->seen.is_write;
    Bool is_freed = finding->object.kind == OBJECT_FREED;
    const HChar *access = is_check ? "A check of" : is_write ? "A write to" : "A read of";
    if (finding->seen.inspection == INSPECTED_FRESH)
        access = "This is";
    if (finding->outside.side != SIDE_INSIDE) {
        VG_(xaprintf)(out, "%s ", access);
        add_outside_place(out, finding);
        buffer_add(out, is_freed ? ", after the block was freed" : "");
    } else if (is_freed || finding->object.mark == MARK_NO_ACCESS) {
        phrase_subject(out, finding);
        VG_(xaprintf)(out, " was %s after ", is_check ? "checked" : is_write ? "written" : "read");
        buffer_add(out, is_freed ? "it was freed" : "the program marked it as not addressable");
    } else if (finding->seen.address < VKI_PAGE_SIZE) {
        VG_(xaprintf)(out, "%s address 0x%lx, probably through a null pointer", access, finding->seen.address);
    } else {
        Bool is_mapped = client_is_mapped(finding->seen.address + finding->seen.offset, 1);
        VG_(xaprintf)(out, "%s memory that %s", access, is_mapped ? "belongs to no block" : "is not mapped");
    }
}

static void add_mismatch_message(Buffer *out, const Finding *finding) {
    const Name *name = finding->name;
    buffer_add(out, "The block");
    if (name != NULL && name->variable != NULL)
        VG_(xaprintf)(out, " %sheld by %s", finding->certain ? "" : "probably ", name->variable);
    if (name != NULL && name->type != NULL)
        VG_(xaprintf)(out, " (%s)", name->type);
    const HChar *pair = finding->use.parameter, *slash = VG_(strchr)(pair, '/');
    buffer_add(out, " was allocated with ");
    VG_(addBytesToXA)(out, pair, slash - pair);
    VG_(xaprintf)(out, ", but released with %s", slash + 1);
}

static void add_overlap_message(Buffer *out, const Finding *finding) {
    Addr to = finding->seen.address, from = finding->seen.copied_from;
    buffer_add(out, "The destination of ");
    add_copying_function(out, finding);
    buffer_add(out, to == from ? " is its source" : " starts ");
    if (to != from) {
        add_count(out, to > from ? to - from : from - to, "byte");
        buffer_add(out, to > from ? " after its source" : " before its source");
    }
    if (finding->object.kind != OBJECT_UNKNOWN) {
        buffer_add(out, finding->certain ? ", in " : ", in what is probably ");
        if (finding->name != NULL && finding->name->field != NULL)
            VG_(xaprintf)(out, "%s of ", finding->name->field);
        add_whole(out, finding);
    }
}

/* Where the place lies in bytes, and where its object comes from. */
static void note_place(Finding *finding, Buffer *out) {
    const Outside *outside = &finding->outside;
    if (finding->provenance.source != NULL || finding->use.kind == FINDING_OVERLAP)
        buffer_add(out, finding->use.kind == FINDING_OVERLAP ? "The overlap starts at " : "It is ");
    else
        VG_(xaprintf)(out, "Address 0x%lx is ", finding->seen.address + finding->seen.offset);
    if (outside->side == SIDE_INSIDE)
        VG_(xaprintf)(out, "byte %llu of ", finding->offset_bits / 8);
    else
        VG_(xaprintf)
    (out, "%llu byte%s %s ", outside->bytes_away, outside->bytes_away == 1 ? "" : "s",
     outside->side == SIDE_AFTER ? "after" : "before");
    phrase_object(out, finding);
    explain_birth(finding, out, ",");
}

void bounds_explain(Finding *finding, Buffer *out) {
    const Occurrence *seen = &finding->seen;
    if (finding->use.kind == FINDING_MISMATCHED_FREE)
        add_mismatch_message(out, finding);
    else if (finding->use.kind == FINDING_OVERLAP)
        add_overlap_message(out, finding);
    else
        add_access_message(out, finding);
    finding_add_note(finding, out, NO_FRAMES, NULL);
    if (finding->object.kind != OBJECT_UNKNOWN)
        note_place(finding, out);
    if (kind_is_of_bounds(finding->use.kind) && seen->offset != 0) {
        VG_(xaprintf)
        (out, "The access is of %lu bytes from 0x%lx, and is valid for the first %lu", seen->size, seen->address,
         seen->offset);
        finding_add_note(finding, out, NO_FRAMES, NULL);
    }
}
