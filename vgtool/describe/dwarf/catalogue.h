/* Finds types and variables in other units than the one at hand. The first look into a module reads all of it. */
#ifndef UNDEFGRIND_DESCRIBE_CATALOGUE_H
#define UNDEFGRIND_DESCRIBE_CATALOGUE_H

#include "dwarf/die.h"

typedef struct {
    Module *module;
    Dwarf_Die die;
    bool ambiguous; /* types of other sizes have the same name */
} Definition;

/* Before a name, this stands for whatever namespaces and classes are around it. */
#define CATALOGUE_ANY_SCOPE "*::"

/* Looks in `first`, then in the other modules. The name may be spelt by gcc, clang, the demangler or a person. Among
   namesakes it prefers one whose size divides `size_hint`, if that is not 0. */
bool catalogue_type(Module *first, const char *name, uint64_t size_hint, Definition *definition);

bool catalogue_static(Code start, Dwarf_Die *variable);

#endif
