/* Puts an object into the raw storage that the path ends in, so that one path leads through both where it can. */
#include "object/search.h"

#include "path/members.h"
#include "types/template.h"

/* A member of fewer bytes that is read in words is more likely being copied than used as an arena. */
enum { SMALLEST_ARENA_BYTES = 128 };

/* A container may keep its first element in a base class, and the others in a member behind that. */
static Extent with_neighbour(const Question *question, const MemberPath *container, Extent cell, const Type *element) {
    const int64_t beside[] = {cell.start_bit - 1, cell.start_bit + (int64_t)cell.length_bits};
    for (size_t i = 0; i < COUNT_OF(beside); i++) {
        if (!extent_covers(container->leaf, beside[i]) || beside[i] < 0)
            continue;
        Question there = *question;
        there.facts.bit = beside[i];
        MemberPath path = path_guided(container->leaf, &there, NULL);
        RawStorage other = storage_on(&path);
        if (other.kind == RAW_RESERVED && other.region.length_bits % (8 * element->size) == 0 &&
            !extent_covers(other.region, cell.start_bit))
            return (Extent){NULL, MIN(cell.start_bit, other.region.start_bit),
                            cell.length_bits + other.region.length_bits};
    }
    return cell;
}

/* Makes *object the array in which it is an element. False unless the container is a
   sequence: the object's type is its first argument, and no other is a larger alternative. */
static bool as_sequence(const Question *question, const RawStorage *storage, const MemberPath *container,
                        Extent *object) {
    TypeArguments arguments = template_arguments(container->leaf.type);
    Extent cells = with_neighbour(question, container, storage->region, object->type);
    bool is_sequence = type_same(arguments.items[0], object->type) && extent_covers(container->leaf, cells.start_bit) &&
                       cells.length_bits <= container->leaf.length_bits &&
                       cells.length_bits >= 2 * object->length_bits &&
                       (object->start_bit - cells.start_bit) % object->length_bits == 0 &&
                       (storage->to_cell.leaf.length_bits % object->length_bits == 0 ||
                        storage->region.length_bits == storage->to_cell.leaf.length_bits);
    FOR_EACH(argument, arguments) {
        is_sequence &=
            8 * (*argument)->size < cells.length_bits - object->length_bits + 8 || type_same(*argument, object->type);
    }
    if (is_sequence) {
        uint64_t count = cells.length_bits / object->length_bits;
        *object = (Extent){type_array(object->type, count), cells.start_bit, count * object->length_bits};
    }
    return is_sequence;
}

void search_settle_in(ObjectSearch *search, const RawStorage *storage, Extent object, bool certain) {
    FoundObject *found = &search->found;
    const MemberPath *container = storage_container(storage, object.type);
    Extent cell = storage->to_cell.leaf;
    bool is_sole = object.start_bit == cell.start_bit && storage->region.length_bits == cell.length_bits &&
                   storage->to_cell.last_step != NULL &&
                   (cell.length_bits < 2 * object.length_bits || cell.length_bits < 8 * SMALLEST_ARENA_BYTES) &&
                   (storage->kind == RAW_RESERVED || container != NULL);
    /* The template's argument is evidence of its own, and so is a place that was made for one object. */
    certain |= container != NULL || (is_sole && members_confirm(object, search->question));
    /* The path leaves out the insides of a container, as its user would. */
    MemberPath start = container != NULL ? *container : storage->to_cell;
    if (!(container != NULL && as_sequence(search->question, storage, container, &object)) && !is_sole) {
        search_become_guest(search, object, certain);
        return;
    }
    if (type_is_class(type_innermost(object.type)))
        start.aggregate.type = NULL;
    found->path = path_resume(start, object, search->question, &search->seen);
    found->certain &= certain;
    if (found->relation == OBJECT_IS_OWNER)
        found->relation = OBJECT_IS_ELEMENT;
}

bool search_is_used_as_storage(const ObjectSearch *search, const RawStorage *storage) {
    bool is_wide = access_is_of_wide_scalar(&search->access);
    switch (storage->kind) {
    case RAW_RESERVED:
        /* The code itself may take the member for bytes, or for the link beside them. */
        return !search->is_confirmed || search->found.path.is_padding || search->found.path.in_library ||
               (search->access.width != 1 && search->found.path.leaf.type->size == 1);
    case RAW_LINKS:
        return !search->is_confirmed;
    case RAW_BYTES:
        return is_wide && storage->region.length_bits >= 8 * SMALLEST_ARENA_BYTES;
    default:
        return false;
    }
}

static bool fits_storage(const ObjectSearch *search, Extent cell, const Type *type, Extent *object) {
    uint64_t bits = 8 * type->size;
    uint64_t offset = search->question->facts.bit - cell.start_bit;
    if (bits == 0 || type->kind == TYPE_ARRAY || type_is_raw(type) || offset / bits >= cell.length_bits / bits ||
        (type_is_class(type) && layout_of(type)->fields.count == 0))
        return false;
    *object = (Extent){type, cell.start_bit + (int64_t)(offset - offset % bits), bits};
    return true;
}

/* Takes the one argument of the innermost template around the storage that fits into it. */
static bool settle_template_argument(ObjectSearch *search, const RawStorage *storage) {
    const Question *question = search->question;
    for (const MemberPath *path = &storage->to_cell; path != NULL;
         path = path->last_step != NULL ? &path->last_step->before : NULL) {
        TypeArguments arguments = template_arguments_around(path->leaf.type);
        Extent chosen = {NULL};
        int n_fitting = 0;
        FOR_EACH(argument, arguments) {
            Extent object;
            if (!fits_storage(search, storage->to_cell.leaf, *argument, &object) ||
                members_written(object, question).torn_bits != 0 ||
                (chosen.type != NULL && type_same(chosen.type, *argument)))
                continue;
            chosen = object;
            n_fitting++;
        }
        if (n_fitting == 0)
            continue;
        bool is_borne_out = type_is_class(chosen.type) ? members_confirm(chosen, question)
                                                       : chosen.type->size == (uint64_t)search->access.width;
        bool fills = storage->to_cell.leaf.length_bits % chosen.length_bits == 0;
        if (n_fitting > 1 || !(is_borne_out || (fills && storage->kind == RAW_RESERVED)))
            return false;
        search_settle_in(search, storage, chosen, true);
        search->found.certain &= is_borne_out && fills;
        search->is_confirmed = false;
        return true;
    }
    return false;
}

/* A few bytes that are read in words are being copied. They are no text if their template has a class to put there. */
static void try_small_storage(ObjectSearch *search) {
    RawStorage storage = search_storage(search);
    if (storage.kind == RAW_BYTES && search->access.width != 1 && !search->found.path.in_library &&
        !search_is_used_as_storage(search, &storage))
        settle_template_argument(search, &storage);
}

bool search_resolve_storage(ObjectSearch *search) {
    try_small_storage(search);
    for (int nesting = 0; nesting < MOST_SEEN_MEMBERS; nesting++) {
        RawStorage storage = search_storage(search);
        if (!search_is_used_as_storage(search, &storage))
            return true;
        if (!settle_template_argument(search, &storage))
            break;
    }
    RawStorage storage = search_storage(search);
    if (storage.kind == RAW_NONE)
        return true;
    bool is_plain_block = search->found.relation == OBJECT_IS_OWNER && storage.to_cell.field == NULL &&
                          search->question->facts.storage == STORAGE_BLOCK &&
                          search->found.owner.object.type->kind == TYPE_ARRAY;
    search_give_up_at(search, &storage.to_cell);
    if (is_plain_block)
        search->found.relation = OBJECT_IS_UNTYPED;
    return false;
}
