#include "object/storage.h"

#include "types/template.h"

static bool is_aligned(const Dwarf_Die *die) {
    return die->addr != NULL && die_number((Dwarf_Die *)die, DW_AT_alignment, 1) > 1;
}

static bool is_bytes(const Type *type) {
    const Type *element = type_innermost(type);
    return type->kind == TYPE_ARRAY && element->kind == TYPE_SCALAR && element->size == 1 &&
           die_number((Dwarf_Die *)&element->die, DW_AT_encoding, 0) != DW_ATE_boolean;
}

/* Unlike `union { uint32_t word; uint8_t bytes[4]; }`, whose bytes are another view of a number. */
static bool is_cell_union(const Type *type, uint64_t bit) {
    bool has_bytes = false;
    bool has_link_or_class = false;
    FOR_EACH(member, layout_of(type)->fields) {
        const Type *element = type_innermost(member->type);
        if ((is_bytes(member->type) || type_is_raw(member->type)) && member->type->size > 1)
            has_bytes |= bit < member->length_bits;
        else
            has_link_or_class |= element->kind == TYPE_POINTER || element->size > WORD_BYTES ||
                                 (type_is_class(element) && layout_of(element)->fields.count == 0 && element->size > 1);
    }
    return has_bytes && has_link_or_class;
}

/* A class of nothing but one pointer to its own kind, or to void. */
static bool is_link(const Type *type) {
    if (!type_is_class(type) || type->size != WORD_BYTES || layout_of(type)->fields.count != 1)
        return false;
    const Type *pointer = layout_of(type)->fields.items[0].type;
    return pointer->kind == TYPE_POINTER &&
           (type_target(pointer)->die.addr == NULL || type_same(type_target(pointer), type)) && !type_is_library(type);
}

static bool is_words(const Type *type) {
    const Type *element = type_innermost(type);
    return type->kind == TYPE_ARRAY &&
           (element->kind == TYPE_POINTER || element->size > WORD_BYTES ||
            die_number((Dwarf_Die *)&element->die, DW_AT_encoding, 0) != DW_ATE_float) &&
           !type_is_class(element);
}

/* What kind of storage the leaf of a path is. */
static RawKind kind_of(const MemberPath *path, int64_t bit) {
    const Type *type = path->leaf.type;
    const PathStep *step = path->last_step;
    if (type->language != LANGUAGE_C)
        return RAW_NONE;
    if (type_is_class(type)) {
        bool only_reserves = type_is_raw(type) || equal(type_name(type), "max_align_t") ||
                             (layout_of(type)->fields.count == 0 && type->size > 1);
        return only_reserves || (type->kind == TYPE_UNION && is_cell_union(type, bit - path->leaf.start_bit))
                   ? RAW_RESERVED
                   : RAW_NONE;
    }
    if (is_bytes(type)) {
        const ClassField *field = step != NULL ? step->field : NULL;
        bool is_all = field != NULL && field->owner->size == type->size;
        return field != NULL && (is_aligned(&field->die) || (is_all && is_aligned(&field->owner->die))) ? RAW_RESERVED
                                                                                                        : RAW_BYTES;
    }
    if (type->kind == TYPE_ARRAY && step == NULL && is_link(type->element))
        return RAW_LINKS;
    return is_words(type) ? RAW_WORDS : RAW_NONE;
}

RawStorage storage_on(const MemberPath *path) {
    RawStorage storage = {RAW_NONE};
    int64_t bit = path->leaf.start_bit;
    /* A hole is not entered by a step, so the class around it is tried first. */
    if (path->is_padding && type_is_class(path->leaf.type)) {
        MemberPath to_class = *path;
        to_class.leaf = path->last_step != NULL ? path->last_step->inner : path->root;
        to_class.is_padding = false;
        to_class.padding_after = NULL;
        storage = (RawStorage){kind_of(&to_class, bit), .to_cell = to_class};
    }
    FOR_EACH_STEP(step, path) {
        RawKind kind = kind_of(&step->before, bit);
        if (kind >= storage.kind && kind != RAW_NONE)
            storage = (RawStorage){kind, .to_cell = step->before};
    }
    storage.region = storage.to_cell.leaf;
    FOR_EACH_STEP(step, &storage.to_cell) {
        if (step->field != NULL && step->before.leaf.length_bits != step->inner.length_bits)
            break;
        storage.region = step->before.leaf;
    }
    return storage;
}

bool storage_holds(RawStorage storage, Extent object) {
    return storage.kind != RAW_NONE && extent_covers(storage.region, object.start_bit) &&
           extent_covers(storage.region, object.start_bit + (int64_t)object.length_bits - 1);
}

static bool gives_access(const Type *class) {
    FOR_EACH_CHILD(child, (Dwarf_Die *)&class->die) {
        if (dwarf_tag(&child) == DW_TAG_subprogram &&
            is_one_of(dwarf_diename(&child), WORDS("operator[]", "operator*", "operator->")))
            return true;
    }
    return false;
}

/* A container is made of helpers that have the same argument, and may be a member of a class that has it too. So this
   takes the innermost that gives access to its elements, or else the outermost. */
const MemberPath *storage_container(const RawStorage *storage, const Type *element) {
    const MemberPath *container = NULL;
    for (const MemberPath *path = &storage->to_cell; path != NULL;
         path = path->last_step != NULL ? &path->last_step->before : NULL) {
        if (!template_has_argument(path->leaf.type, element))
            continue;
        container = path;
        if (gives_access(path->leaf.type))
            break;
    }
    return container;
}
