#include "object/object.h"

#include "code/source.h"
#include "evidence/trace_back.h"
#include "object/search.h"

static bool is_in_doubt(const ObjectSearch *search) {
    RawStorage storage = search_storage(search);
    return !search_is_typed(search) || !search->found.certain || !search->found.path.certain ||
           storage.kind > RAW_BYTES ||
           (storage.kind != RAW_NONE &&
            (storage.to_cell.last_step == NULL || search_is_used_as_storage(search, &storage))) ||
           (search_is_in_heap_array(search) && (search->found.owner.may_be_header || search->found.path.is_padding ||
                                                (!search->is_confirmed && search->found.path.field != NULL &&
                                                 !search_read_names(search, &search->found.path))));
}

/* A pointer's type misleads where the source casts it, or where it was traced along the wrong way. Then the line of the
   read speaks of another member that fits there. */
static void check_against_line(ObjectSearch *search) {
    Sighting *by_pointer = &search->sightings.items[0];
    if (search_read_names(search, &by_pointer->path) || storage_on(&by_pointer->path).kind != RAW_NONE)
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
           !search_read_names(search, &search->found.path) &&
           type_is_class(address_of_operand(access->function, access->instruction, access->memory).type);
}

/* Whether the read is as wide as an element of the path's array, or the source speaks of that array. */
static bool may_read_elements(const ObjectSearch *search) {
    const MemberPath *path = &search->found.path;
    SourcePositions positions = source_positions(search->access.instruction->code);
    FOR_EACH(position, positions) {
        if (line_mentions(source_line(*position), strrchr(path->field, ':') + 1))
            return true;
    }
    return path->leaf.length_bits == 8 * (uint64_t)search->access.width;
}

/* An array that is a member may hold an object, as in a pimpl. The cast leaves no trace in optimised code. */
static void look_into_array(ObjectSearch *search, MemoryOwner owner) {
    RawStorage storage = search_storage(search);
    if ((storage.kind != RAW_BYTES && storage.kind != RAW_WORDS) || !is_cast_on_the_way(search))
        return;
    Sightings by_line = {.count = 0};
    sight_by_source_line(search->question, &search->access, &by_line);
    Sighting *sighting = &by_line.items[0];
    if (by_line.count == 0 || !storage_holds(storage, sighting->object))
        return;
    /* Farther in than the start, the line's member may fit by chance. */
    if (sighting->object.start_bit != storage.region.start_bit && may_read_elements(search))
        return;
    sighting->certain = true;
    FOR_EACH(outer, search->sightings) {
        sightings_add_outer(&by_line, search->question, *outer);
    }
    search->sightings = by_line;
    search_combine(search, owner);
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
        search_is_typed(search) ? sight_by_discriminant(search->question, &search->access, &found->path, &alternative)
                                : NULL;
    if (variant == NULL)
        return true;
    bool was_sighted = is_sighted_within(search, variant->leaf);
    if (alternative.object.type != NULL && insert_sighting(search, alternative)) {
        search_combine(search, owner);
        found->certain &= was_sighted || alternative.certain;
    } else if (!was_sighted) {
        search_give_up_at(search, variant);
    }
    found->is_from_contents |= !was_sighted;
    return found->relation != OBJECT_IS_IN_STORAGE;
}

FoundObject object_in(MemoryOwner owner, const Question *question) {
    ObjectSearch search = {question, .access = access_of(question)};
    FoundObject *found = &search.found;
    sight_by_pointer(question, &search.access, &search.sightings);
    search_combine(&search, owner);
    /* Memory that was never read, such as a leaked block, is asked about as a whole. */
    if (question->read.depth == 0 && question->facts.access_size == 0)
        return *found;
    /* The other evidence is costly, since it may look types up by name. */
    if (found->relation != OBJECT_IS_OWNER || is_in_doubt(&search)) {
        RawStorage storage = search_storage(&search);
        if (search_is_used_as_storage(&search, &storage))
            search.sightings.count = 0;
        if (search.sightings.count == 0)
            sight_by_source_line(question, &search.access, &search.sightings);
        else
            check_against_line(&search);
        bool is_by_code = search.sightings.count > 0;
        sight_by_vtable(question, &search.sightings);
        search_combine(&search, owner);
        found->is_from_contents = !is_by_code && search.sightings.count > 0;
    }
    look_into_array(&search, owner);
    if (!resolve_variant(&search, owner) || !search_resolve_storage(&search))
        return *found;
    search_doubt_owner(&search);
    search_leave_out_slot(&search);
    found->certain &= !search_is_typed(&search) || found->path.certain;
    /* To name one of two members that are equally likely would be wrong half of the time. */
    if (search_is_typed(&search) && found->path.to_open_union != NULL)
        found->path = *found->path.to_open_union;
    else if (search_is_typed(&search))
        search_leave_out_nested_unions(&search);
    return *found;
}
