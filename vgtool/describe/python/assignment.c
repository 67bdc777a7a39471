/* Works on a file's skeleton, where brackets and "=" mean what they seem to, and a statement is a line. */
#include "python/assignment.h"

#include "python/helper_function.h"

enum { MAX_NAME_BYTES = 100 };

typedef struct {
    const char *start, *end;
} TextSpan;

static TextSpan trim(TextSpan span) {
    while (span.start < span.end && is_space(*span.start))
        span.start++;
    while (span.start < span.end && is_space(span.end[-1]))
        span.end--;
    return span;
}

static bool is_among(char c, const char *set) {
    return c != '\0' && strchr(set, c) != NULL;
}

/* The first of `set` outside brackets, or the end. */
static const char *find_outside(TextSpan span, const char *set) {
    for (int depth = 0; span.start < span.end; span.start++) {
        if (depth == 0 && is_among(*span.start, set))
            break;
        depth += is_among(*span.start, "([{") - is_among(*span.start, ")]}");
    }
    return span.start;
}

static const char *find_assignment(TextSpan span) {
    for (TextSpan rest = span; rest.start < rest.end; rest.start++) {
        const char *at = rest.start = find_outside(rest, "=");
        if (at > span.start && at < span.end && at[1] != '=' && !is_among(at[-1], "=!<>+-*/%&|^@:"))
            return at;
    }
    return span.end;
}

static bool starts_with_word(TextSpan span, const char *word) {
    return starts_with(span.start, word) && !is_in_name(span.start[strlen(word)]);
}

/* Takes off "if ready:" and the like. */
static TextSpan without_header(TextSpan statement) {
    static const char *const keywords[] = {"if",  "elif",   "else",    "for", "while", "with",
                                           "try", "except", "finally", "def", "async", "class"};
    const char *colon = find_outside(statement, ":");
    for (size_t i = 0; i < COUNT_OF(keywords) && colon < statement.end; i++)
        if (starts_with_word(statement, keywords[i]))
            return trim((TextSpan){colon + 1, statement.end});
    return statement;
}

static TextSpan without_parentheses(TextSpan span) {
    for (span = trim(span); span.start < span.end && *span.start == '(';) {
        if (find_outside((TextSpan){span.start + 1, span.end}, ")") != span.end - 1)
            break;
        span = trim((TextSpan){span.start + 1, span.end - 1});
    }
    return span;
}

/* Finds the running statement, and the end of its running expression, which is NULL where Python keeps no columns. */
static bool find_statement(const PythonFile *file, const PythonSpan *running, TextSpan *statement, const char **end) {
    if (running->end_line > file->n_lines)
        return false;
    const char *text = file->skeleton, *line_end = text + file->line_starts.items[running->line];
    const char *at = text + file->line_starts.items[running->line - 1];
    *end = NULL;
    if (running->end_line != 0) {
        size_t end_line_start = file->line_starts.items[running->end_line - 1];
        if (running->column >= line_end - at ||
            running->end_column > file->line_starts.items[running->end_line] - end_line_start)
            return false;
        at += running->column;
        *end = text + end_line_start + running->end_column;
    }
    *statement = (TextSpan){at, at + strcspn(at, "\n")};
    while (statement->start > text && statement->start[-1] != '\n')
        statement->start--;
    TextSpan rest_of_line = trim((TextSpan){statement->end, line_end});
    *statement = without_header(trim(*statement));
    return running->end_line != 0 || rest_of_line.start >= rest_of_line.end;
}

/* In "a, b = f(), g()", narrows both sides to the pair that is running. */
static bool choose_from_tuple(TextSpan *target, TextSpan *value, const char *end) {
    if (find_outside(*target, ",") == target->end)
        return find_outside(*value, ",") == value->end;
    if (end == NULL || find_outside(*value, ",") == value->end || find_outside(*target, "*") < target->end ||
        find_outside(*value, "*") < value->end)
        return false;
    for (;;) {
        const char *target_end = find_outside(*target, ","), *value_end = find_outside(*value, ",");
        if (end <= value_end) {
            *target = trim((TextSpan){target->start, target_end});
            *value = without_parentheses((TextSpan){value->start, value_end});
            return true;
        }
        if (target_end == target->end || value_end == value->end)
            return false;
        target->start = target_end + 1;
        value->start = value_end + 1;
    }
}

/* Whether it is a name followed by calls, attributes and subscripts. */
static bool is_chain(TextSpan value) {
    for (const char *at = value.start; at < value.end; at++) {
        if (is_among(*at, "([") && at > value.start)
            at = find_outside((TextSpan){at + 1, value.end}, ")]");
        else if (!is_in_name(*at) && !(is_space(*at) && is_among(*trim((TextSpan){at, value.end}).start, ".(")))
            return false;
    }
    return true;
}

/* Whether the expression that ends at `end` is in a chain such as "f(2).t()", or in the first argument of one. */
static bool is_wrapped(TextSpan value, const char *end) {
    while (is_chain(value) && value.start < end && end <= value.end) {
        const char *open = find_outside(value, "(");
        if (open == value.end)
            return false;
        TextSpan arguments = {open + 1, find_outside((TextSpan){open + 1, value.end}, ")")};
        if (end > arguments.end)
            return true;
        value = trim((TextSpan){arguments.start, find_outside(arguments, ",")});
    }
    return false;
}

/* Whether it is one call, with no other among its arguments. */
static bool is_only_call(TextSpan value) {
    size_t calls = 0;
    for (const char *at = value.start + 1; at < value.end; at++)
        calls += *at == '(' && (is_in_name(at[-1]) || is_among(at[-1], ")]"));
    return calls == 1 && is_chain(value) && value.end[-1] == ')';
}

/* Whether the running expression gives the value, or probably does. */
static bool gives_value(TextSpan value, const char *end, bool *certain) {
    if (end == NULL) {
        *certain &= is_only_call(value);
        return is_chain(value);
    }
    if (end == value.end && is_chain(value))
        return true;
    *certain = false;
    return is_wrapped(value, end) || (end == value.end && !is_among(*value.start, "[{"));
}

static Destination find_destination(TextSpan statement, const char *end, TextSpan *name, bool *certain) {
    if (starts_with_word(statement, "return")) {
        TextSpan value = without_parentheses((TextSpan){statement.start + strlen("return"), statement.end});
        return find_outside(value, ",") == value.end && gives_value(value, end, certain) ? GOES_TO_CALLER
                                                                                         : GOES_NOWHERE;
    }
    TextSpan target = {statement.start, find_assignment(statement)}, value = statement;
    if (target.end == statement.end)
        return GOES_NOWHERE;
    for (const char *at; (at = find_assignment(value)) < value.end;)
        value.start = at + 1;
    target = without_parentheses((TextSpan){target.start, find_outside(target, ":")});
    value = without_parentheses(value);
    if (starts_with_word(value, "lambda") || !choose_from_tuple(&target, &value, end) ||
        !gives_value(value, end, certain) || !is_chain(target) || target.start == target.end ||
        target.end - target.start > MAX_NAME_BYTES)
        return GOES_NOWHERE;

    /* A dict or a list keeps the tensor, but another tensor only takes a copy. */
    const char *subscript = find_outside(target, "[");
    for (const char *at = subscript; at < target.end; at++)
        if (is_among(*at, ":,."))
            return GOES_NOWHERE;
    *certain &= subscript == target.end || is_among(subscript[1], "\"'");
    *name = target;
    return GOES_TO_TARGET;
}

const char *python_read_statement(const PythonFile *file, const PythonSpan *running, PythonFacts *facts) {
    TextSpan statement, target;
    const char *end;
    if (!find_statement(file, running, &statement, &end))
        return NULL;
    const char *line = file->skeleton + file->line_starts.items[running->line - 1];
    TextSpan expression = end != NULL ? (TextSpan){line + running->column, end} : statement;
    for (const char *at = line; at < expression.start && end != NULL; at++)
        facts->rank += *at == ')';
    facts->allocates = python_allocates(format("%.*s", (int)(expression.end - expression.start), expression.start));
    facts->hands_on = starts_with_word(statement, "return");
    facts->destination = find_destination(statement, end, &target, &facts->certain);
    if (facts->destination != GOES_TO_TARGET)
        return NULL;
    const char *name = format("%.*s", (int)(target.end - target.start), file->text + (target.start - file->skeleton));
    facts->hands_on = python_leaves_writing_to_others(file, statement.start, name);
    facts->is_temporary = python_is_temporary(file, statement.start, name);
    return name;
}
