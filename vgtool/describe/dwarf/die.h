/* Reads entries of the debug information (DIEs). It also adds what libdw leaves to its users: an entry's parent, its
   qualified name, and the entry at an address. */
#ifndef UNDEFGRIND_DESCRIBE_DIE_H
#define UNDEFGRIND_DESCRIBE_DIE_H

#include <dwarf.h>

#include "dwarf/module.h"

/* Damaged information can nest without end, or refer to itself. */
enum { DEEPEST_NESTING = 64 };

#define FOR_EACH_CHILD(child, parent)                                                                                  \
    for (Dwarf_Die child, *more_ = dwarf_child(parent, &child) == 0 ? &child : NULL; more_ != NULL;                    \
         more_ = dwarf_siblingof(&child, &child) == 0 ? more_ : NULL)

/* Attributes are also looked for in the entry's abstract origin and declaration. */
bool die_reference(Dwarf_Die *die, int attribute, Dwarf_Die *target);
uint64_t die_number(Dwarf_Die *die, int attribute, uint64_t otherwise);
bool die_flag(Dwarf_Die *die, int attribute);
bool die_is_class(Dwarf_Die *die);

/* The path in DW_AT_decl_file or DW_AT_call_file, or NULL. */
const char *die_file(Dwarf_Die *die, int attribute);

/* Puts the folder in which the entry's unit was compiled before a relative path. */
const char *die_full_path(Dwarf_Die *die, const char *path);

/* The entry that declares what an entry defines or inlines. That may be the entry itself. */
Dwarf_Die die_declaration(const Dwarf_Die *die);

/* The namespace, class or function in which a type or function is declared. */
bool die_parent(Dwarf_Die *die, Dwarf_Die *parent);

/* With its named namespaces and classes, as "std::vector<int>::iterator". NULL if it has no name. */
const char *die_qualified_name(Dwarf_Die *die);

/* The unit that has the line table for an address. */
bool die_unit_at(Code code, Dwarf_Die *unit);

bool die_function_at(Code code, Dwarf_Die *function);

/* The address of a variable that has a fixed one, or 0. */
uint64_t die_static_address(Dwarf_Die *variable);

/* A variable with this fixed address, in the unit of `neighbour`. */
bool die_static_near(Dwarf_Die *neighbour, uint64_t address, Dwarf_Die *variable);

#endif
