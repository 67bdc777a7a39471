/* Addresses in the source's terms, and what lies at them. */
#ifndef UNDEFGRIND_DESCRIBE_ADDRESS_H
#define UNDEFGRIND_DESCRIBE_ADDRESS_H

#include "code/function.h"
#include "path/path.h"

/* An address, as so many bytes into an object. */
typedef struct {
    const Type *type; /* the object's; opaque if it is not known */
    int64_t offset;
    bool is_indexed;  /* an unknown number of elements further on */
    const char *name; /* of the object, or of the pointer to it; may be NULL */
    bool name_is_pointer;
    const Variable *variable; /* the local variable that `name` is, or NULL */
    bool in_frame;
    Slot slot; /* the same address, if `in_frame` */
} Address;

/* The scalar that lies at an address. */
typedef struct {
    const Type *type; /* opaque if it is not known */
    const char *name; /* as "p->queue"; may be NULL */
    bool is_part;     /* a member or an element, or a global: not a plain local variable */
    bool in_library;  /* `name` is that of a library's object around it */
} Content;

Content content_at(Address address);

/* The name in `content`, if that is a user's name for a library's object. */
const char *content_owner(Content content);

#endif
