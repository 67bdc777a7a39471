#include "object/object.h"

#include "code/source.h"
#include "evidence/size_form.h"
#include "evidence/trace_back.h"
#include "object/sighting.h"
#include "object/storage.h"
#include "path/members.h"
#include "types/template.h"

/* A member of fewer bytes that is read in words is more likely being copied than used as an arena. A block of more
   objects is more likely an arena than an array, if only the read tells their type. */
enum { SMALLEST_ARENA_BYTES = 128, LONGEST_GUESSED_ARRAY = 16 };

typedef struct {
    const Question *question;
    MemoryAccess access;
    Sightings sightings;
    SeenMembers seen;
    FoundObject found;
    bool is_confirmed; /* a sighting lies on the path */
} ObjectSearch;

static bool is_typed(const ObjectSearch *search) {
    return search->found.relation != OBJECT_IS_UNTYPED;
}

static RawStorage storage_so_far(const ObjectSearch *search) {
    return is_typed(search) ? storage_on(&search->found.path) : (RawStorage){RAW_NONE};
}

static bool is_array_on_heap(const ObjectSearch *search) {
    return search->question->facts.storage == STORAGE_BLOCK && search->found.relation == OBJECT_IS_OWNER &&
           search->found.owner.object.type->kind == TYPE_ARRAY;
}

/* Whether the line of the first read mentions the innermost member on the path. */
static bool is_named_by_read(const ObjectSearch *search, const MemberPath *path) {
    FOR_EACH_STEP(step, path) {
        if (step->field != NULL && step->field->name != NULL && !step->field->is_internal)
            return line_reads(source_users_line(search->question->read), step->field->name);
    }
    return false;
}

/* ---- Putting an object into its owner ---- */

static void become_guest(ObjectSearch *search, Extent object, bool certain) {
    FoundObject *found = &search->found;
    found->relation = OBJECT_IS_GUEST;
    found->path = path_guided(object, search->question, &search->seen);
    found->certain = certain;
}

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

static void settle_in(ObjectSearch *search, const RawStorage *storage, Extent object, bool certain) {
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
        become_guest(search, object, certain);
        return;
    }
    if (type_is_class(type_innermost(object.type)))
        start.aggregate.type = NULL;
    found->path = path_resume(start, object, search->question, &search->seen);
    found->certain &= certain;
    if (found->relation == OBJECT_IS_OWNER)
        found->relation = OBJECT_IS_ELEMENT;
}

/* Whether the sighted class starts with the owner's, as a derived class does. */
static bool extends_owner(const ObjectSearch *search, const Sighting *sighting) {
    const Type *base = type_innermost(search->found.owner.object.type);
    if (!type_is_class(base) || sighting->object.type->size < base->size || type_same(sighting->object.type, base))
        return false;
    FOR_EACH(field, layout_of(sighting->object.type)->fields) {
        if (field->start_bit == 0 && (type_same(field->owner, base) || type_same(field->type, base)))
            return true;
    }
    return false;
}

static bool consists_of(const Type *class, const Type *number) {
    FOR_EACH(field, layout_of(class)->fields) {
        const Type *type = type_innermost(field->type);
        if (type_is_class(type) ? !consists_of(type, number) : !type_same(type, number))
            return false;
    }
    return true;
}

/* The pointer's type, the writes and the source all speak for the sighting, and the source not for the owner. An array
   of numbers stays that if it is only viewed as points or the like. */
static bool is_proven_against_owner(const ObjectSearch *search, const Sighting *sighting) {
    const FoundObject *found = &search->found;
    return sighting->certain && found->relation == OBJECT_IS_OWNER && is_named_by_read(search, &sighting->path) &&
           !is_named_by_read(search, &found->path) &&
           (found->path.field != NULL || !consists_of(sighting->object.type, found->path.leaf.type));
}

/* The owner and a sighting disagree. What the program declared or counted is believed, and what was inferred is not. */
static bool overrules_owner(const ObjectSearch *search, const Sighting *sighting) {
    const FoundObject *found = &search->found;
    const MemoryOwner *owner = &found->owner;
    if (found->relation != OBJECT_IS_OWNER || sighting->member.field == NULL || search->is_confirmed)
        return false;
    if (search->question->facts.storage != STORAGE_BLOCK)
        return sighting->certain &&
               (owner->variable == NULL || !owner->certain || search->question->facts.has_returned);
    if (!owner->certain || found->path.is_padding || extends_owner(search, sighting))
        return true;
    bool is_numbers = !type_is_class(type_innermost(owner->object.type));
    return sighting->certain && !is_numbers &&
           (owner->may_be_header || sighting->object.length_bits >= owner->object.length_bits ||
            (is_array_on_heap(search) &&
             !members_confirm(found->path.aggregate.type != NULL ? found->path.aggregate : owner->object,
                              search->question)));
}

/* Whether a block that the first read takes for an array of its class is one. */
static bool is_counted(const ObjectSearch *search) {
    const Type *type = search->found.owner.object.type;
    if (type->kind != TYPE_ARRAY)
        return true;
    SizeForm form = size_form(search->question);
    return form.multiple != 0 && form.addend == 0 && form.multiple % MAX(type->element->size, 1) == 0;
}

static void confirm_owner(ObjectSearch *search, const Sighting *sighting) {
    FoundObject *found = &search->found;
    search->is_confirmed = true;
    if (found->relation == OBJECT_IS_GUEST || found->relation == OBJECT_IS_ELEMENT) {
        found->certain |= sighting->certain && found->relation == OBJECT_IS_GUEST;
    } else if (!found->certain && search->question->facts.storage == STORAGE_BLOCK) {
        if (is_counted(search)) {
            found->certain = sighting->certain || (is_named_by_read(search, &sighting->path) &&
                                                   sighting_fits_writes(search->question, sighting));
        } else if (found->owner.object.type->count > LONGEST_GUESSED_ARRAY ||
                   (sighting->certain && is_named_by_read(search, &sighting->path))) {
            found->owner.object.type = NULL;
            become_guest(search, sighting->object, sighting->certain);
        }
    }
}

static void apply_sighting(ObjectSearch *search, const Sighting *sighting) {
    FoundObject *found = &search->found;
    RawStorage storage = storage_so_far(search);
    if (!is_typed(search)) {
        become_guest(search, sighting->object, sighting->certain);
    } else if (sighting_is_on(sighting, &found->path)) {
        confirm_owner(search, sighting);
        return;
    } else if (storage_holds(storage, sighting->object) && (storage.kind != RAW_WORDS || sighting->certain)) {
        if (storage.kind == RAW_LINKS || (storage.kind == RAW_WORDS && storage.to_cell.last_step == NULL))
            found->owner.object.type = NULL;
        settle_in(search, &storage, sighting->object, sighting->certain);
    } else if (overrules_owner(search, sighting)) {
        found->owner.object.type = NULL;
        if (search->question->facts.storage != STORAGE_BLOCK)
            found->owner = (MemoryOwner){.low = found->owner.low, .high = found->owner.high};
        become_guest(search, sighting->object, sighting->certain);
    } else if (is_proven_against_owner(search, sighting)) {
        if (is_array_on_heap(search))
            found->owner.object.type = NULL;
        become_guest(search, sighting->object, true);
    } else {
        return;
    }
    search->is_confirmed = true;
}

/* ---- Storage with no sighting ---- */

/* Whether the bytes are likely to stand for something else. */
static bool is_used_as_storage(const ObjectSearch *search, const RawStorage *storage) {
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
        TypeArguments arguments = template_arguments(path->leaf.type);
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
        settle_in(search, storage, chosen, true);
        search->found.certain &= is_borne_out && fills;
        search->is_confirmed = false;
        return true;
    }
    return false;
}

static void give_up_at(ObjectSearch *search, const MemberPath *storage) {
    search->found.relation = OBJECT_IS_IN_STORAGE;
    search->found.path = *storage;
    search->found.certain = false;
}

/* A heap block's type is inferred. Where no sighting bears it out, a read that does not fit it refutes it. */
static void doubt_owner(ObjectSearch *search) {
    FoundObject *found = &search->found;
    if (search->is_confirmed || !is_array_on_heap(search) || !type_is_class(type_innermost(found->owner.object.type)))
        return;
    const MemoryAccess *access = &search->access;
    Extent leaf = found->path.leaf;
    bool is_scalar_read = access->width != 0 && access->width <= WORD_BYTES && access->earliest == access->latest;
    bool reads_only_padding = found->path.is_padding && is_scalar_read && 8 * access->earliest >= leaf.start_bit;
    if (found->owner.may_be_header && !found->owner.certain &&
        !members_confirm(found->path.aggregate.type != NULL ? found->path.aggregate : leaf, search->question))
        found->relation = OBJECT_IS_UNTYPED;
    found->certain &= !reads_only_padding;
}

/* ---- The search ---- */

static bool is_in_doubt(const ObjectSearch *search) {
    RawStorage storage = storage_so_far(search);
    return !is_typed(search) || !search->found.certain || !search->found.path.certain || storage.kind > RAW_BYTES ||
           (storage.kind != RAW_NONE && (storage.to_cell.last_step == NULL || is_used_as_storage(search, &storage))) ||
           (is_array_on_heap(search) && (search->found.owner.may_be_header || search->found.path.is_padding ||
                                         (!search->is_confirmed && search->found.path.field != NULL &&
                                          !is_named_by_read(search, &search->found.path))));
}

/* Starts from the owner, and applies the sightings from the outside in. */
static void combine(ObjectSearch *search, MemoryOwner owner) {
    search->seen = sightings_members(&search->sightings);
    search->is_confirmed = false;
    search->found = (FoundObject){OBJECT_IS_UNTYPED, owner, .certain = owner.certain};
    if (owner.object.type != NULL && !(owner.only_for_this_read && search->sightings.count > 0)) {
        search->found.relation = OBJECT_IS_OWNER;
        search->found.path = path_guided(owner.object, search->question, &search->seen);
    } else {
        search->found.owner.object.type = NULL;
    }
    for (size_t i = search->sightings.count; i-- > 0;)
        apply_sighting(search, &search->sightings.items[i]);
}

/* A pointer's type misleads where the source casts it, or where it was traced along the wrong way. Then the line of the
   read speaks of another member that fits there. */
static void check_against_line(ObjectSearch *search) {
    Sighting *by_pointer = &search->sightings.items[0];
    if (is_named_by_read(search, &by_pointer->path) || storage_on(&by_pointer->path).kind != RAW_NONE)
        return;
    Sightings by_line = {.count = 0};
    sight_by_source_line(search->question, &search->access, &by_line);
    if (by_line.count == 0 || equal(by_line.items[0].path.field, by_pointer->path.field))
        return;
    if (by_line.items[0].certain || !by_pointer->certain)
        search->sightings = by_line;
    else
        by_pointer->certain = false;
}

/* Whether the read reaches the member through the object that has it, and yet its line speaks of another member. */
static bool is_cast_on_the_way(const ObjectSearch *search) {
    const MemoryAccess *access = &search->access;
    return access->memory != NULL && search->found.path.field != NULL && !search->found.path.in_library &&
           !is_named_by_read(search, &search->found.path) &&
           type_is_class(address_of_operand(access->function, access->instruction, access->memory).type);
}

/* An array that is a member may hold an object, as in a pimpl. The cast leaves no trace in optimised code. */
static void look_into_array(ObjectSearch *search, MemoryOwner owner) {
    RawStorage storage = storage_so_far(search);
    if ((storage.kind != RAW_BYTES && storage.kind != RAW_WORDS) || !is_cast_on_the_way(search))
        return;
    Sightings by_line = {.count = 0};
    sight_by_source_line(search->question, &search->access, &by_line);
    Sighting *sighting = &by_line.items[0];
    if (by_line.count == 0 || !storage_holds(storage, sighting->object) ||
        sighting->object.start_bit != storage.region.start_bit)
        return;
    sighting->certain = true;
    FOR_EACH(outer, search->sightings) {
        sightings_add_outer(&by_line, search->question, *outer);
    }
    search->sightings = by_line;
    combine(search, owner);
}

/* The alternative belongs among the sightings by its size. */
static bool insert_sighting(ObjectSearch *search, Sighting sighting) {
    Sightings all = search->sightings;
    size_t n_inner = 0;
    while (n_inner < all.count && all.items[n_inner].object.length_bits <= sighting.object.length_bits)
        n_inner++;
    search->sightings.count = n_inner;
    if (!sightings_add_outer(&search->sightings, search->question, sighting)) {
        search->sightings = all;
        return false;
    }
    for (size_t i = n_inner; i < all.count; i++)
        sightings_add_outer(&search->sightings, search->question, all.items[i]);
    return true;
}

static bool is_sighted_within(const ObjectSearch *search, Extent extent) {
    return search->sightings.count > 0 && search->is_confirmed &&
           search->sightings.items[0].object.length_bits < extent.length_bits;
}

/* Returns false if the bit lies in a variant, and nothing tells what it belongs to there. */
static bool resolve_variant(ObjectSearch *search, MemoryOwner owner) {
    FoundObject *found = &search->found;
    Sighting alternative;
    const MemberPath *variant =
        is_typed(search) ? sight_by_discriminant(search->question, &search->access, &found->path, &alternative) : NULL;
    if (variant == NULL)
        return true;
    bool was_sighted = is_sighted_within(search, variant->leaf);
    if (alternative.object.type != NULL && insert_sighting(search, alternative)) {
        combine(search, owner);
        found->certain &= was_sighted || alternative.certain;
    } else if (!was_sighted) {
        give_up_at(search, variant);
    }
    found->is_from_contents |= !was_sighted;
    return found->relation != OBJECT_IS_IN_STORAGE;
}

/* A few bytes that are read in words are being copied. They are no text if their template has a class to put there. */
static void try_small_storage(ObjectSearch *search) {
    RawStorage storage = storage_so_far(search);
    if (storage.kind == RAW_BYTES && search->access.width != 1 && !search->found.path.in_library &&
        !is_used_as_storage(search, &storage))
        settle_template_argument(search, &storage);
}

/* Returns false if the path ends in raw storage, and nothing tells what that holds. */
static bool resolve_storage(ObjectSearch *search) {
    try_small_storage(search);
    for (int nesting = 0; nesting < MOST_SEEN_MEMBERS; nesting++) {
        RawStorage storage = storage_so_far(search);
        if (!is_used_as_storage(search, &storage))
            return true;
        if (!settle_template_argument(search, &storage))
            break;
    }
    RawStorage storage = storage_so_far(search);
    if (storage.kind == RAW_NONE)
        return true;
    bool is_plain_block = search->found.relation == OBJECT_IS_OWNER && storage.to_cell.field == NULL &&
                          search->question->facts.storage == STORAGE_BLOCK &&
                          search->found.owner.object.type->kind == TYPE_ARRAY;
    give_up_at(search, &storage.to_cell);
    if (is_plain_block)
        search->found.relation = OBJECT_IS_UNTYPED;
    return false;
}

/* A map's slot is its own affair. Its user knows the value in it. */
static void leave_out_slot(ObjectSearch *search) {
    FOR_EACH_STEP(step, &search->found.path) {
        if (search->found.relation == OBJECT_IS_GUEST && step->field != NULL && equal(step->field->name, "second") &&
            type_is_library(step->field->owner) && type_is_class(step->inner.type) &&
            members_confirm(step->inner, search->question)) {
            become_guest(search, step->inner, search->found.certain);
            return;
        }
    }
}

static bool are_like_unions(const Type *a, const Type *b) {
    const char *left = a->kind == TYPE_UNION ? dwarf_diename((Dwarf_Die *)&a->die) : NULL;
    const char *right = b->kind == TYPE_UNION ? dwarf_diename((Dwarf_Die *)&b->die) : NULL;
    const char *open = left != NULL && right != NULL ? strchr(left, '<') : NULL;
    return open != NULL && strncmp(left, right, open + 1 - left) == 0;
}

/* A variant may be a union of its first alternative and a like union of the rest. Its user knows none of those. */
static void leave_out_nested_unions(ObjectSearch *search) {
    FOR_EACH_STEP(step, &search->found.path) {
        const Type *innermost = step->before.leaf.type;
        if (are_like_unions(innermost, step->inner.type))
            continue;
        const PathStep *outer = step;
        while (outer->before.last_step != NULL && are_like_unions(outer->before.last_step->before.leaf.type, innermost))
            outer = outer->before.last_step;
        if (outer == step || outer->before.last_step == NULL)
            continue;
        MemberPath variant = outer->before.last_step->before;
        variant.certain = search->found.path.certain;
        search->found.path = path_resume(variant, step->inner, search->question, &search->seen);
        return;
    }
}

FoundObject object_in(MemoryOwner owner, const Question *question) {
    ObjectSearch search = {question, .access = access_of(question)};
    FoundObject *found = &search.found;
    sight_by_pointer(question, &search.access, &search.sightings);
    combine(&search, owner);
    /* Memory that was never read, such as a leaked block, is asked about as a whole. */
    if (question->read.depth == 0 && question->facts.access_size == 0)
        return *found;
    /* The other evidence is costly, since it may look types up by name. */
    if (found->relation != OBJECT_IS_OWNER || is_in_doubt(&search)) {
        RawStorage storage = storage_so_far(&search);
        if (is_used_as_storage(&search, &storage))
            search.sightings.count = 0;
        if (search.sightings.count == 0)
            sight_by_source_line(question, &search.access, &search.sightings);
        else
            check_against_line(&search);
        bool is_by_code = search.sightings.count > 0;
        sight_by_vtable(question, &search.sightings);
        combine(&search, owner);
        found->is_from_contents = !is_by_code && search.sightings.count > 0;
    }
    look_into_array(&search, owner);
    if (!resolve_variant(&search, owner) || !resolve_storage(&search))
        return *found;
    doubt_owner(&search);
    leave_out_slot(&search);
    found->certain &= !is_typed(&search) || found->path.certain;
    /* To name one of two members that are equally likely would be wrong half of the time. */
    if (is_typed(&search) && found->path.to_open_union != NULL)
        found->path = *found->path.to_open_union;
    else if (is_typed(&search))
        leave_out_nested_unions(&search);
    return *found;
}
