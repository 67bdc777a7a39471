#include "dwarf/language.h"

#include "naming/library.h"

static bool takes_all_for_c;

void language_take_all_for_c(bool all_are_c) {
    takes_all_for_c = all_are_c;
}

Language language_of_die(const Dwarf_Die *die) {
    Dwarf_Die unit;
    if (takes_all_for_c || die->addr == NULL || dwarf_diecu((Dwarf_Die *)die, &unit, NULL, NULL) == NULL)
        return LANGUAGE_C;
    switch (dwarf_srclang(&unit)) {
    case DW_LANG_Fortran77:
    case DW_LANG_Fortran90:
    case DW_LANG_Fortran95:
    case DW_LANG_Fortran03:
    case DW_LANG_Fortran08:
        return LANGUAGE_FORTRAN;
    case DW_LANG_Rust:
        return LANGUAGE_RUST;
    default:
        return LANGUAGE_C;
    }
}

Language language_of_code(Code code) {
    Dwarf_Die unit;
    bool has_unit = code.module != NULL && !module_is_runtime(code.module) && die_unit_at(code, &unit);
    return has_unit ? language_of_die(&unit) : LANGUAGE_C;
}

bool name_is_library(Language language, const char *name) {
    if (language == LANGUAGE_RUST)
        return starts_with_one_of(name, WORDS(LANGUAGE_NAMESPACES_IN_RUST));
    return starts_with_one_of(name, WORDS(LANGUAGE_NAMESPACES));
}
