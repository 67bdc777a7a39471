/* Sightings from the values that lay around the bit: vtable pointers, and the indices of variants. */
#include "object/sighting.h"

#include "code/source.h"
#include "path/members.h"
#include "types/template.h"

static bool sight_vtable_at(const Question *question, const SampleConstant *pointer, Sighting *sighting) {
    static const char prefix[] = "vtable for ";
    uint64_t symbol_start;
    const char *symbol = demangle(module_symbol(pointer->target, &symbol_start));
    /* Two words before the functions, a vtable says how far away the complete object starts. */
    size_t size = 0;
    const uint8_t *head =
        starts_with(symbol, prefix)
            ? module_bytes((Code){pointer->target.module, pointer->target.address - 2 * WORD_BYTES}, &size)
            : NULL;
    int64_t to_start = 0;
    if (head == NULL || size < sizeof to_start)
        return false;
    memcpy(&to_start, head, sizeof to_start);
    return to_start <= 0 && to_start >= -pointer->byte &&
           sighting_at(question, type_named(pointer->target.module, symbol + strlen(prefix), 0),
                       pointer->byte + to_start, sighting);
}

void sight_by_vtable(const Question *question, Sightings *sightings) {
    for (size_t i = question->n_constants; i-- > 0;) {
        Sighting sighting;
        if (question->constants[i].byte > (int64_t)(question->facts.bit / 8) ||
            !sight_vtable_at(question, &question->constants[i], &sighting))
            continue;
        /* An object that lived here earlier may have left the pointer behind. */
        sighting.certain = sighting_fits_writes(question, &sighting) ||
                           (sightings->count > 0 && sighting_is_on(&sightings->items[0], &sighting.path));
        sightings_add_outer(sightings, question, sighting);
    }
}

/* A variant is a class of two members: storage, and an integer whose name says that it chooses. */
static const ClassField *index_beside(const PathStep *step) {
    const Type *class = step->before.leaf.type;
    if (step->field == NULL || class->kind != TYPE_STRUCT || layout_of(class)->fields.count != 2 ||
        step->field->type->kind == TYPE_SCALAR)
        return NULL;
    const ClassField *fields = layout_of(class)->fields.items;
    const ClassField *other = &fields[step->field == &fields[0]];
    static const char *const words[] = {"index", "idx", "which", "tag", "kind", "type", "discrimin"};
    for (size_t i = 0; i < COUNT_OF(words) && other->name != NULL && other->type->kind == TYPE_SCALAR; i++) {
        if (strstr(other->name, words[i]) != NULL && !other->is_bit_field)
            return other;
    }
    return NULL;
}

static bool line_selects(const char *line, const Type *alternative, size_t number) {
    return strstr(line, format("get<%zu>", number)) != NULL || strstr(line, format("get_if<%zu>", number)) != NULL ||
           (type_is_class(alternative) && line_mentions(line, dwarf_diename((Dwarf_Die *)&alternative->die)));
}

/* Whether the line of the read selects the alternative, or one of the line's variables does by its declaration. */
static bool is_selected(const MemoryAccess *access, const Type *alternative, size_t number) {
    SourcePositions positions = source_positions(access->instruction->code);
    FOR_EACH(position, positions) {
        if (position->routine == NULL || routine_is_library(position->routine))
            continue;
        const char *line = source_line(*position);
        FOR_EACH(variable, access->function->variables) {
            if (variable->scope->routine == position->routine && line_mentions(line, variable->name) &&
                line_selects(source_line(source_declaration(variable)), alternative, number))
                return true;
        }
        return line_selects(line, alternative, number);
    }
    return false;
}

/* The optimiser may never store the index. Then this takes the one alternative that the source asks for. */
static const Type *selected_alternative(const MemoryAccess *access, const TypeArguments *alternatives) {
    const Type *only = &type_opaque;
    for (size_t i = 0; i < alternatives->count && access->instruction != NULL; i++) {
        if (!is_selected(access, alternatives->items[i], i))
            continue;
        if (only != &type_opaque)
            return &type_opaque;
        only = alternatives->items[i];
    }
    return only;
}

const MemberPath *sight_by_discriminant(const Question *question, const MemoryAccess *access, const MemberPath *path,
                                        Sighting *alternative) {
    FOR_EACH_STEP(step, path) {
        const ClassField *index = index_beside(step);
        if (index == NULL)
            continue;
        /* The outermost of the classes that wrap each other here is the one that the user wrote. */
        const MemberPath *variant = &step->before;
        TypeArguments alternatives = template_arguments(variant->leaf.type);
        FOR_EACH_STEP(outer, &step->before) {
            TypeArguments arguments = template_arguments(outer->before.leaf.type);
            if (outer->before.leaf.length_bits == variant->leaf.length_bits && arguments.count >= 2) {
                alternatives = arguments;
                variant = &outer->before;
            }
        }
        if (alternatives.count < 2)
            continue;
        uint64_t number;
        int64_t index_byte = (step->before.leaf.start_bit + (int64_t)index->start_bit) / 8;
        bool is_sampled =
            question_number_at(question, index_byte, index->type->size, &number) && number < alternatives.count;
        const Type *live = is_sampled ? alternatives.items[number] : selected_alternative(access, &alternatives);
        if (sighting_at(question, live, step->inner.start_bit / 8, alternative)) {
            alternative->certain = is_sampled && members_written(alternative->object, question).torn_bits == 0;
            return variant;
        }
        alternative->object.type = NULL;
        return extent_covers((Extent){live, step->inner.start_bit, 8 * live->size}, (int64_t)question->facts.bit)
                   ? NULL
                   : variant;
    }
    return NULL;
}
