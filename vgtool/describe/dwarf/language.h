/* Tells in which language an entry of the debug information was written, since arrays, enums and the standard library
   differ between languages. */
#ifndef UNDEFGRIND_DESCRIBE_LANGUAGE_H
#define UNDEFGRIND_DESCRIBE_LANGUAGE_H

#include "dwarf/die.h"

typedef enum {
    LANGUAGE_C, /* also C++, and whatever has no rules of its own here */
    LANGUAGE_FORTRAN,
    LANGUAGE_RUST,
} Language;

Language language_of_die(const Dwarf_Die *die);
Language language_of_code(Code code);

/* While this is set, every language counts as C. Fingerprints of version 1 are made of the names that this gives. */
void language_take_all_for_c(bool all_are_c);

/* Whether a qualified name belongs to a library whose insides mean nothing to its users: one that
   naming/library.h counts as a part of the language. */
bool name_is_library(Language language, const char *name);

#endif
