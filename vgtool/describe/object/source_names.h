/* Spells an answer as the source does, where the debug information has the compiler's own words: for the frames of
   coroutines, for closures, and in Fortran. */
#ifndef UNDEFGRIND_DESCRIBE_SOURCE_NAMES_H
#define UNDEFGRIND_DESCRIBE_SOURCE_NAMES_H

#include "object/object.h"

/* Each may be NULL. */
typedef struct {
    const char *variable, *type, *path, *pattern, *field;
    const char *expression; /* the path, joined to the variable where that reads well */
} SourceNames;

SourceNames source_names(const FoundObject *found, const Question *question);

const char *source_type_name(const Type *type);

#endif
