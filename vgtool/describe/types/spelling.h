/* Chooses which of a type's names a finding shows: `size_t`, and not `value_type` or `long unsigned int`. */
#ifndef UNDEFGRIND_DESCRIBE_SPELLING_H
#define UNDEFGRIND_DESCRIBE_SPELLING_H

#include "dwarf/die.h"

/* Takes the qualifiers and typedefs off *die, and finds the entry to name it by. *spelling must start zeroed.
   False for void. */
bool spelling_peel(Dwarf_Die *die, Dwarf_Die *spelling);

#endif
