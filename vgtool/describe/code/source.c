#include "code/source.h"

#include <ctype.h>
#include <stdio.h>
#include <sys/stat.h>

enum { LONGEST_LOOK_BACK = 64 };

static const char *routine_title(const CodeScope *routine) {
    Dwarf_Die *die = (Dwarf_Die *)&routine->die;
    Dwarf_Attribute found;
    const char *symbol = dwarf_formstring(dwarf_attr_integrate(die, DW_AT_linkage_name, &found));
    return starts_with(symbol, "_Z") ? demangle(symbol) : die_qualified_name(die);
}

/* clang gives line 0 to an instruction that it made of several lines. The nearest before it in the same routine is the
   best that can be said. */
static void add_line(SourcePosition *position, Code code, const Function *function) {
    Dwarf_Die unit;
    if (!die_unit_at(code, &unit))
        return;
    for (int i = 0; i < LONGEST_LOOK_BACK; i++) {
        Dwarf_Line *row = dwarf_getsrc_die(&unit, code.address);
        int line = 0;
        if (dwarf_lineno(row, &line) != 0)
            return;
        if (line > 0 && (function == NULL || function_routine_at(function, code.address) == position->routine)) {
            position->path = die_full_path(&unit, dwarf_linesrc(row, NULL, NULL));
            position->line = line;
            return;
        }
        dwarf_lineaddr(row, &code.address);
        if (function == NULL || !scope_covers(function_body(function), --code.address))
            return;
    }
}

SourcePositions source_positions(Code code) {
    const Function *function = function_at(code);
    SourcePosition position = {.routine = function != NULL ? function_routine_at(function, code.address) : NULL};
    add_line(&position, code, function);
    SourcePositions positions = {
        0, scratch((position.routine != NULL ? position.routine->depth + 1 : 1) * sizeof position)};
    for (const CodeScope *routine = position.routine; routine != NULL; routine = routine_caller(routine)) {
        position.function = routine_title(routine);
        position.routine = routine;
        positions.items[positions.count++] = position;
        position.path = die_file((Dwarf_Die *)&routine->die, DW_AT_call_file);
        position.line = die_number((Dwarf_Die *)&routine->die, DW_AT_call_line, 0);
    }
    if (positions.count == 0 && position.path != NULL)
        positions.items[positions.count++] = position;
    return positions;
}

int source_column(Code code) {
    Dwarf_Die unit;
    int column = 0;
    if (die_unit_at(code, &unit))
        dwarf_linecol(dwarf_getsrc_die(&unit, code.address), &column);
    return column;
}

SourcePosition source_declaration(const Variable *variable) {
    Dwarf_Die *die = (Dwarf_Die *)&variable->die;
    const CodeScope *routine = variable->scope->routine;
    return (SourcePosition){routine_title(routine), die_file(die, DW_AT_decl_file), die_number(die, DW_AT_decl_line, 0),
                            routine};
}

static const char *read_line(SourcePosition position) {
    struct stat status;
    FILE *file = stat(position.path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(position.path, "r") : NULL;
    if (file == NULL)
        return "";
    char *line = NULL;
    size_t capacity = 0;
    uint64_t number = 0;
    while (number < position.line && getline(&line, &capacity, file) >= 0)
        number++;
    char *comment = line != NULL && number == position.line && number != 0 ? strstr(line, "//") : NULL;
    if (comment != NULL)
        *comment = '\0';
    const char *text = lasting_string(number == position.line && line != NULL ? line : "");
    free(line);
    fclose(file);
    return text;
}

const char *source_line(SourcePosition position) {
    static Map lines;
    if (position.path == NULL)
        return "";
    uint64_t key = hash_string(position.line, position.path);
    if (map_get(&lines, key) == NULL)
        map_put(&lines, key, (void *)read_line(position));
    return map_get(&lines, key);
}

const char *source_users_line(CallStack stack) {
    for (size_t i = 0; i < stack.depth; i++) {
        if (stack.frames[i].module == NULL || module_is_runtime(stack.frames[i].module))
            continue;
        SourcePositions positions = source_positions(stack.frames[i]);
        FOR_EACH(position, positions) {
            if (position->path != NULL && (position->routine == NULL || !routine_is_library(position->routine)))
                return source_line(*position);
        }
    }
    return "";
}

static bool continues_identifier(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

/* Returns the end of the first whole occurrence at or after `from`, or NULL. */
static const char *find_identifier(const char *line, const char *from, const char *identifier) {
    if (identifier == NULL || *identifier == '\0')
        return NULL;
    for (const char *at = from; (at = strstr(at, identifier)) != NULL; at++)
        if ((at == line || !continues_identifier(at[-1])) && !continues_identifier(at[strlen(identifier)]))
            return at + strlen(identifier);
    return NULL;
}

bool line_mentions(const char *line, const char *identifier) {
    return find_identifier(line, line, identifier) != NULL;
}

bool line_reads(const char *line, const char *identifier) {
    for (const char *end = line; (end = find_identifier(line, end, identifier)) != NULL;) {
        const char *next = end + strspn(end, " \t");
        if (next[0] != '=' || next[1] == '=')
            return true;
    }
    return false;
}

bool source_mentions(CallStack stack, const char *identifier) {
    return identifier != NULL && line_mentions(source_users_line(stack), identifier);
}
