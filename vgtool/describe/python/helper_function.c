#include "python/helper_function.h"

bool python_allocates(const char *expression) {
    for (const char *const *word = WORDS("empty", "alloc", "ndarray(", "Tensor(", ".new("); *word != NULL; word++) {
        if (strstr(expression, *word) != NULL)
            return true;
    }
    return false;
}

/* The next place in [at, end) where the variable stands as a whole name, or NULL. The skeleton goes on before `at`. */
static const char *find_mention(const char *at, const char *end, const char *variable) {
    for (size_t length = strlen(variable); at + length <= end; at++) {
        if (starts_with(at, variable) && !is_in_name(at[-1]) && (at[length] == '.' || !is_in_name(at[length])))
            return at;
    }
    return NULL;
}

static bool follows(const char *statement, const char *mention, const char *text) {
    return (size_t)(mention - statement) >= strlen(text) && starts_with(mention - strlen(text), text);
}

/* It is only measured, or kept in a container. */
static bool is_harmless(const char *statement, const char *mention, const char *variable) {
    const char *after = mention + strlen(variable);
    return starts_with_one_of(after, WORDS(".shape", ".size", ".ndim", ".dtype", ".nbytes", ".itemsize", ".numel",
                                           ".device", ".flags", ".setflags", ".requires_grad")) ||
           follows(statement, mention, ".append(") || follows(statement, mention, "len(") ||
           (follows(statement, mention, "] = ") && after[strspn(after, " \t")] == '\n');
}

/* A statement that is not empty. */
typedef struct {
    const char *start, *end;
    size_t indent;
} SkeletonLine;

static SkeletonLine line_around(const PythonFile *file, const char *at) {
    while (at > file->skeleton && at[-1] != '\n')
        at--;
    size_t indent = strspn(at, " \t\f");
    return (SkeletonLine){at + indent, at + strcspn(at, "\n"), indent};
}

/* Returns false at the end of the function; or with `whole_class`, at the next statement that is not indented. */
static bool next_line(const PythonFile *file, SkeletonLine *line, size_t first_indent, bool whole_class) {
    do {
        if (*line->end == '\0')
            return false;
        *line = line_around(file, line->end + 1);
    } while (line->start == line->end);
    bool is_next_function = line->indent < first_indent && starts_with_one_of(line->start, WORDS("def ", "async def "));
    return line->indent > 0 && (whole_class || !is_next_function);
}

static bool is_whole_rest(const SkeletonLine *line, const char *at) {
    return at + strspn(at, " \t") == line->end;
}

/* The first mention in the line that may read or write the elements, or NULL. */
static const char *find_use(const SkeletonLine *line, const char *variable) {
    for (const char *at = line->start; (at = find_mention(at, line->end, variable)) != NULL; at++) {
        if (!is_harmless(line->start, at, variable))
            return at;
    }
    return NULL;
}

static bool returns_unwritten(const PythonFile *file, SkeletonLine line, const char *variable) {
    size_t first_indent = line.indent;
    bool is_optional = false; /* as in "if zero: buffer.fill(0)" */
    while (next_line(file, &line, first_indent, false)) {
        if (line.indent <= first_indent)
            is_optional = starts_with_one_of(line.start, WORDS("if ", "elif "));
        const char *use = find_use(&line, variable);
        if (use != NULL && starts_with(line.start, "return "))
            return !follows(line.start, use, "out=");
        if (use != NULL && !is_optional)
            return false;
    }
    return false;
}

static bool class_leaves_alone(const PythonFile *file, SkeletonLine line, const char *attribute) {
    while (next_line(file, &line, 0, true)) {
        const char *use = find_use(&line, attribute);
        if (use != NULL && !(follows(line.start, use, "return ") && is_whole_rest(&line, use + strlen(attribute))))
            return false;
    }
    return true;
}

bool python_leaves_writing_to_others(const PythonFile *file, const char *assignment, const char *variable) {
    SkeletonLine line = line_around(file, assignment);
    if (starts_with(variable, "self.") && strchr(variable, '[') == NULL)
        return class_leaves_alone(file, line, variable);
    return strpbrk(variable, ".[") == NULL && returns_unwritten(file, line, variable);
}

/* "x = x.view(3)" may keep the memory, so it does not count. */
static bool replaces(const SkeletonLine *line, const char *variable) {
    const char *after = line->start + strlen(variable);
    return starts_with(line->start, variable) && starts_with(after, " = ") &&
           !starts_with(after + strlen(" = "), format("%s.", variable));
}

bool python_is_temporary(const PythonFile *file, const char *assignment, const char *variable) {
    if (strpbrk(variable, ".[") != NULL)
        return false;
    SkeletonLine line = line_around(file, assignment);
    size_t first_indent = line.indent, certain_indent = line.indent; /* deeper statements may not run after it */
    while (next_line(file, &line, first_indent, false)) {
        certain_indent = line.indent < certain_indent ? line.indent : certain_indent;
        if (starts_with_one_of(line.start, WORDS("return", "yield")) && find_use(&line, variable) != NULL)
            return false;
        if (line.indent == certain_indent && replaces(&line, variable))
            return true;
    }
    return true;
}
