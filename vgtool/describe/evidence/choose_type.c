/* Chooses the type of a piece of memory: of all its views, the one that accounts for it best. */
#include "evidence/evidence.h"

#include "evidence/size_form.h"

/* How well a view accounts for the memory, worst first. */
typedef enum {
    FIT_NONE,
    FIT_BYTES,
    FIT_DOUBTFUL,
    FIT_SCALARS,
    FIT_PART,             /* a class that covers the bit */
    FIT_WHOLE,            /* a class, or an array of them, that covers all */
    FIT_DECLARED_SCALARS, /* the memory's first owner takes it for numbers, whatever they are cast to later */
} Fit;

typedef struct {
    Fit fit;
    const TypeView *view;
    Extent extent;
    bool certain;
} ViewFit;

typedef struct {
    const Evidence *evidence;
    const Question *question;
    uint64_t size;
    int64_t byte;
    SizeForm form;
} TypeChoice;

static int nesting(const Type *type) {
    type = type_innermost(type);
    return type_is_class(type) ? layout_of(type)->depth : 0;
}

/* Whether the block's owners take the offset for its start: after the count that new[] keeps, or a wrapper's header. */
static bool is_start(const TypeChoice *memory, const TypeView *view) {
    int64_t returned = memory->evidence->returned_offset;
    if (starts_with(memory->question->allocator, "operator new[]") && view->offset >= WORD_BYTES &&
        view->offset <= PROTOCOL_ALIGNMENT && powerof2(view->offset) && view->type->size % view->offset % 8 == 0)
        return (memory->size - view->offset) % view->type->size == 0 && memory->size % view->type->size != 0;
    return view->offset == (memory->byte >= returned ? returned : 0);
}

/* Whether room for several objects may be one of a derived class, or a header with something else behind it. */
static bool doubts_array(const TypeChoice *memory, const TypeView *view) {
    SizeForm form = memory->form;
    if (view->kind == VIEW_ALLOCATOR || starts_with(memory->question->allocator, "operator new[]"))
        return false;
    if (form.multiple == 0)
        return starts_with(memory->question->allocator, "operator new") ||
               layout_of(type_innermost(view->type))->has_vtable;
    return form.addend >= view->type->size && form.multiple % view->type->size != 0;
}

/* A pointer of another type to just behind the first object marks a payload. */
static bool has_payload(const TypeChoice *memory, const TypeView *header) {
    FOR_EACH(view, memory->evidence->views) {
        if (view->offset == header->offset + (int64_t)header->type->size && view->kind == VIEW_POINTER &&
            view->type->size != header->type->size)
            return true;
    }
    return false;
}

static Extent elements(const TypeView *view, uint64_t count) {
    const Type *type = count == 1 ? view->type : type_array(view->type, count);
    return (Extent){type, 8 * view->offset, 8 * type->size};
}

static ViewFit read_as_class(const TypeChoice *memory, const TypeView *view, uint64_t room) {
    uint64_t size = view->type->size;
    assert(size != 0);
    ViewFit reading = {FIT_WHOLE, view, elements(view, 1), true};
    bool starts = view->offset == 0 || is_start(memory, view);
    bool in_first = (uint64_t)(memory->byte - view->offset) < size;
    const ClassField *flexible = layout_flexible_field(view->type);
    if (starts && room == size) {
        /* A derived class of the same size has its members in the tail padding. */
        reading.certain = !starts_with(memory->question->allocator, "operator new(") || view->kind == VIEW_ALLOCATOR ||
                          !layout_lends_byte(view->type, memory->byte - view->offset);
        return reading;
    }
    if (starts && flexible != NULL && view->kind != VIEW_ALLOCATOR) {
        reading.extent.length_bits = 8 * room;
        reading.certain =
            flexible->type->count == 0 || in_first || memory->form.multiple % size != 0 || room % size != 0;
        return reading;
    }
    /* A wrapper that aligns its result leaves a rest at the end. */
    bool divides = room % size == 0 || view->kind == VIEW_ALLOCATOR ||
                   (view->offset > 0 && view->offset == memory->evidence->returned_offset);
    if (is_start(memory, view) && divides && view->kind != VIEW_OBJECT && !has_payload(memory, view)) {
        bool doubted = doubts_array(memory, view);
        if (!doubted || (!in_first && memory->form.multiple == 0))
            return (ViewFit){doubted ? FIT_DOUBTFUL : FIT_WHOLE, view, elements(view, room / size),
                             !doubted && (view->kind != VIEW_PARAMETER || in_first)};
    }
    reading.fit = FIT_PART;
    return reading;
}

static bool lies_in_earlier_class(const TypeChoice *memory, const TypeView *view) {
    FOR_EACH(other, memory->evidence->views) {
        if (type_is_class(other->type) && other->step <= view->step && other->kind != VIEW_HINT &&
            other->type->size <= memory->size && (uint64_t)(view->offset - other->offset) < other->type->size)
            return true;
    }
    return false;
}

static ViewFit read_as_scalars(const TypeChoice *memory, const TypeView *view, uint64_t room) {
    ViewFit reading = {FIT_SCALARS, view, elements(view, room / view->type->size), true};
    if (lies_in_earlier_class(memory, view))
        reading.fit = FIT_NONE;
    else if (type_is_raw(view->type))
        reading.fit = FIT_BYTES;
    else if (is_start(memory, view) && (view->kind == VIEW_POINTER || view->kind == VIEW_ALLOCATOR))
        reading.fit = FIT_DECLARED_SCALARS;
    else
        reading.certain = view->kind != VIEW_PARAMETER || is_start(memory, view);
    return reading;
}

static ViewFit read_as(const TypeChoice *memory, const TypeView *view) {
    const Type *type = view->type;
    uint64_t room = memory->size - view->offset;
    ViewFit reading = {FIT_NONE};
    if ((uint64_t)view->offset >= memory->size || view->offset > memory->byte)
        return reading;
    const ClassField *flexible = layout_flexible_field(type);
    if (type->kind == TYPE_ARRAY && type->size == 0) {
        uint64_t each = type->element->size;
        const Type *array = each != 0 ? type_with_count(type, room / each) : type;
        reading = (ViewFit){FIT_DECLARED_SCALARS, view, {array, 8 * view->offset, 8 * room}, true};
    } else if (type->size == 0 || (flexible != NULL ? flexible->start_bit / 8 : type->size) > room) {
        return reading;
    } else {
        bool is_class = type_is_class(type_innermost(type)) && !type_is_raw(type);
        reading = (is_class ? read_as_class : read_as_scalars)(memory, view, room);
    }
    if (view->kind == VIEW_HINT) {
        reading.fit = reading.fit == FIT_PART || reading.fit == FIT_NONE ? FIT_NONE : MIN(reading.fit, FIT_DOUBTFUL);
        reading.certain = false;
    }
    if (!extent_covers(reading.extent, 8 * memory->byte))
        reading.fit = FIT_NONE;
    return reading;
}

/* Pointers to an object's bases and first members point to the same place, so the outermost class wins. */
static bool is_better(ViewFit a, ViewFit b) {
    if (a.fit != b.fit || a.fit == FIT_NONE)
        return a.fit > b.fit;
    if (a.fit != FIT_WHOLE && a.fit != FIT_PART)
        return a.view->offset > b.view->offset && a.view->kind == VIEW_POINTER &&
               a.view->type->size != b.view->type->size && a.fit != FIT_DECLARED_SCALARS;
    const Type *left = a.view->type;
    const Type *right = b.view->type;
    return left->size != right->size ? left->size > right->size : nesting(left) > nesting(right);
}

bool evidence_choose_type(const Evidence *evidence, const Question *question, int64_t start, uint64_t size,
                          MemoryOwner *owner) {
    TypeChoice memory = {evidence, question, size, (int64_t)(question->facts.bit / 8) - start, size_form(question)};
    ViewFit best = {FIT_NONE};
    FOR_EACH(view, evidence->views) {
        ViewFit reading = read_as(&memory, view);
        if (is_better(reading, best))
            best = reading;
    }
    /* Another byte may get another reading, unless one accounts for everything. */
    if (best.fit < FIT_WHOLE) {
        FOR_EACH(view, evidence->views) {
            int64_t edges[] = {view->offset,
                               view->offset + (type_is_class(view->type) ? (int64_t)view->type->size : 0)};
            for (size_t i = 0; i < COUNT_OF(edges); i++) {
                if (edges[i] <= memory.byte)
                    owner->low = MAX(owner->low, start + edges[i]);
                else
                    owner->high = MIN(owner->high, start + edges[i]);
            }
        }
    }
    if (best.fit == FIT_NONE)
        return false;
    owner->object = best.extent;
    owner->object.start_bit += 8 * start;
    owner->certain = best.certain;
    const Type *element = best.view->type;
    bool is_regrown = memory.form.multiple == 0 && starts_with(question->allocator, "realloc");
    bool is_counted = is_regrown || best.view->kind == VIEW_ALLOCATOR ||
                      starts_with(question->allocator, "operator new[]") ||
                      (memory.form.multiple != 0 && element->size != 0 && memory.form.multiple % element->size == 0);
    owner->may_be_header = type_is_class(element) && best.extent.type != element && !is_counted;
    return true;
}
