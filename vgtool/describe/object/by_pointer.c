/* If the read's base register is a `T *`, and its displacement and width fit a member of T, a T starts at the base. */
#include "object/sighting.h"

#include "code/source.h"
#include "evidence/trace_back.h"
#include "path/members.h"

enum { MOST_CALLERS = 5, MOST_INDICES = 64 };

/* The search among the places at which the object may start. */
typedef struct {
    const Question *question;
    const MemoryAccess *access;
    const Type *class;
    Sighting best;
    int64_t best_score;
    int n_plausible;
    bool is_tied; /* another member scores as well as the best */
} StartSearch;

/* An access may cover several members, or a part of one, but it does not start within one and run on past it. */
static bool fits_member(const MemberPath *accessed, int64_t offset, const MemoryAccess *access) {
    int64_t end_bit = accessed->leaf.start_bit + (int64_t)accessed->leaf.length_bits;
    return accessed->is_bit_field || accessed->is_padding || accessed->leaf.start_bit == 8 * offset ||
           8 * (offset + access->width) <= end_bit;
}

static bool lacks_vtable_pointer(const Question *question, const Type *class, int64_t start) {
    if (!layout_of(class)->has_vtable ||
        (uint64_t)(start - question->facts.sample_start) >= question->facts.sample_size)
        return false;
    for (size_t i = 0; i < question->n_constants; i++) {
        if (question->constants[i].byte == start)
            return false;
    }
    return true;
}

/* The snapshot is of the first read from this stack, so a later object may look all unwritten in it. The member that
   was unwritten in that first object is then the likeliest. */
static bool was_unwritten_in_first(const Question *question, const Sighting *sighting, int64_t access_start) {
    int64_t bit = sighting->path.leaf.start_bit + 8 * (question->facts.access_start - access_start);
    return bit >= 0 && question_count_bits(question, bit, 1).unwritten != 0;
}

static void try_start(StartSearch *search, int64_t access_start, int64_t offset, bool is_only) {
    const Question *question = search->question;
    int64_t start = access_start - offset;
    bool is_aligned =
        (start + question->facts.misalignment) % MIN(layout_alignment_bytes(search->class), WORD_BYTES) == 0;
    Sighting sighting;
    if (!(is_aligned || is_only) || !sighting_at(question, search->class, start, &sighting))
        return;
    WrittenMembers written = members_written(sighting.object, question);
    if ((!is_only && written.torn_bits != 0) || lacks_vtable_pointer(question, search->class, start))
        return;
    int64_t score = 2 * ((int64_t)written.values.written - 2 * (int64_t)written.padding_bits) +
                    was_unwritten_in_first(question, &sighting, access_start);
    if (search->n_plausible++ == 0 || score > search->best_score) {
        search->best = sighting;
        search->best_score = score;
        search->is_tied = false;
    } else if (score == search->best_score) {
        search->is_tied |= !equal(sighting.path.pattern, search->best.path.pattern);
    }
}

/* A compiler may move a part of an array's offset into the index, so that the displacement points at an earlier member.
   Returns the offset of the one array that the line reads instead, or else the offset that it is given. */
static int64_t offset_of_indexed(const Question *question, const MemoryAccess *access, const Type *class,
                                 int64_t offset) {
    const char *line = source_users_line(question->read);
    const ClassField *only = NULL;
    FOR_EACH(field, layout_of(class)->fields) {
        if (!line_reads(line, field->name))
            continue;
        if ((uint64_t)(8 * offset) - field->start_bit < field->length_bits)
            return offset;
        if (field->type->kind != TYPE_ARRAY || type_innermost(field->type)->size != (uint64_t)access->width)
            continue;
        if (only != NULL)
            return offset;
        only = field;
    }
    return only != NULL ? (int64_t)only->start_bit / 8 : offset;
}

/* Whether the access ends where a member does, as a piece of a copy of the whole object would. */
static bool ends_with_member(const Type *class, int64_t offset, const MemoryAccess *access) {
    int64_t end_bit = 8 * (offset + access->width);
    Extent last = path_to((Extent){class, 0, 8 * class->size}, end_bit - 1, NULL).leaf;
    return access->width == WORD_BYTES && last.start_bit + (int64_t)last.length_bits == end_bit;
}

/* `is_index_within` says that a callee added an index to the address, which must then be that of an array. */
static bool place(const Question *question, const MemoryAccess *access, TypedAddress address, bool is_index_within,
                  Sighting *sighting) {
    const Type *class = type_innermost(address.type);
    int64_t size = (int64_t) class->size;
    if (!type_is_class(class) || size == 0)
        return false;
    bool is_in_neighbour = address.offset < 0 || (address.offset >= size && layout_flexible_field(class) == NULL);
    int64_t offset = is_in_neighbour ? (address.offset % size + size) % size : address.offset;
    if (address.is_indexed && !is_index_within)
        offset = offset_of_indexed(question, access, class, offset);
    MemberPath accessed = path_to((Extent){class, 0, 8 * MAX(size, offset + WORD_BYTES)}, 8 * offset, NULL);
    bool is_exact = accessed.leaf.start_bit == 8 * offset && accessed.leaf.length_bits == 8 * (uint64_t)access->width;
    /* What lies behind an object may be its payload, and not another of its kind. */
    bool may_be_payload =
        is_in_neighbour && !address.is_indexed && access->width < 2 * WORD_BYTES && (!is_exact || accessed.is_padding);
    bool may_be_copy = may_be_payload && offset + access->width <= size && ends_with_member(class, offset, access) &&
                       access->instruction != NULL && access->instruction->operation == OP_MOVE;
    if (!fits_member(&accessed, offset, access) || (may_be_payload && !may_be_copy))
        return false;

    /* An optimised loop may keep a member's offset in its index, so that the displacement misleads. */
    if (address.is_indexed && access->width != 0 && !accessed.is_bit_field &&
        8 * (uint64_t)access->width < accessed.leaf.length_bits)
        return false;

    /* An index may have gone into an array inside the object. */
    bool has_index = address.is_indexed && accessed.n_axes > 0;
    if (is_index_within && !has_index)
        return false;
    int64_t stride = has_index ? (int64_t)accessed.axes[0].stride_bits / 8 : 0;
    int64_t n_indices = has_index ? (int64_t)MIN(accessed.axes[0].count, MOST_INDICES) : 1;
    offset -= has_index ? (int64_t)accessed.axes[0].index * stride : 0;
    bool is_only = access->earliest == access->latest && !address.is_indexed;
    StartSearch search = {question, access, .class = class};
    for (int64_t start = access->earliest; start <= access->latest; start++) {
        for (int64_t i = 0; i < n_indices; i++)
            try_start(&search, start, offset + i * stride, is_only);
    }
    bool is_guess = (access->width == 0 && !is_only) || may_be_copy;
    if (search.n_plausible == 0 || search.is_tied || (is_guess && !sighting_fits_writes(question, &search.best)))
        return false;
    *sighting = search.best;
    bool saw_every_index =
        !has_index || (accessed.axes[0].count <= MOST_INDICES && layout_flexible_field(class) == NULL);
    sighting->certain =
        search.n_plausible == 1 && saw_every_index && !may_be_copy && sighting_fits_writes(question, sighting);
    if ((address.is_indexed && !has_index) || is_in_neighbour)
        sighting->certain &=
            sighting->member.field != NULL && source_mentions(question->read, sighting->member.field->name);
    return !is_guess || search.n_plausible == 1;
}

/* Goes on through the callers for as long as the pointer is a parameter. Each may know a larger object around it. */
static void follow_callers(const Question *question, MemoryAccess access, size_t frame, TypedAddress address,
                           Sightings *sightings) {
    for (bool is_index_within = false; !address.in_frame; frame++) {
        Sighting sighting;
        if (place(question, &access, address, is_index_within, &sighting) &&
            sightings_add_outer(sightings, question, sighting) && !address.is_indexed && address.offset >= 0 &&
            8 * (uint64_t)address.offset < sighting.object.length_bits)
            access.earliest = access.latest = sighting.object.start_bit / 8 + address.offset;

        Function *function;
        Function *caller;
        instruction_in_frame(question->read, frame, &function);
        int reg = address.variable != NULL ? parameter_register(function, address.variable) : NO_REGISTER;
        const AsmInstruction *call = reg != NO_REGISTER && frame < MOST_CALLERS
                                         ? instruction_in_frame(question->read, frame + 1, &caller)
                                         : NULL;
        /* After a tail call the caller's arguments were those of another function. */
        const Function *callee = call != NULL ? function_at(instruction_callee(call).code) : NULL;
        if (call == NULL || (callee != NULL && callee != function))
            return;
        TypedAddress argument = address_in_register(caller, call, reg);
        argument.offset += address.offset;
        is_index_within = address.is_indexed;
        argument.is_indexed |= address.is_indexed;
        address = argument;
    }
}

void sight_by_pointer(const Question *question, const MemoryAccess *access, Sightings *sightings) {
    if (access->memory != NULL) {
        follow_callers(question, *access, 0, address_of_operand(access->function, access->instruction, access->memory),
                       sightings);
        return;
    }
    Function *caller;
    const AsmInstruction *call = instruction_in_frame(question->read, 1, &caller);
    const char *callee = call != NULL && access->function == NULL ? instruction_callee(call).import : NULL;
    bool compares = is_one_of(callee, WORDS("memcmp", "bcmp"));
    if (compares || is_one_of(callee, WORDS("memcpy", "memmove", "__memcpy_chk", "write", "pwrite", "send", "sendto")))
        follow_callers(question, *access, 1, address_in_register(caller, call, SECOND_ARGUMENT), sightings);
    if (sightings->count == 0 && (compares || equal(callee, "fwrite")))
        follow_callers(question, *access, 1, address_in_register(caller, call, FIRST_ARGUMENT), sightings);
}
