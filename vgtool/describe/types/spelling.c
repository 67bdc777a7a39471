#include "types/spelling.h"

#include <inttypes.h>

#include "types/type.h"

/* "size_t" and "std::string" help a reader; "value_type" and "__remove_cv_t<T>" do not. */
static bool is_telling_alias(Dwarf_Die *alias) {
    const char *name = dwarf_diename(alias);
    Dwarf_Die parent;
    return name != NULL && (*name != '_' || starts_with(name, "__m")) && strchr(name, '<') == NULL &&
           !(die_parent(alias, &parent) && die_is_class(&parent) && strchr(dwarf_diename(&parent) ?: "", '<'));
}

bool spelling_peel(Dwarf_Die *die, Dwarf_Die *spelling) {
    bool spelt = false;
    for (int i = 0; i < DEEPEST_NESTING; i++) {
        int tag = dwarf_tag(die);
        if (!spelt && (tag == DW_TAG_typedef || dwarf_diename(die) != NULL || spelling->addr == NULL))
            *spelling = *die;
        spelt |= tag == DW_TAG_typedef && is_telling_alias(die);
        if (dwarf_hasattr(die, DW_AT_signature) && die_reference(die, DW_AT_signature, die))
            continue;
        if (tag != DW_TAG_typedef && tag != DW_TAG_const_type && tag != DW_TAG_volatile_type &&
            tag != DW_TAG_restrict_type && tag != DW_TAG_atomic_type) {
            if (!spelt && (!die_is_class(die) || dwarf_tag(spelling) != DW_TAG_typedef))
                *spelling = *die;
            return true;
        }
        if (!die_reference(die, DW_AT_type, die))
            return false;
    }
    return false;
}

/* gcc and clang spell these differently, and a fingerprint should not depend on the compiler. */
static const char *usual_spelling(const char *name) {
    static const char *const spellings[][2] = {
        {"short int", "short"},
        {"short unsigned int", "unsigned short"},
        {"long int", "long"},
        {"long unsigned int", "unsigned long"},
        {"long long int", "long long"},
        {"long long unsigned int", "unsigned long long"},
        {"_Bool", "bool"},
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (equal(name, spellings[i][0]))
            return spellings[i][1];
    return name;
}

/* Works on entries, since a pointer's name is no reason to search for the definition of its target. */
static const char *spell(Dwarf_Die die, int depth) {
    Dwarf_Die spelling = {0};
    if (die.addr == NULL || depth > DEEPEST_NESTING || !spelling_peel(&die, &spelling))
        return "void";
    int tag = dwarf_tag(&spelling);
    Dwarf_Die inner = {0};
    die_reference(&spelling, DW_AT_type, &inner);
    switch (tag) {
    case DW_TAG_pointer_type:
        return format("%s*", spell(inner, depth + 1));
    case DW_TAG_reference_type:
    case DW_TAG_rvalue_reference_type:
        return format("%s&", spell(inner, depth + 1));
    case DW_TAG_array_type:
        return format("%s[]", spell(inner, depth + 1));
    case DW_TAG_subroutine_type:
        return format("%s(...)", spell(inner, depth + 1));
    case DW_TAG_ptr_to_member_type:
        return "pointer to member";
    default:
        return usual_spelling(die_qualified_name(&spelling))
                   ?: format("(unnamed %s)", tag == DW_TAG_union_type         ? "union"
                                             : tag == DW_TAG_enumeration_type ? "enum"
                                                                              : "struct");
    }
}

/* The bounds of all axes, as "3,0:4". Moves *array on to the elements. */
static const char *fortran_bounds(const Type **array) {
    const char *bounds = NULL;
    for (bool more = true; more; *array = (*array)->element) {
        const Type *axis = *array;
        int64_t upper = (int64_t)(axis->lower_bound + axis->count - 1);
        const char *text = axis->count == 0 || axis->lower_bound == UNKNOWN_BOUND ? ":"
                           : axis->lower_bound == 1                               ? format("%" PRId64, upper)
                                                    : format("%" PRId64 ":%" PRId64, axis->lower_bound, upper);
        bounds = bounds == NULL ? text : format("%s,%s", text, bounds);
        more = axis->has_more_axes;
    }
    return bounds;
}

const char *type_name(const Type *type) {
    if (type->kind == TYPE_ARRAY && type->language == LANGUAGE_FORTRAN) {
        const char *bounds = fortran_bounds(&type);
        return format("%s(%s)", spell(type->spelling, 0), bounds);
    }
    const char *axes = "";
    for (int i = 0; i < DEEPEST_NESTING && type->kind == TYPE_ARRAY; i++, type = type->element) {
        if (type->spelling.addr != NULL && dwarf_tag((Dwarf_Die *)&type->spelling) == DW_TAG_typedef)
            break;
        axes = type->count != 0 ? format("%s[%" PRIu64 "]", axes, type->count) : format("%s[]", axes);
    }
    return format("%s%s", spell(type->spelling, 0), axes);
}
