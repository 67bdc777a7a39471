#include "path/path.h"

#include <inttypes.h>

#include "path/members.h"
#include "code/source.h"

typedef struct {
    MemberPath path;
    const Question *question;
    int64_t bit;
    const SeenMembers *seen; /* NULL if no steps are recorded */
    const Type *named_class; /* to which the members of an anonymous struct belong */
    bool unwrap;             /* the block may be a container's node: the walk has passed only a library's members */
    int depth;
    const char *line; /* of source, which chooses among a union's pointers; may be NULL */
} PathWalk;

static void descend(PathWalk *walk, Extent extent);

Extent field_extent(Extent class, const ClassField *field) {
    Extent extent = {field->type, class.start_bit + field->start_bit, field->length_bits};
    if (field == layout_flexible_field(class.type) && class.length_bits > 8 * class.type->size)
        extent.length_bits = class.length_bits - field->start_bit;
    return extent;
}

const char *path_join(const char *name, bool name_is_pointer, const char *text) {
    if (*text == '\0')
        return name_is_pointer ? format("*%s", name) : name;
    return format("%s%s%s", name, *text == '[' || *name == '\0' ? "" : name_is_pointer ? "->" : ".", text);
}

static const char *field_title(const PathWalk *walk, const ClassField *field) {
    const Type *owner = field->owner;
    const char *class = die_qualified_name((Dwarf_Die *)&owner->die);
    if (class == NULL)
        class = type_name(walk->named_class != NULL ? walk->named_class : owner);
    return format("%s::%s", class, field->name);
}

/* libstdc++ keeps the value of a node in raw storage, and libc++ in a member. */
static void unwrap(PathWalk *walk, Extent value) {
    if (walk->unwrap) {
        walk->path.root = value;
        walk->path.aggregate.type = NULL;
    }
}

static void record_step(PathWalk *walk, const ClassField *field, Extent inner) {
    if (walk->seen == NULL)
        return;
    PathStep *step = scratch(sizeof *step);
    *step = (PathStep){walk->path, field, inner};
    walk->path.last_step = step;
}

const PathStep *path_step_into(const MemberPath *path, MemberAt member) {
    FOR_EACH_STEP(step, path) {
        const ClassField *field = step->field;
        if (field != NULL && step->inner.start_bit == member.start_bit &&
            (field->name == member.field->name || equal(field->name, member.field->name)) &&
            type_same(field->owner, member.field->owner))
            return step;
    }
    return NULL;
}

static void enter_field(PathWalk *walk, Extent class, const ClassField *field) {
    MemberPath *path = &walk->path;
    record_step(walk, field, field_extent(class, field));
    if (field->name != NULL && !field->is_internal) {
        path->text = path_join(path->text, false, field->name);
        path->pattern = path_join(path->pattern, false, field->name);
        /* A pair's members say less than the member that holds the pair. */
        if (path->field == NULL || !type_is_library(field->owner))
            path->field = field_title(walk, field);
        walk->unwrap = false;
    }
    path->in_library = field->is_internal || (field->name == NULL && path->in_library);
    path->certain &= !field->is_uncertain;
    Extent inner = field_extent(class, field);
    if (field->is_internal && equal(field->name, "__value_") && !type_is_library(field->type))
        unwrap(walk, inner);
    if (field->is_bit_field) {
        path->leaf = inner;
        path->is_bit_field = true;
    } else {
        descend(walk, inner);
    }
}

static void end_in_hole(PathWalk *walk, Extent holder, int64_t start_bit, int64_t end_bit) {
    walk->path.leaf = (Extent){holder.type, start_bit, end_bit - start_bit};
    walk->path.is_padding = true;
    walk->path.field = NULL;
}

static bool is_empty(const ClassField *field) {
    return field->type->kind == TYPE_STRUCT && field->type->size <= 1 && layout_of(field->type)->fields.count == 0;
}

static void descend_struct(PathWalk *walk, Extent extent) {
    assert(extent.type->kind == TYPE_STRUCT);
    uint64_t offset = walk->bit - extent.start_bit;
    const ClassField *flexible = extent.length_bits > 8 * extent.type->size ? layout_flexible_field(extent.type) : NULL;
    const ClassField *before = NULL;
    uint64_t hole_end = extent.length_bits;
    FOR_EACH(field, layout_of(extent.type)->fields) {
        if (field->start_bit > offset)
            hole_end = MIN(hole_end, field->start_bit);
        else if (!is_empty(field) && (field->length_bits != 0 || field == flexible || field->type->kind == TYPE_OPAQUE))
            before = field;
    }
    if (before != NULL && (before == flexible || offset - before->start_bit < before->length_bits)) {
        enter_field(walk, extent, before);
    } else if (before != NULL && before->type->kind == TYPE_OPAQUE) {
        /* Its type is defined nowhere, so it may reach to the next member. */
        ClassField *stretched = memcpy(scratch(sizeof *before), before, sizeof *before);
        stretched->length_bits = hole_end - before->start_bit;
        enter_field(walk, extent, stretched);
        walk->path.certain = false;
    } else {
        uint64_t hole_start = before != NULL ? before->start_bit + before->length_bits : 0;
        end_in_hole(walk, extent, extent.start_bit + hole_start, extent.start_bit + hole_end);
        walk->path.in_library = type_is_library(extent.type);
        if (before != NULL && before->name != NULL && !before->is_internal)
            walk->path.padding_after = field_title(walk, before);
        walk->path.certain &= before == NULL || !before->is_uncertain;
    }
}

/* Nothing records which member of a union is meant. It may have been seen in use, the line of the first read may name
   it, and what was written should be whole parts of it. */
enum {
    MEMBER_WAS_SEEN = 128,
    MEMBER_COVERS = 64,
    MEMBER_IS_NAMED = 16,
    MEMBER_FITS_WRITES = 4,
    MEMBER_LEAF_IS_NAMED = 8,
    MEMBER_IS_USERS = 2,
    MEMBER_IS_CLASS = 1
};

/* Those around the union count for all its members alike. */
static int count_seen(const PathWalk *tried) {
    int count = 0;
    for (size_t i = 0; tried->seen != NULL && i < tried->seen->count; i++)
        count += path_step_into(&tried->path, tried->seen->items[i]) != NULL;
    return count;
}

/* The variant of a Rust enum that its discriminant selects, or NULL. */
static const ClassField *live_variant(const PathWalk *walk, Extent whole) {
    const ClassLayout *layout = layout_of(whole.type);
    uint64_t tag;
    if (walk->question == NULL ||
        !question_number_at(walk->question, (whole.start_bit + (int64_t)layout->discriminant.start_bit) / 8,
                            layout->discriminant.length_bits / 8, &tag))
        return NULL;
    const ClassField *untagged = NULL;
    FOR_EACH(variant, layout->fields) {
        if (variant->has_tag && variant->tag == tag)
            return variant;
        untagged = variant->has_tag ? untagged : variant;
    }
    return untagged;
}

static int rate_member(const PathWalk *tried, Extent whole, const ClassField *member) {
    const MemberPath *path = &tried->path;
    int rating = path->is_padding ? 0 : MEMBER_COVERS;
    if (tried->question == NULL && (tried->line == NULL || path->leaf.type->kind != TYPE_POINTER))
        return rating + (path->leaf.type->kind == TYPE_POINTER);
    assert(path->field == NULL || strchr(path->field, ':') != NULL);
    const char *leaf = path->field != NULL ? strrchr(path->field, ':') + 1 : NULL;
    if (tried->question == NULL)
        return rating + 1 + line_mentions(tried->line, member->name) * MEMBER_IS_NAMED +
               line_mentions(tried->line, leaf) * MEMBER_LEAF_IS_NAMED;
    bool is_named = source_mentions(tried->question->read, member->name ?: leaf);
    Extent extent = {member->type, whole.start_bit, member->length_bits};
    bool fits = members_explain_writes(extent, whole.length_bits, tried->question);
    /* The hole of the member that was filled is likelier than a part of one that was not. */
    if (path->is_padding && fits && type_is_class(member->type))
        rating = MEMBER_COVERS - MEMBER_IS_USERS;
    return rating + count_seen(tried) * MEMBER_WAS_SEEN + is_named * MEMBER_IS_NAMED + fits * MEMBER_FITS_WRITES +
           source_mentions(tried->question->read, leaf) * MEMBER_LEAF_IS_NAMED + !path->in_library * MEMBER_IS_USERS +
           type_is_class(member->type) * MEMBER_IS_CLASS;
}

static void descend_union(PathWalk *walk, Extent extent) {
    const ClassField *variant = live_variant(walk, extent);
    if (variant != NULL) {
        enter_field(walk, extent, variant);
        return;
    }
    PathWalk best = *walk;
    int best_rating = -1;
    int runner_up = -1;
    bool has_one_field = walk->seen != NULL; /* as the two pairs in a map's slot have */
    uint64_t covered = 0;
    FOR_EACH(member, layout_of(extent.type)->fields) {
        covered = MAX(covered, member->start_bit + member->length_bits);
        if ((uint64_t)(walk->bit - extent.start_bit) - member->start_bit >= member->length_bits || is_empty(member))
            continue;
        PathWalk tried = *walk;
        enter_field(&tried, extent, member);
        int rating = rate_member(&tried, extent, member);
        has_one_field &= best_rating < 0 || (equal(tried.path.field, best.path.field) &&
                                             tried.path.leaf.start_bit == best.path.leaf.start_bit);
        runner_up = MAX(runner_up, MIN(rating, best_rating));
        if (rating == best_rating && tried.path.leaf.type->kind == TYPE_POINTER)
            best.path.is_one_of_pointers |= !equal(type_name(tried.path.leaf.type), type_name(best.path.leaf.type));
        if (rating > best_rating) {
            best = tried;
            best_rating = rating;
        }
    }
    if (best_rating < 0) {
        end_in_hole(walk, extent, extent.start_bit + covered, extent.start_bit + extent.length_bits);
        return;
    }
    bool shows_choice = !has_one_field && !equal(best.path.text, walk->path.text);
    if (walk->seen != NULL && shows_choice && best_rating == runner_up && walk->path.to_open_union == NULL)
        best.path.to_open_union = memcpy(scratch(sizeof walk->path), &walk->path, sizeof walk->path);
    *walk = best;
    walk->path.certain &= runner_up < 0 || !shows_choice || best_rating - runner_up >= MEMBER_LEAF_IS_NAMED;
}

/* Fortran writes all indices in one pair of brackets, the fastest first, and counts each from its lower bound. */
static void descend_fortran_array(PathWalk *walk, Extent extent) {
    MemberPath *path = &walk->path;
    const Type *element = type_innermost(extent.type);
    if (element->size == 0 || path->n_axes == PROTOCOL_MAX_RANK)
        return;
    uint64_t stride = 8 * element->size;
    uint64_t position = (walk->bit - extent.start_bit) / stride;
    Extent inner = {element, extent.start_bit + position * stride, stride};
    record_step(walk, NULL, inner);
    path->axes[path->n_axes].stride_bits = stride;
    path->axes[path->n_axes].count = howmany(extent.length_bits, stride);
    path->axes[path->n_axes++].index = position;

    int64_t slowest_first[PROTOCOL_MAX_RANK];
    uint32_t rank = 0;
    const Type *axis = extent.type;
    for (; axis->kind == TYPE_ARRAY && axis->element->size != 0 && axis->lower_bound != UNKNOWN_BOUND &&
           path->rank + rank < PROTOCOL_MAX_RANK;
         axis = axis->element) {
        uint64_t per_index = axis->element->size / element->size;
        slowest_first[rank++] = (int64_t)(axis->lower_bound + position / per_index);
        position %= per_index;
    }
    const char *indices = axis->kind == TYPE_ARRAY ? "..." : "";
    while (axis->kind != TYPE_ARRAY && rank > 0) {
        path->index[path->rank++] = slowest_first[--rank];
        indices = format("%s%" PRId64 "%s", indices, slowest_first[rank], rank > 0 ? "," : "");
    }
    path->text = format("%s[%s]", path->text, indices);
    path->pattern = format("%s[]", path->pattern);
    descend(walk, inner);
}

static void descend_array(PathWalk *walk, Extent extent) {
    MemberPath *path = &walk->path;
    const Type *element = extent.type->element;
    /* Rows whose length is known only at run time give no indices, but their elements still have members. */
    bool is_measured = element->size != 0;
    if (!is_measured)
        element = type_innermost(element);
    uint64_t stride = 8 * element->size;
    if (stride == 0 || MAX(path->n_axes, path->rank) == PROTOCOL_MAX_RANK)
        return;
    uint64_t index = (walk->bit - extent.start_bit) / stride;
    Extent inner = {element, extent.start_bit + index * stride, stride};
    record_step(walk, NULL, inner);
    path->axes[path->n_axes].stride_bits = stride;
    path->axes[path->n_axes].count = howmany(extent.length_bits, stride);
    path->axes[path->n_axes++].index = index;
    if (is_measured)
        path->index[path->rank++] = (int64_t)index;
    path->text = is_measured ? format("%s[%" PRIu64 "]", path->text, index) : format("%s[...]", path->text);
    path->pattern = format("%s[]", path->pattern);
    walk->unwrap = false;
    descend(walk, inner);
}

static void descend(PathWalk *walk, Extent extent) {
    MemberPath *path = &walk->path;
    const Type *type = extent.type;
    path->leaf = extent;
    path->certain &= !type->ambiguous;
    if (++walk->depth > DEEPEST_NESTING)
        return;
    if (type->kind == TYPE_ARRAY) {
        (type->language == LANGUAGE_FORTRAN ? descend_fortran_array : descend_array)(walk, extent);
    } else if (type_is_class(type)) {
        const Type *stored = layout_of(type)->stored;
        if (stored != NULL && (uint64_t)(walk->bit - extent.start_bit) < 8 * stored->size) {
            extent = (Extent){stored, extent.start_bit, 8 * stored->size};
            unwrap(walk, extent);
            descend(walk, extent);
            return;
        }
        bool is_users = !type_is_library(type);
        if (path->aggregate.type == NULL || (is_users && type_is_library(path->aggregate.type)))
            path->aggregate = extent;
        if (type_name(type)[0] != '(')
            walk->named_class = type;
        (type->kind == TYPE_UNION ? descend_union : descend_struct)(walk, extent);
    } else if (type->kind == TYPE_SCALAR) {
        int64_t value_end = extent.start_bit + type_value_bits(type);
        if (walk->bit >= value_end)
            end_in_hole(walk, extent, value_end, extent.start_bit + extent.length_bits);
        else
            path->leaf.length_bits = type_value_bits(type);
    }
}

static MemberPath finish_walk(PathWalk walk, Extent extent) {
    descend(&walk, extent);
    if (walk.path.aggregate.type != NULL && type_is_library(walk.path.aggregate.type) && walk.path.field == NULL)
        walk.path.aggregate.type = NULL;
    return walk.path;
}

static MemberPath walk_from(Extent object, int64_t bit, const Question *question, const SeenMembers *seen) {
    MemberPath start = {.root = object, .text = "", .pattern = "", .certain = true};
    bool may_be_node = question != NULL && question->facts.storage == STORAGE_BLOCK;
    return finish_walk((PathWalk){start, question, bit, seen, .unwrap = may_be_node}, object);
}

MemberPath path_to(Extent object, int64_t bit, const Question *question) {
    return walk_from(object, bit, question, NULL);
}

MemberPath path_to_pointer(Extent object, int64_t bit, Code code) {
    SourcePositions positions = source_positions(code);
    MemberPath start = {.root = object, .text = "", .pattern = "", .certain = true};
    return finish_walk(
        (PathWalk){start, .bit = bit, .line = positions.count > 0 ? source_line(positions.items[0]) : ""}, object);
}

MemberPath path_guided(Extent object, const Question *question, const SeenMembers *seen) {
    static const SeenMembers none;
    return walk_from(object, (int64_t)question->facts.bit, question, seen ?: &none);
}

MemberPath path_resume(MemberPath start, Extent inner, const Question *question, const SeenMembers *seen) {
    assert(seen != NULL);
    return finish_walk((PathWalk){start, question, (int64_t)question->facts.bit, seen, .unwrap = false}, inner);
}
