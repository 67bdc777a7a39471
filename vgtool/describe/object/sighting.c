#include "object/sighting.h"

#include "object/storage.h"
#include "path/members.h"

bool sighting_at(const Question *question, const Type *class, int64_t start_byte, Sighting *sighting) {
    if (!type_is_class(class) || class->size == 0 || type_is_raw(class) || start_byte < 0)
        return false;
    int64_t bit = (int64_t)question->facts.bit;
    Extent object = {class, 8 * start_byte, 8 * class->size};
    const ClassField *flexible = layout_flexible_field(class);
    uint64_t least_bits = flexible != NULL ? flexible->start_bit : object.length_bits;
    if (flexible != NULL && bit >= object.start_bit + (int64_t)object.length_bits)
        object.length_bits =
            least_bits + roundup(bit + 1 - object.start_bit - least_bits, 8 * flexible->type->element->size);
    if (!extent_covers(object, bit) || object.start_bit + least_bits > 8 * question->facts.size_bytes)
        return false;
    *sighting = (Sighting){object, .path = path_guided(object, question, NULL)};
    FOR_EACH_STEP(step, &sighting->path) {
        if (step->field != NULL)
            sighting->member = (MemberAt){step->field, step->inner.start_bit};
    }
    return true;
}

bool sighting_fits_writes(const Question *question, const Sighting *sighting) {
    Extent leaf = sighting->path.leaf;
    return question_count_bits(question, leaf.start_bit, leaf.length_bits).unwritten == leaf.length_bits &&
           members_confirm(sighting->object, question);
}

bool sighting_is_on(const Sighting *sighting, const MemberPath *path) {
    if (sighting->member.field != NULL)
        return path_step_into(path, sighting->member) != NULL;
    return path->is_padding && path->leaf.start_bit == sighting->path.leaf.start_bit &&
           type_same(path->leaf.type, sighting->object.type);
}

SeenMembers sightings_members(const Sightings *sightings) {
    SeenMembers seen = {.count = 0};
    FOR_EACH(sighting, *sightings) {
        /* A pointer to a union does not say which of its members is in use. */
        if (sighting->member.field != NULL && sighting->object.type->kind != TYPE_UNION)
            seen.items[seen.count++] = sighting->member;
    }
    return seen;
}

bool sightings_add_outer(Sightings *sightings, const Question *question, Sighting outer) {
    if (sightings->count == COUNT_OF(sightings->items))
        return false;
    if (sightings->count > 0) {
        Sighting *inner = &sightings->items[sightings->count - 1];
        SeenMembers seen = sightings_members(sightings);
        outer.path = path_guided(outer.object, question, &seen);
        /* A derived class may keep a member in the padding of its base. */
        if (inner->member.field == NULL && outer.object.start_bit == inner->object.start_bit)
            sightings->count--;
        else if (sighting_is_on(inner, &outer.path))
            inner->certain |= outer.certain;
        else if (!storage_holds(storage_on(&outer.path), inner->object))
            return false;
    }
    sightings->items[sightings->count++] = outer;
    return true;
}
