#include "object/source_names.h"

#include <ctype.h>

#include "owner/owner.h"

#define UNNAMED_CLASS "(unnamed struct)"

/* gcc calls the frame of f() "_Z1fv.Frame". Returns the end of that name, or NULL. */
static const char *end_of_frame_name(const char *name) {
    static const char suffix[] = ".Frame";
    const char *dot = name != NULL && starts_with(name, "_Z") ? strchr(name, '.') : NULL;
    if (starts_with(dot, suffix))
        return dot + strlen(suffix);
    return starts_with(name, COROUTINE_FRAME_TYPE) ? name + strlen(COROUTINE_FRAME_TYPE) : NULL;
}

/* gcc calls a local x "x_1_2", after its scope. */
static const char *coroutine_member(const char *path) {
    size_t length = strcspn(path, ".[-");
    if (starts_with_one_of(path, WORDS("_Coro_promise", "__promise")))
        return format("promise%s", path + length);
    size_t kept = length;
    for (int i = 0; i < 2; i++) {
        size_t digits_end = kept;
        while (kept > 0 && isdigit((unsigned char)path[kept - 1]))
            kept--;
        if (kept < 2 || kept == digits_end || path[--kept] != '_')
            return path;
    }
    return format("%.*s%s", (int)kept, path, path + length);
}

static bool is_closure(const Type *type) {
    if (type->kind != TYPE_STRUCT || dwarf_diename((Dwarf_Die *)&type->spelling) != NULL)
        return false;
    FOR_EACH_CHILD(child, (Dwarf_Die *)&type->die) {
        if (starts_with(dwarf_diename(&child), "operator()"))
            return true;
    }
    /* clang lists no functions, but only a closure is a class that has no name and public members. */
    return dwarf_tag((Dwarf_Die *)&type->die) == DW_TAG_class_type;
}

const char *source_type_name(const Type *type) {
    return end_of_frame_name(type_name(type)) != NULL ? "coroutine frame"
           : is_closure(type)                         ? "lambda"
                                                      : type_name(type);
}

/* The arguments of a container's class can run to many lines. */
static const char *without_long_arguments(const char *name) {
    enum { LONGEST_ARGUMENTS = 40 };
    const char *open = name != NULL ? strchr(name, '<') : NULL;
    const char *close = open != NULL ? strrchr(open, '>') : NULL;
    return close != NULL && close - open > LONGEST_ARGUMENTS ? format("%.*s<...%s", (int)(open - name), name, close)
                                                             : name;
}

/* A member of a class that the compiler made is a plain variable in the source. */
static const char *holder_name(const char *name) {
    const char *end = end_of_frame_name(name);
    if (starts_with(end, "::"))
        return coroutine_member(end + 2);
    bool is_captured = starts_with_one_of(name, WORDS(UNNAMED_CLASS "::", ".omp_data_"));
    return is_captured && strstr(name, "::") != NULL ? strstr(name, "::") + 2 : without_long_arguments(name);
}

static const char *in_fortran(const char *text) {
    if (text == NULL)
        return NULL;
    char *result = scratch(2 * strlen(text) + 1);
    for (char *out = result; *text != '\0'; text++) {
        if (starts_with(text, "[...]") || starts_with(text, "[]")) {
            out = stpcpy(out, text[1] == ']' ? "(:)" : "(...)");
            text = strchr(text, ']');
        } else if (starts_with(text, "->") || *text == '.') {
            *out++ = '%';
            text += *text == '-';
        } else {
            *out++ = (char)(*text == '[' ? '(' : *text == ']' ? ')' : *text);
        }
    }
    return result;
}

static const char *field_name(const MemberPath *path) {
    FOR_EACH_STEP(step, path) {
        const ClassField *field = step->field;
        if (field == NULL || field->name == NULL || field->is_internal)
            continue;
        if (end_of_frame_name(type_name(field->owner)) != NULL)
            return format("coroutine::%s", coroutine_member(field->name));
        return is_closure(field->owner) ? format("lambda::%s", field->name) : path->field;
    }
    return path->field;
}

static const char *expression(const FoundObject *found, const Question *question, const SourceNames *names) {
    if (names->variable == NULL || *names->path == '\0' || found->relation == OBJECT_IS_GUEST)
        return names->path;
    if (question->facts.storage == STORAGE_FRAME || question->facts.storage == STORAGE_DYNAMIC || *names->path == '[')
        return path_join(names->variable, false, names->path);
    return found->relation == OBJECT_IS_ELEMENT ? path_join(names->variable, true, names->path) : names->path;
}

SourceNames source_names(const FoundObject *found, const Question *question) {
    SourceNames names = {.variable = holder_name(found->owner.name)};
    if (found->relation == OBJECT_IS_UNTYPED)
        return names;
    const MemberPath *path = &found->path;
    bool is_coroutine = end_of_frame_name(type_name(path->root.type)) != NULL;
    names.type = source_type_name(path->root.type);
    names.path = is_coroutine ? coroutine_member(path->text) : path->text;
    names.pattern = is_coroutine ? coroutine_member(path->pattern) : path->pattern;
    names.field = path->field != NULL && found->relation != OBJECT_IS_IN_STORAGE ? field_name(path) : NULL;
    names.expression = expression(found, question, &names);
    if (type_innermost(path->root.type)->language == LANGUAGE_FORTRAN) {
        names.variable = in_fortran(names.variable);
        names.path = in_fortran(names.path);
        names.expression = in_fortran(names.expression);
    }
    return names;
}
