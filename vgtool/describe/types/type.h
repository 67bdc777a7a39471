/* Turns DWARF's entries into the types that the rest of the describer works with. Typedefs and qualifiers are peeled
   off, and a class that is only declared is replaced by its definition. */
#ifndef UNDEFGRIND_DESCRIBE_TYPE_H
#define UNDEFGRIND_DESCRIBE_TYPE_H

#include "dwarf/language.h"

typedef enum {
    TYPE_OPAQUE, /* void, a function, or a class that is defined nowhere */
    TYPE_SCALAR,
    TYPE_POINTER, /* or a reference, or the descriptor of a Fortran array */
    TYPE_ARRAY,   /* of one axis; its elements may be arrays */
    TYPE_STRUCT,
    TYPE_UNION, /* or a Rust enum */
} TypeKind;

typedef struct Type {
    TypeKind kind;
    uint64_t size; /* in bytes; 0 if unknown */
    ElfModule *module;
    Dwarf_Die spelling; /* the entry that gives its name, which may be a typedef */
    Dwarf_Die die;
    Language language;
    bool ambiguous; /* its definition was chosen among namesakes */

    const struct Type *element;
    uint64_t count; /* 0 for a flexible or variable length */

    /* A Fortran array is a chain of axes in the order of memory, so the axis that the source writes last comes first.
     */
    int64_t lower_bound; /* may be UNKNOWN_BOUND */
    bool has_more_axes;  /* `element` is the next axis of the same array */

    struct ClassLayout *layout; /* see layout.h */
} Type;

#define UNKNOWN_BOUND INT64_MIN

extern const Type type_opaque;

/* None of these returns NULL: what is unknown is opaque. */
const Type *type_from(ElfModule *module, Dwarf_Die *die);

/* The type of a variable or member, or what a function returns. */
const Type *type_of(ElfModule *module, Dwarf_Die *typed);

const Type *type_target(const Type *pointer);
const Type *type_named(ElfModule *first, const char *name, uint64_t size_hint);

/* The first template argument of a class or function. */
const Type *type_argument(ElfModule *module, Dwarf_Die *template);

/* In scratch memory. */
const Type *type_array(const Type *element, uint64_t count);

/* In scratch memory. The same array, with a count for its outermost axis. */
const Type *type_with_count(const Type *array, uint64_t count);

/* In scratch memory. The axes are in the order of the source. */
const Type *type_fortran_array(const Type *element, const AxisBounds *axes, uint32_t rank);

/* Each unit has entries of its own for a type, so this compares names and sizes. */
bool type_same(const Type *a, const Type *b);

/* What is left when all axes are taken off. */
const Type *type_innermost(const Type *type);

static inline bool type_is_class(const Type *type) {
    return type->kind == TYPE_STRUCT || type->kind == TYPE_UNION;
}

/* Bytes, and what stands for them: memory that may well be used as something else. */
bool type_is_raw(const Type *type);

bool type_is_library(const Type *type);

/* The bits of a scalar that hold its value. The rest is padding. */
uint64_t type_value_bits(const Type *scalar);

/* As the source spells it, without qualifiers. */
const char *type_name(const Type *type);

#endif
