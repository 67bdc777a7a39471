#include "watch/new_expression.h"

#include <ctype.h>

static const char *after_spaces(const char *text) {
    return text + strspn(text, " \t");
}

/* Where the type's name starts, if the text begins with `new (...)`. Else NULL. */
static const char *placed_type(const char *text) {
    if (!starts_with(text, "new") || *(text = after_spaces(text + strlen("new"))) != '(')
        return NULL;
    for (int depth = 1; depth > 0; depth += (*text == '(') - (*text == ')')) {
        if (*++text == '\0')
            return NULL;
    }
    return after_spaces(text + 1);
}

bool new_expression_is_bare(SourcePosition position, const char *lead) {
    const char *line = source_line(position);
    const char *text = strstr(line, lead);
    if (text == NULL || text >= line + strcspn(line, ";"))
        return false;
    text = after_spaces(text + strlen(lead));
    const char *type = placed_type(starts_with(text, "::") ? text + strlen("::") : text);
    size_t length = type != NULL ? strcspn(type, "(){}[];") : 0;
    return length != 0 && type[length] == ';';
}

bool new_expression_makes_call(Code call) {
    SourcePositions positions = source_positions(call);
    const char *line = positions.count != 0 ? source_line(*positions.items) : "";
    for (const char *at = line; (at = strstr(at, "new")) != NULL; at++) {
        bool starts_word = at == line || !(isalnum((unsigned char)at[-1]) || at[-1] == '_');
        const char *type = starts_word ? placed_type(at) : NULL;
        const char *start = at - line >= 2 && starts_with(at - 2, "::") ? at - 2 : at;
        if (type != NULL && (type - line + 1 == source_column(call) || start - line + 1 == source_column(call)))
            return true;
    }
    return false;
}
