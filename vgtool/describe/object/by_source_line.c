/* Looks for the one member that the line of the read mentions, that is as wide as the read, and whose neighbours were
   written. The classes to try are those of the variables in scope, of the line's casts, and of the containers that
   allocated the memory. */
#include "object/sighting.h"

#include <ctype.h>

#include "code/source.h"
#include "dwarf/catalogue.h"
#include "types/template.h"

enum { DEEPEST_MEMBER = 3, MOST_ALLOCATING_FRAMES = 12 };

typedef struct {
    const Question *question;
    const MemoryAccess *access;
    const char *line;
    Map tried; /* classes */
    Sighting found;
    bool is_ambiguous;
} LineSearch;

static void try_class(LineSearch *search, const Type *class, int depth);

static void try_start(LineSearch *search, const Type *class, int64_t offset) {
    const MemoryAccess *access = search->access;
    const Question *question = search->question;
    for (int64_t start = access->earliest - offset; start <= access->latest - offset; start++) {
        Sighting sighting;
        if ((start + question->facts.misalignment) % MIN(layout_alignment_bytes(class), WORD_BYTES) != 0 ||
            !sighting_at(question, class, start, &sighting) || !sighting_fits_writes(question, &sighting))
            continue;
        sighting.certain = access->memory->value == offset && offset != 0;
        Sighting *found = &search->found;
        bool is_rival = found->object.type != NULL && !equal(found->path.field, sighting.path.field);
        if (is_rival && found->certain == sighting.certain)
            search->is_ambiguous = true;
        else if (found->object.type == NULL || sighting.certain > found->certain)
            *search = (LineSearch){question, access, search->line, search->tried, sighting, false};
    }
}

static void try_members(LineSearch *search, const Type *class, const Type *part, int64_t offset, int depth) {
    FOR_EACH(field, layout_of(part)->fields) {
        if (field->is_bit_field || depth > DEEPEST_MEMBER ||
            (field->name != NULL && !line_reads(search->line, field->name)))
            continue;
        int64_t start = offset + (int64_t)field->start_bit / 8;
        if (type_is_class(field->type))
            try_members(search, class, field->type, start, depth + 1);
        else if (field->type->kind != TYPE_ARRAY && field->type->size == (uint64_t)search->access->width)
            try_start(search, class, start);
        try_class(search, field->type, depth + 1);
    }
}

/* As in `impl().count`, where the function is a cast that left no code. */
static void try_results(LineSearch *search, const Type *class, int depth) {
    FOR_EACH_CHILD(child, (Dwarf_Die *)&class->die) {
        if (dwarf_tag(&child) == DW_TAG_subprogram && line_mentions(search->line, dwarf_diename(&child)))
            try_class(search, type_of(class->module, &child), depth + 1);
    }
}

/* Also tries what the type points to, and the arguments of its template. */
static void try_class(LineSearch *search, const Type *class, int depth) {
    for (int i = 0; i < DEEPEST_MEMBER && class->kind == TYPE_POINTER; i++)
        class = type_target(class);
    class = type_innermost(class);
    if (!type_is_class(class) || depth > DEEPEST_MEMBER || !map_add(&search->tried, (uint64_t) class->die.addr))
        return;
    if (!type_is_library(class)) {
        try_members(search, class, class, 0, depth);
        try_results(search, class, depth);
    }
    TypeArguments arguments = template_arguments(class);
    FOR_EACH(argument, arguments) {
        try_class(search, *argument, depth + 1);
    }
}

static void try_class_of(LineSearch *search, ElfModule *module, const CodeScope *routine) {
    Dwarf_Die class;
    if (die_parent((Dwarf_Die *)&routine->die, &class) && die_is_class(&class))
        try_class(search, type_from(module, &class), 1);
}

/* Finds `Name *)` and `Name *>`, and the same with `&`. */
static void try_casts(LineSearch *search, ElfModule *module) {
    for (const char *star = search->line; (star = strpbrk(star, "*&")) != NULL; star++) {
        const char *end = star;
        while (end > search->line && isspace((unsigned char)end[-1]))
            end--;
        const char *start = end;
        while (start > search->line && (isalnum((unsigned char)start[-1]) || start[-1] == '_'))
            start--;
        const char *name = format("%.*s", (int)(end - start), start);
        char closer = star[1 + strspn(star + 1, " \t")];
        if (start == end || (closer != ')' && closer != '>') ||
            is_one_of(name, WORDS("void", "char", "int", "float", "double", "long")))
            continue;
        const Type *class = type_named(module, name, 0);
        try_class(search, class->size != 0 ? class : type_named(module, format(CATALOGUE_ANY_SCOPE "%s", name), 0), 0);
    }
}

static void try_allocating_classes(LineSearch *search) {
    CallStack born = search->question->born;
    for (size_t frame = 1; frame < MIN(born.depth, MOST_ALLOCATING_FRAMES); frame++) {
        const Function *function = born.frames[frame].module != NULL && !module_is_runtime(born.frames[frame].module)
                                       ? function_at(born.frames[frame])
                                       : NULL;
        const CodeScope *routine = function != NULL ? function_routine_at(function, born.frames[frame].address) : NULL;
        for (; routine != NULL; routine = routine_caller(routine))
            try_class_of(search, function->module, routine);
    }
}

void sight_by_source_line(const Question *question, const MemoryAccess *access, Sightings *sightings) {
    if (access->memory == NULL)
        return;
    const Function *function = access->function;
    SourcePositions positions = source_positions(access->instruction->code);
    FOR_EACH(position, positions) {
        if (position->routine == NULL || routine_is_library(position->routine))
            continue;
        LineSearch search = {question, access, .line = source_line(*position)};
        try_casts(&search, function->module);
        FOR_EACH(variable, function->variables) {
            if (variable->scope->routine == position->routine && line_mentions(search.line, variable->name))
                try_class(&search, variable_type(function, variable), 0);
        }
        try_class_of(&search, function->module, position->routine);
        if (search.found.object.type == NULL)
            try_allocating_classes(&search);
        map_free(&search.tried);
        if (search.found.object.type != NULL && !search.is_ambiguous)
            sightings_add_outer(sightings, question, search.found);
        if (search.found.object.type != NULL)
            return;
    }
}
