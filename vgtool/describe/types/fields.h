/* The data members of a class, with those of all its bases, where they lie in a complete object. */
#ifndef UNDEFGRIND_DESCRIBE_FIELDS_H
#define UNDEFGRIND_DESCRIBE_FIELDS_H

#include "types/type.h"

typedef struct {
    const char *name;  /* NULL for an anonymous struct or union */
    const Type *type;  /* opaque, with no size, for a base that is defined nowhere */
    const Type *owner; /* the class that declares it */
    uint64_t start_bit, length_bits;
    bool is_bit_field;
    bool is_internal; /* the compiler's or a library's own, which users never name */
    bool is_guess;    /* in a virtual base whose place could not be confirmed */
} Field;

typedef struct Layout {
    LIST(Field) fields; /* in ascending order */
    int depth;          /* more than that of any base or first member */
    bool has_vtable;
    const Type *stored; /* what a library's block of raw storage holds, or NULL */
} Layout;

const Layout *layout_of(const Type *class);

/* The array at a struct's end that may run on beyond it, or NULL. */
const Field *layout_flexible_field(const Type *type);

/* Whether a derived class may keep a member at this byte, and nothing would tell. */
bool layout_lends_byte(const Type *type, uint64_t byte);

#endif
