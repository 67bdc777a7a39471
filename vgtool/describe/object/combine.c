/* Weighs the sightings against the owner's type. Each confirms that, lies in its raw storage, overrules it, or is
   ignored. */
#include "object/search.h"

#include "evidence/size_form.h"
#include "path/members.h"

/* A block of more objects is more likely an arena than an array, if only the read tells their type. */
enum { LONGEST_GUESSED_ARRAY = 16 };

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
    return sighting->certain && found->relation == OBJECT_IS_OWNER && search_read_names(search, &sighting->path) &&
           !search_read_names(search, &found->path) &&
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
            (search_is_in_heap_array(search) &&
             !members_confirm(found->path.aggregate.type != NULL ? found->path.aggregate : owner->object,
                              search->question)));
}

/* Whether a block that the first read takes for an array of its class is one. */
static bool is_counted(const ObjectSearch *search) {
    const Type *type = search->found.owner.object.type;
    assert(type != NULL);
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
            found->certain = sighting->certain || (search_read_names(search, &sighting->path) &&
                                                   sighting_fits_writes(search->question, sighting));
        } else if (found->owner.object.type->count > LONGEST_GUESSED_ARRAY ||
                   (sighting->certain && search_read_names(search, &sighting->path))) {
            found->owner.object.type = NULL;
            search_become_guest(search, sighting->object, sighting->certain);
        }
    }
}

static void apply_sighting(ObjectSearch *search, const Sighting *sighting) {
    FoundObject *found = &search->found;
    RawStorage storage = search_storage(search);
    if (!search_is_typed(search)) {
        search_become_guest(search, sighting->object, sighting->certain);
    } else if (sighting_is_on(sighting, &found->path)) {
        confirm_owner(search, sighting);
        return;
    } else if (storage_holds(storage, sighting->object) && (storage.kind != RAW_WORDS || sighting->certain)) {
        if (storage.kind == RAW_LINKS || (storage.kind == RAW_WORDS && storage.to_cell.last_step == NULL))
            found->owner.object.type = NULL;
        search_settle_in(search, &storage, sighting->object, sighting->certain);
    } else if (overrules_owner(search, sighting)) {
        found->owner.object.type = NULL;
        if (search->question->facts.storage != STORAGE_BLOCK)
            found->owner = (MemoryOwner){.low = found->owner.low, .high = found->owner.high};
        search_become_guest(search, sighting->object, sighting->certain);
    } else if (is_proven_against_owner(search, sighting)) {
        if (search_is_in_heap_array(search))
            found->owner.object.type = NULL;
        search_become_guest(search, sighting->object, true);
    } else {
        return;
    }
    search->is_confirmed = true;
}

void search_combine(ObjectSearch *search, MemoryOwner owner) {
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

void search_doubt_owner(ObjectSearch *search) {
    FoundObject *found = &search->found;
    if (search->is_confirmed || !search_is_in_heap_array(search) ||
        !type_is_class(type_innermost(found->owner.object.type)))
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
