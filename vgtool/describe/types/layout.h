/* Lists the data members of a class, with those of all its bases, and says where each lies in a complete object. */
#ifndef UNDEFGRIND_DESCRIBE_LAYOUT_H
#define UNDEFGRIND_DESCRIBE_LAYOUT_H

#include "types/type.h"

typedef struct {
    const char *name;  /* NULL for an anonymous struct or union */
    const Type *type;  /* opaque, with no size, for a base that is defined nowhere */
    const Type *owner; /* the class that declares it */
    Dwarf_Die die;
    uint64_t start_bit, length_bits;
    bool is_bit_field;
    bool is_internal; /* the compiler's or a library's own, which users never name */
    bool is_in_virtual_base;
    bool is_uncertain; /* in a virtual base whose place could not be confirmed */
    bool has_tag;      /* it is the variant of a Rust enum that is live when the discriminant is `tag` */
    uint64_t tag;
} ClassField;

typedef struct ClassLayout {
    LIST(ClassField) fields; /* in ascending order */
    int depth; /* how deeply bases and first members nest; of two classes at one address, the deeper is the outer */
    bool has_vtable;
    const Type *stored;      /* what a library's block of raw storage holds, or NULL */
    ClassField discriminant; /* of a Rust enum; otherwise its length is 0 */
} ClassLayout;

const ClassLayout *layout_of(const Type *class);

uint64_t layout_alignment_bytes(const Type *type);

/* The array at a struct's end that may run on beyond it, or NULL. */
const ClassField *layout_flexible_field(const Type *type);

/* Whether the byte is in tail padding that a derived class may use for a member, with no vtable to give that away. */
bool layout_lends_byte(const Type *type, uint64_t byte);

#endif
