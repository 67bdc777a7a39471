/* Works on a source's skeleton, where brackets and "=" mean what they seem to, and a statement is a line. */
#include "tensor/python_assignment.h"

#include "pub_tool_libcbase.h"

#include "base/intern.h"
#include "tensor/python_source.h"
#include "trace/python.h"

enum { MAX_NAME_BYTES = 100 };

typedef struct {
    const HChar *start, *end;
} TextSpan;

static TextSpan trim(TextSpan span) {
    while (span.start < span.end && VG_(isspace)(*span.start))
        span.start++;
    while (span.start < span.end && VG_(isspace)(span.end[-1]))
        span.end--;
    return span;
}

static Bool is_one_of(HChar c, const HChar *set) {
    return c != '\0' && VG_(strchr)(set, c) != NULL;
}

static Bool is_in_name(HChar c) {
    return c == '_' || c == '.' || VG_(isdigit)(c) || (UChar)((c | 0x20) - 'a') < 26 || (UChar)c >= 0x80;
}

/* The first of `set` outside brackets, or the end. */
static const HChar *find_outside(TextSpan span, const HChar *set) {
    for (Int depth = 0; span.start < span.end; span.start++) {
        if (depth == 0 && is_one_of(*span.start, set))
            break;
        depth += is_one_of(*span.start, "([{") - is_one_of(*span.start, ")]}");
    }
    return span.start;
}

static const HChar *find_assignment(TextSpan span) {
    for (TextSpan rest = span; rest.start < rest.end; rest.start++) {
        const HChar *at = rest.start = find_outside(rest, "=");
        if (at > span.start && at < span.end && at[1] != '=' && !is_one_of(at[-1], "=!<>+-*/%&|^@:"))
            return at;
    }
    return span.end;
}

static Bool starts_with_word(TextSpan span, const HChar *word) {
    SizeT length = VG_(strlen)(word);
    return VG_STREQN(length, span.start, word) && !is_in_name(span.start[length]);
}

/* Takes off "if ready:" and the like. */
static TextSpan without_header(TextSpan statement) {
    static const HChar *const keywords[] = {"if",  "elif",   "else",    "for", "while", "with",
                                            "try", "except", "finally", "def", "async", "class"};
    const HChar *colon = find_outside(statement, ":");
    for (UInt i = 0; i < sizeof keywords / sizeof keywords[0] && colon < statement.end; i++)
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
static Bool find_statement(const PythonSource *source, const PythonFrame *frame, TextSpan *statement,
                           const HChar **end) {
    if (frame->line == 0 || frame->line > source->n_lines || frame->end_line > source->n_lines)
        return False;
    const HChar *text = source->skeleton, *line_end = text + source->line_starts[frame->line];
    const HChar *at = text + source->line_starts[frame->line - 1];
    *end = NULL;
    if (frame->end_line != 0) {
        UInt end_line_start = source->line_starts[frame->end_line - 1];
        if (frame->column >= line_end - at || frame->end_column > source->line_starts[frame->end_line] - end_line_start)
            return False;
        at += frame->column;
        *end = text + end_line_start + frame->end_column;
    }
    *statement = (TextSpan){at, at + VG_(strcspn)(at, "\n")};
    while (statement->start > text && statement->start[-1] != '\n')
        statement->start--;
    TextSpan rest_of_line = trim((TextSpan){statement->end, line_end});
    *statement = without_header(trim(*statement));
    return frame->end_line != 0 || rest_of_line.start >= rest_of_line.end;
}

/* In "a, b = f(), g()", narrows both sides to the pair that is running. */
static Bool choose_from_tuple(TextSpan *target, TextSpan *value, const HChar *end) {
    if (find_outside(*target, ",") == target->end)
        return find_outside(*value, ",") == value->end;
    if (end == NULL || find_outside(*value, ",") == value->end || find_outside(*target, "*") < target->end ||
        find_outside(*value, "*") < value->end)
        return False;
    for (;;) {
        const HChar *target_end = find_outside(*target, ","), *value_end = find_outside(*value, ",");
        if (end <= value_end) {
            *target = trim((TextSpan){target->start, target_end});
            *value = without_parentheses((TextSpan){value->start, value_end});
            return True;
        }
        if (target_end == target->end || value_end == value->end)
            return False;
        target->start = target_end + 1;
        value->start = value_end + 1;
    }
}

/* Whether it is a name followed by calls, attributes and subscripts. */
static Bool is_chain(TextSpan value) {
    for (const HChar *at = value.start; at < value.end; at++) {
        if (is_one_of(*at, "([") && at > value.start)
            at = find_outside((TextSpan){at + 1, value.end}, ")]");
        else if (!is_in_name(*at) && !(VG_(isspace)(*at) && is_one_of(*trim((TextSpan){at, value.end}).start, ".(")))
            return False;
    }
    return True;
}

/* Whether the expression that ends at `end` is in a chain such as "f(2).t()", or in the first argument of one. */
static Bool is_wrapped(TextSpan value, const HChar *end) {
    while (is_chain(value) && value.start < end && end <= value.end) {
        const HChar *open = find_outside(value, "(");
        if (open == value.end)
            return False;
        TextSpan arguments = {open + 1, find_outside((TextSpan){open + 1, value.end}, ")")};
        if (end > arguments.end)
            return True;
        value = trim((TextSpan){arguments.start, find_outside(arguments, ",")});
    }
    return False;
}

/* Whether it is one call, with no other among its arguments. */
static Bool is_only_call(TextSpan value) {
    UInt calls = 0;
    for (const HChar *at = value.start + 1; at < value.end; at++)
        calls += *at == '(' && (is_in_name(at[-1]) || is_one_of(at[-1], ")]"));
    return calls == 1 && is_chain(value) && value.end[-1] == ')';
}

/* Whether the running expression gives the value, or probably does. */
static Bool gives_value(TextSpan value, const HChar *end, Bool *certain) {
    if (end == NULL) {
        *certain &= is_only_call(value);
        return is_chain(value);
    }
    if (end == value.end && is_chain(value))
        return True;
    *certain = False;
    return is_wrapped(value, end) || (end == value.end && !is_one_of(*value.start, "[{"));
}

typedef enum { GOES_NOWHERE, GOES_TO_CALLER, GOES_TO_TARGET } Destination;

static Destination find_destination(const PythonFrame *frame, const HChar **name, Bool *certain) {
    const PythonSource *source = python_source(frame->file);
    TextSpan statement;
    const HChar *end;
    if (source == NULL || !find_statement(source, frame, &statement, &end))
        return GOES_NOWHERE;
    if (starts_with_word(statement, "return")) {
        TextSpan value = without_parentheses((TextSpan){statement.start + VG_(strlen)("return"), statement.end});
        return find_outside(value, ",") == value.end && gives_value(value, end, certain) ? GOES_TO_CALLER
                                                                                         : GOES_NOWHERE;
    }
    TextSpan target = {statement.start, find_assignment(statement)}, value = statement;
    if (target.end == statement.end)
        return GOES_NOWHERE;
    for (const HChar *at; (at = find_assignment(value)) < value.end;)
        value.start = at + 1;
    target = without_parentheses((TextSpan){target.start, find_outside(target, ":")});
    value = without_parentheses(value);
    if (starts_with_word(value, "lambda") || !choose_from_tuple(&target, &value, end) ||
        !gives_value(value, end, certain) || !is_chain(target) || target.start == target.end ||
        target.end - target.start > MAX_NAME_BYTES)
        return GOES_NOWHERE;

    /* A dict or a list keeps the tensor, but another tensor only takes a copy. */
    const HChar *subscript = find_outside(target, "[");
    for (const HChar *at = subscript; at < target.end; at++)
        if (is_one_of(*at, ":,."))
            return GOES_NOWHERE;
    *certain &= subscript == target.end || is_one_of(subscript[1], "\"'");
    *name = intern_bytes(source->text + (target.start - source->skeleton), (SizeT)(target.end - target.start));
    return GOES_TO_TARGET;
}

/* A library's own variables mean nothing to its user, but an attribute such as "self.weight" does. */
const HChar *python_assignment_target(const PythonStack *stack, Bool *certain) {
    for (; stack != NULL; stack = python_caller(stack)) {
        const PythonFrame *frame = python_frame(stack);
        const HChar *name = NULL;
        Destination destination = find_destination(frame, &name, certain);
        if (destination == GOES_TO_CALLER)
            continue;
        if (!frame->is_library || (name != NULL && VG_STREQN(5, name, "self.") && name[5] != '_'))
            return name;
        *certain = False;
    }
    return NULL;
}
