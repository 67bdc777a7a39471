#include "python/line_mark.h"

/* Python refuses deeper indentation. */
enum { DEEPEST_INDENTATION = 100 };

/* The definitions that are open at a line, outermost first. Each hash covers the names of those around it too. */
typedef struct {
    size_t depth;
    struct {
        size_t indentation;
        uint64_t hash;
    } open[DEEPEST_INDENTATION];
} EnclosingDefinitions;

/* Up to the first of the characters `ends`, and without white space. */
static uint64_t hash_text(uint64_t hash, const char *text, const char *ends) {
    for (size_t i = 0, length = strcspn(text, ends); i < length; i++)
        hash = is_space(text[i]) ? hash : hash_number(hash, (unsigned char)text[i]);
    return hash;
}

static uint64_t innermost(const EnclosingDefinitions *definitions) {
    return definitions->depth > 0 ? definitions->open[definitions->depth - 1].hash : 0;
}

/* `statement` is in the source's skeleton, where a comment is blank. */
static void enter_statement(EnclosingDefinitions *definitions, const char *statement) {
    size_t indentation = strspn(statement, " \t\f");
    const char *word = statement + indentation;
    if (*word == '\n')
        return;
    while (definitions->depth > 0 && definitions->open[definitions->depth - 1].indentation >= indentation)
        definitions->depth--;
    if (starts_with_one_of(word, WORDS("def ", "async def ", "class ")) && definitions->depth < DEEPEST_INDENTATION) {
        definitions->open[definitions->depth].hash = hash_text(innermost(definitions), word, "([:\n");
        definitions->open[definitions->depth++].indentation = indentation;
    }
}

/* Give it each line of a file in turn. */
static uint64_t hash_line(EnclosingDefinitions *definitions, const PythonFile *file, size_t line) {
    size_t start = file->line_starts.items[line - 1];
    if (start == 0 || file->skeleton[start - 1] == '\n')
        enter_statement(definitions, file->skeleton + start);
    uint64_t hash = innermost(definitions);
    for (size_t i = start; i < file->line_starts.items[line]; i++) {
        bool is_blank = is_space(file->skeleton[i]) || is_space(file->text[i]);
        hash = is_blank ? hash : hash_number(hash, (unsigned char)file->text[i]);
    }
    return hash;
}

uint64_t python_line_mark(const PythonFile *file, size_t marked) {
    EnclosingDefinitions definitions = {0};
    uint64_t own = 0, rank = 0, count = 0;
    for (size_t line = 1; line <= marked; line++)
        own = hash_line(&definitions, file, line);
    definitions.depth = 0;
    for (size_t line = 1; line <= file->n_lines; line++) {
        bool is_identical = hash_line(&definitions, file, line) == own;
        count += is_identical;
        rank += is_identical && line < marked;
    }
    return hash_number(hash_number(own, rank), count);
}
