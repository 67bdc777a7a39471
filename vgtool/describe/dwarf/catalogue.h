/* Finds a type by its name, or a global by its address, when the unit at hand does not define it.
   The first search of a module reads all of its debug information, so callers try cheaper ways first. */
#ifndef UNDEFGRIND_DESCRIBE_CATALOGUE_H
#define UNDEFGRIND_DESCRIBE_CATALOGUE_H

#include "dwarf/die.h"

typedef struct {
    ElfModule *module;
    Dwarf_Die die;
    bool ambiguous; /* types of other sizes have the same name */
} TypeDefinition;

/* Before a name, this stands for whatever namespaces and classes are around it. */
#define CATALOGUE_ANY_SCOPE "*::"

/* Looks in `first`, then in the other modules. The name may be spelt by gcc, clang, the demangler or a person. Among
   namesakes it prefers one whose size divides `size_hint`, if that is not 0. */
bool catalogue_type(ElfModule *first, const char *name, uint64_t size_hint, TypeDefinition *definition);

bool catalogue_static(Code start, Dwarf_Die *variable);

#endif
