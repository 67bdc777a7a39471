/* Expresses an address in the source's terms, such as "8 bytes into *p", and names the member that lies there. */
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
    FrameSlot slot; /* the same address, if `in_frame` */
} TypedAddress;

/* The scalar that lies at an address. */
typedef struct {
    const Type *type; /* opaque if it is not known */
    const char *name; /* as "p->queue"; may be NULL */
    bool is_part;     /* a member or an element, or a global: not a plain local variable */
    bool is_librarys; /* `name` is that of a member of a library's class, which means nothing to users */
    bool in_library;  /* `name` is that of a library's object around it */
} AddressContent;

AddressContent content_at(TypedAddress address);

/* Where a union has pointers of several types, the line of the code that uses the address tells which is meant. */
AddressContent content_used_by(TypedAddress address, Code code);

/* Between these two, a union's first pointer is taken instead, as in the names that fingerprints of version 1 are made
   of. The second returns whether that happened. */
void content_begin_guessing(void);
bool content_end_guessing(void);

/* The name in `content`, if that is a user's name for a library's object. */
const char *content_library_object(AddressContent content);

#endif
