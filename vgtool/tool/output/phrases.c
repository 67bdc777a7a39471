#include "output/phrases.h"

enum { SHOWN_RUNS = 6 };

void phrase_tensor(Buffer *out, const Tensor *tensor) {
    Bool certain = True;
    const HChar *name = tensor_name(tensor, &certain);
    if (name == NULL)
        buffer_add(out, "an unnamed tensor (");
    else
        VG_(xaprintf)(out, certain ? "tensor \"%s\" (" : "a tensor that is probably \"%s\" (", name);
    if (tensor->framework != NULL)
        VG_(xaprintf)(out, "%s, ", tensor->framework);
    if (tensor->dtype != NULL)
        VG_(xaprintf)(out, "%s, ", tensor->dtype);
    buffer_add(out, "shape [");
    for (UInt axis = 0; axis < tensor->rank; axis++)
        VG_(xaprintf)(out, "%s%lld", axis == 0 ? "" : ", ", tensor->axes[axis].length);
    buffer_add(out, "])");
}

static void add_range(Buffer *out, const HChar *unit, ULong first, ULong count) {
    if (count <= 1)
        VG_(xaprintf)(out, "%s %llu", unit, first);
    else
        VG_(xaprintf)(out, "%ss %llu..%llu", unit, first, first + count - 1);
}

void phrase_bits(Buffer *out, ULong start_bit, ULong length_bits) {
    if (start_bit % 8 == 0 && length_bits % 8 == 0) {
        add_range(out, "byte", start_bit / 8, length_bits / 8);
        return;
    }
    add_range(out, "bit", start_bit % 8, length_bits);
    VG_(xaprintf)(out, start_bit % 8 + length_bits <= 8 ? " of byte %llu" : " from byte %llu", start_bit / 8);
}

/* "an 8-byte", "an 11-byte", "a 110-byte" */
static void add_sized_article(Buffer *out, ULong size) {
    ULong leading = size;
    while (leading >= 1000)
        leading /= 1000;
    Bool vowel = leading == 8 || leading == 11 || leading == 18 || leading / 10 == 8 || leading / 100 == 8;
    VG_(xaprintf)(out, "%s %llu-byte ", vowel ? "an" : "a", size);
}

void phrase_object(Buffer *out, const Finding *finding) {
    static const HChar *const nouns[] = {
        [OBJECT_HEAP] = "heap block", [OBJECT_STACK] = "stack frame", [OBJECT_POOL] = "block of a pool",
        [OBJECT_TENSOR] = "tensor",   [OBJECT_FREED] = "heap block",  [OBJECT_CLIENT] = "region",
        [OBJECT_LIFETIME] = "object",
    };
    const Object *object = &finding->object;
    const HChar *type = finding->name == NULL ? NULL : finding->name->type;
    const HChar *variable = finding->name == NULL ? NULL : finding->name->variable;
    ULong size = finding->size_bytes;
    if (finding->name != NULL && finding->name->host.size_bytes != 0) {
        const ObjectHost *host = &finding->name->host;
        add_sized_article(out, size);
        VG_(xaprintf)(out, "%s at byte %llu of ", type, host->offset_bytes);
        type = host->type;
        size = host->size_bytes;
    }
    if (finding->name != NULL && finding->name->size_is_unknown && variable != NULL) {
        VG_(xaprintf)(out, "the alloca block %s (%s)", variable, type);
        return;
    }
    ObjectKind kind = object->kind == OBJECT_LIFETIME ? finding->provenance.source->host->kind : object->kind;
    if (kind == OBJECT_STACK && variable != NULL) {
        VG_(xaprintf)(out, "the %llu-byte stack variable %s", size, variable);
        if (type != NULL)
            VG_(xaprintf)(out, " (%s)", type);
        return;
    }
    if (object->kind == OBJECT_GLOBAL) {
        VG_(xaprintf)(out, "the %llu-byte global %s", finding->size_bytes, variable);
        return;
    }
    add_sized_article(out, size);
    if (finding->outside.needed_bytes != 0)
        VG_(xaprintf)(out, "block that is too small for the %llu-byte ", finding->outside.needed_bytes);
    buffer_add(out, type != NULL ? type : nouns[size == finding->size_bytes ? object->kind : kind]);
    if (object->label != NULL)
        VG_(xaprintf)(out, " labelled \"%s\"", object->label);
    else if (variable != NULL)
        VG_(xaprintf)(out, kind == OBJECT_UNKNOWN ? " in the global %s" : " held by %s", variable);
}

static void add_element(Buffer *out, const Finding *finding) {
    if (!finding->has_index) {
        VG_(xaprintf)(out, "Byte %llu of ", finding->offset_bits / 8);
    } else if (finding->tensor->rank == 0) {
        buffer_add(out, "The value of ");
    } else {
        for (UInt axis = 0; axis < finding->tensor->rank; axis++)
            VG_(xaprintf)(out, "%s%lld", axis == 0 ? "Element [" : ", ", finding->index[axis]);
        buffer_add(out, "] of ");
    }
    phrase_tensor(out, finding->tensor);
}

static void add_padding(Buffer *out, const Name *name, Bool certain) {
    buffer_add(out, certain ? "Padding" : "padding");
    if (name->padding_after != NULL)
        VG_(xaprintf)(out, " after %s", name->padding_after);
    else if (name->leaf_type != NULL)
        VG_(xaprintf)(out, " in %s", name->leaf_type);
}

/* Then there is no guess to put "probably" before. */
static Bool is_offset_alone(const Name *name) {
    return name->type == NULL || name->is_raw_storage;
}

static void add_unnamed(Buffer *out, const Finding *finding) {
    if (finding->object.kind == OBJECT_STACK && finding->name->variable == NULL) {
        const HChar *function = finding->born.n_frames == 0 ? NULL : finding->born.frames[0].function;
        VG_(xaprintf)(out, "A local variable of %s", function != NULL ? function : "an unnamed function");
        return;
    }
    VG_(xaprintf)
    (out, "%s %llu of ", finding->certain || is_offset_alone(finding->name) ? "Byte" : "byte",
     finding->offset_bits / 8);
    phrase_object(out, finding);
}

void phrase_subject(Buffer *out, const Finding *finding) {
    const Name *name = finding->name;
    if (finding->tensor != NULL) {
        add_element(out, finding);
        return;
    }
    if (is_offset_alone(name)) {
        add_unnamed(out, finding);
        return;
    }
    if (!finding->certain)
        buffer_add(out, "What is probably ");
    if (name->padding) {
        add_padding(out, name, finding->certain);
        return;
    }
    const HChar *path = name->path != NULL ? name->path : "";
    if (name->field != NULL) {
        buffer_add(out, name->field);
    } else if (finding->object.kind == OBJECT_LIFETIME && name->path == NULL) { /* the variable is only its host */
        VG_(xaprintf)(out, "%s %llu of %s", finding->certain ? "Byte" : "byte", finding->offset_bits / 8, name->type);
        return;
    } else if (name->variable != NULL && name->type != NULL) {
        Bool pointee = finding->object.kind != OBJECT_STACK && finding->object.label == NULL && name->path == NULL;
        VG_(xaprintf)(out, "%s%s%s", pointee ? "*" : "", name->variable, path);
    } else if (name->path != NULL && name->type != NULL) {
        VG_(xaprintf)(out, "%s %s of %s", finding->certain ? "Element" : "element", path, name->type);
        return;
    } else {
        add_unnamed(out, finding);
        return;
    }
    if (name->leaf_type != NULL)
        VG_(xaprintf)(out, " (%s)", name->leaf_type);
}

/* The size of an element, if the object is a plain array and each run is of whole elements; else 0. */
static ULong element_bits(const Finding *finding) {
    const Name *name = finding->name;
    ULong bits = name->leaf_length_bits;
    if (!finding->certain || name->padding || name->rank != 1 || bits == 0 ||
        name->leaf_start_bit != (ULong)name->index[0] * bits)
        return 0;
    for (const UnwrittenRuns *runs = finding->runs; runs < finding->runs + finding->n_runs; runs++) {
        if (runs->start_bit % bits != 0 || runs->length_bits % bits != 0 || runs->stride_bits % bits != 0)
            return 0;
    }
    return bits;
}

static void add_run(Buffer *out, ULong start_bit, ULong length_bits, ULong element) {
    if (element != 0)
        add_range(out, "element", start_bit / element, length_bits / element);
    else
        phrase_bits(out, start_bit, length_bits);
}

void phrase_runs(Buffer *out, const Finding *finding) {
    ULong element = element_bits(finding);
    for (UInt i = 0; i < finding->n_runs && i < SHOWN_RUNS; i++) {
        const UnwrittenRuns *runs = &finding->runs[i];
        buffer_add(out, i == 0 ? "" : "; ");
        add_run(out, runs->start_bit, runs->length_bits, element);
        if (runs->count == 2) {
            buffer_add(out, "; ");
            add_run(out, runs->start_bit + runs->stride_bits, runs->length_bits, element);
        } else if (runs->count > 2) {
            ULong unit = element != 0 ? element : runs->stride_bits % 8 == 0 ? 8 : 1;
            const HChar *units = element != 0 ? "elements" : unit == 8 ? "bytes" : "bits";
            VG_(xaprintf)(out, ", %llu times, every %llu %s", runs->count, runs->stride_bits / unit, units);
        }
    }
    if (finding->n_runs > SHOWN_RUNS)
        buffer_add(out, "; and more");
    else if (finding->runs_omitted)
        buffer_add(out, "; perhaps more");
}
