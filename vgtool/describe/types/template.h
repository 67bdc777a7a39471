/* Reads the type arguments of a template. They tell what a container keeps in storage that has no type. */
#ifndef UNDEFGRIND_DESCRIBE_TEMPLATE_H
#define UNDEFGRIND_DESCRIBE_TEMPLATE_H

#include "types/type.h"

enum { MOST_TYPE_ARGUMENTS = 64 };

typedef struct {
    const Type *items[MOST_TYPE_ARGUMENTS];
    size_t count;
} TypeArguments;

/* In the order of the source, with packs expanded. Empty for what is no template. */
TypeArguments template_arguments(const Type *class);

/* The same, but a class that is no template has those of the nearest one that it is declared in. */
TypeArguments template_arguments_around(const Type *class);

bool template_has_argument(const Type *class, const Type *argument);

#endif
