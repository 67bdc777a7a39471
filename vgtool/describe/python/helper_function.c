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

bool python_returns_untouched(const char *rest, const char *variable) {
    if (strpbrk(variable, ".[") != NULL)
        return false;
    for (const char *end = rest + strcspn(rest, "\n"); *end != '\0';) {
        const char *line = end + 1, *statement = line + strspn(line, " \t\f");
        end = line + strcspn(line, "\n");
        if (statement != end && (statement == line || starts_with_one_of(statement, WORDS("def ", "async def "))))
            return false;
        for (const char *at = statement; (at = find_mention(at, end, variable)) != NULL; at++) {
            if (!is_harmless(statement, at, variable))
                return starts_with(statement, "return ") && !follows(statement, at, "out=");
        }
    }
    return false;
}
