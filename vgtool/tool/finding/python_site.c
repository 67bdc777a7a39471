#include "finding/python_site.h"

#include "base/buffer.h"
#include "tensor/python_source.h"

/* Python refuses deeper indentation. */
enum { DEEPEST_INDENTATION = 100 };

/* The definitions that are open at a line, outermost first. Each hash covers the names of those around it too. */
typedef struct {
    UInt depth;
    struct {
        SizeT indentation;
        ULong hash;
    } open[DEEPEST_INDENTATION];
} Definitions;

/* Up to the first of the characters `ends`, and without white space. */
static ULong hash_text(ULong hash, const HChar *text, const HChar *ends) {
    for (SizeT i = 0, length = VG_(strcspn)(text, ends); i < length; i++)
        hash = VG_(isspace)(text[i]) ? hash : hash_word(hash, (UChar)text[i]);
    return hash;
}

static ULong innermost(const Definitions *definitions) {
    return definitions->depth > 0 ? definitions->open[definitions->depth - 1].hash : HASH_START;
}

/* `statement` is in the source's skeleton, where a comment is blank. */
static void enter_statement(Definitions *definitions, const HChar *statement) {
    SizeT indentation = VG_(strspn)(statement, " \t\f");
    const HChar *word = statement + indentation;
    if (*word == '\n')
        return;
    while (definitions->depth > 0 && definitions->open[definitions->depth - 1].indentation >= indentation)
        definitions->depth--;
    Bool defines = string_starts_with(word, "def ") || string_starts_with(word, "async def ") ||
                   string_starts_with(word, "class ");
    if (defines && definitions->depth < DEEPEST_INDENTATION) {
        definitions->open[definitions->depth].hash = hash_text(innermost(definitions), word, "([:\n");
        definitions->open[definitions->depth++].indentation = indentation;
    }
}

/* Give it each line of a file in turn. */
static ULong hash_line(Definitions *definitions, const PythonSource *source, UInt line) {
    UInt start = source->line_starts[line - 1];
    if (start == 0 || source->skeleton[start - 1] == '\n')
        enter_statement(definitions, source->skeleton + start);
    ULong hash = innermost(definitions);
    for (UInt i = start; i < source->line_starts[line]; i++) {
        Bool is_blank = VG_(isspace)(source->skeleton[i]) || VG_(isspace)(source->text[i]);
        hash = is_blank ? hash : hash_word(hash, (UChar)source->text[i]);
    }
    return hash;
}

ULong python_site_mark(const PythonFrame *frame) {
    const PythonSource *source = python_source(frame->file);
    if (source == NULL || frame->line == 0 || frame->line > source->n_lines)
        return frame->line;
    Definitions definitions = {0};
    ULong own = 0, rank = 0, count = 0;
    for (UInt line = 1; line <= frame->line; line++)
        own = hash_line(&definitions, source, line);
    definitions.depth = 0;
    for (UInt line = 1; line <= source->n_lines; line++) {
        Bool is_identical = hash_line(&definitions, source, line) == own;
        count += is_identical;
        rank += is_identical && line < frame->line;
    }
    return hash_word(hash_word(own, rank), count);
}
