/* Gives a Fortran array on the heap its rank and its bounds. The evidence takes it for a mere row of elements.
   The bounds are in the array's descriptor. But the optimiser may have done away with that, and the one that is found
   may belong to an argument, which counts from 1. So the constants of the ALLOCATE statement come first. */
#include "owner/owner.h"

#include <ctype.h>
#include <inttypes.h>

#include "code/source.h"

static bool read_constant(const char *start, const char *end, int64_t *number) {
    char *rest;
    *number = strtoll(start, &rest, 10);
    return rest != start && rest + strspn(rest, " \t") == end;
}

/* The first of the characters that is not within brackets, or the end of the text. */
static const char *find_outside_brackets(const char *text, const char *characters) {
    for (int depth = 0; *text != '\0' && (depth > 0 || strchr(characters, *text) == NULL); text++)
        depth += (*text == '(') - (*text == ')');
    return text;
}

/* Reads "0:n, 3)". A count that is no constant is 0. */
static bool read_shape(const char *text, ArrayBounds *shape) {
    for (shape->rank = 0; shape->rank < PROTOCOL_MAX_RANK;) {
        AxisBounds *axis = &shape->axes[shape->rank++];
        const char *end = find_outside_brackets(text, ":,)");
        axis->lower = 1;
        if (*end == ':') {
            if (!read_constant(text, end, &axis->lower))
                axis->lower = UNKNOWN_BOUND;
            text = end + 1;
            end = find_outside_brackets(text, ",)");
        }
        int64_t upper;
        bool is_constant = read_constant(text, end, &upper) && axis->lower != UNKNOWN_BOUND && upper >= axis->lower;
        axis->count = is_constant ? (uint64_t)upper - axis->lower + 1 : 0;
        if (*end != ',')
            return *end == ')';
        text = end + 1;
    }
    return false;
}

/* The last component of "grid%levels(2)%depth", in lower case. */
static const char *last_name(const char *start, const char *end) {
    while (end > start && isspace((unsigned char)end[-1]))
        end--;
    const char *first = end;
    while (first > start && (isalnum((unsigned char)first[-1]) || first[-1] == '_'))
        first--;
    char *name = format("%.*s", (int)(end - first), first);
    for (char *c = name; *c != '\0'; c++)
        *c = (char)tolower((unsigned char)*c);
    return name;
}

/* Finds the array among those of the statement: the one called *name, or else the only one, whose name it sets. */
static bool read_statement(const char *line, const char **name, ArrayBounds *shape) {
    static const char keyword[] = "allocate";
    const char *text = NULL;
    for (const char *at = line; text == NULL && *at != '\0' && *at != '!'; at++) {
        const char *after = strncasecmp(at, keyword, strlen(keyword)) == 0 ? at + strlen(keyword) : "";
        after += strspn(after, " \t");
        if (*after == '(' && (at == line || !isalnum((unsigned char)at[-1])))
            text = after;
    }
    const char *wanted = *name != NULL ? last_name(*name, *name + strlen(*name)) : NULL;
    const char *found = NULL;
    int n_found = 0;
    for (; text != NULL && *text != ')'; text = find_outside_brackets(text + 1, ",)")) {
        if (*text == '\0')
            return wanted != NULL && n_found == 1;
        const char *end = find_outside_brackets(text + 1, "=,)");
        const char *bracket = NULL;
        for (const char *at = text + 1; (at = find_outside_brackets(at, "(")) < end;
             at = find_outside_brackets(at + 1, ")") + 1)
            bracket = at;
        if (*end == '=' || *end == '\0' || bracket == NULL ||
            (wanted != NULL && !equal(wanted, last_name(text + 1, bracket))))
            continue;
        found = last_name(text + 1, bracket);
        n_found += read_shape(bracket + 1, shape) ? 1 : 2;
    }
    if (n_found == 1 && *name == NULL)
        *name = found;
    return n_found == 1;
}

/* The size of the block gives the one count that is missing. Returns whether the shape can be that of the block. */
static bool complete_counts(ArrayBounds *shape, uint64_t n_elements) {
    AxisBounds *missing = NULL;
    int n_missing = 0;
    for (uint32_t i = 0; i < shape->rank; i++) {
        uint64_t count = shape->axes[i].count;
        if (count == 0) {
            missing = &shape->axes[i];
            n_missing++;
        } else if (n_elements % count != 0) {
            return false;
        }
        n_elements /= MAX(count, 1);
    }
    if (n_missing == 1)
        missing->count = n_elements;
    return n_missing != 0 || n_elements == 1;
}

static const Type *element_of_descriptor(ElfModule *module, const ArrayBounds *bounds) {
    static const char *const classes[] = {[1] = "integer", [2] = "logical", [3] = "real", [4] = "complex"};
    if (bounds->rank == 0 || bounds->type_code == 0 || bounds->type_code >= COUNT_OF(classes))
        return &type_opaque;
    uint64_t kind = bounds->element_size / (equal(classes[bounds->type_code], "complex") ? 2 : 1);
    return type_named(module, format("%s(kind=%" PRIu64 ")", classes[bounds->type_code], kind), 0);
}

bool owner_is_fortran_block(const Question *question) {
    return question->facts.storage == STORAGE_BLOCK && question->born.depth > 1 &&
           language_of_code(question->born.frames[1]) == LANGUAGE_FORTRAN;
}

void owner_as_fortran_array(const Question *question, MemoryOwner *owner) {
    const PlaceFacts *facts = &question->facts;
    Code call = question->born.frames[1];
    const Type *type = owner->object.type != NULL && owner->object.start_bit == 0 ? owner->object.type : &type_opaque;
    const Type *element = type_innermost(type);
    if (facts->bounds.rank != 0 && facts->bounds.element_size != element->size)
        element = element_of_descriptor(call.module, &facts->bounds);
    SourcePositions positions = source_positions(call);
    ArrayBounds written;
    bool has_statement = positions.count > 0 && read_statement(source_line(positions.items[0]), &owner->name, &written);
    if (element->size == 0)
        return;

    ArrayBounds shape = facts->bounds;
    if (shape.rank != 0 && has_statement && written.rank == shape.rank) {
        for (uint32_t i = 0; i < shape.rank; i++)
            shape.axes[i].lower = written.axes[i].lower != UNKNOWN_BOUND ? written.axes[i].lower : shape.axes[i].lower;
    } else if (shape.rank == 0 && has_statement && complete_counts(&written, facts->size_bytes / element->size)) {
        shape = written;
    } else if (shape.rank == 0) {
        if (type->kind == TYPE_ARRAY && type->language != LANGUAGE_FORTRAN)
            owner->object.type = type_fortran_array(element, &(AxisBounds){UNKNOWN_BOUND, type->count}, 1);
        return;
    }
    owner->object = (Extent){type_fortran_array(element, shape.axes, shape.rank), 0, 8 * facts->size_bytes};
    owner->certain |= facts->bounds.rank != 0 || owner->may_be_header;
    owner->may_be_header = false;
}
