/* Which of a type's names to show. */
#ifndef UNDEFGRIND_DESCRIBE_SPELLING_H
#define UNDEFGRIND_DESCRIBE_SPELLING_H

#include "dwarf/die.h"

/* Takes the qualifiers and typedefs off *die, and finds the entry to name it by. *spelling must start zeroed.
   False for void. */
bool spelling_peel(Dwarf_Die *die, Dwarf_Die *spelling);

#endif
