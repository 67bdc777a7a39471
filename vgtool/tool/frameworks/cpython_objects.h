/* Reads CPython's types, bytes and strings from the client's memory. Any address may be wild. */
#ifndef UNDEFGRIND_FRAMEWORKS_CPYTHON_OBJECTS_H
#define UNDEFGRIND_FRAMEWORKS_CPYTHON_OBJECTS_H

#include "frameworks/cpython_layout.h"

enum { CPYTHON_TYPE_NAME_BYTES = 64 };

/* 0 if it cannot be read. */
UWord cpython_word(Addr a);

/* Whether it has references. An object that has been freed keeps a count of 0 until its memory is used again. */
Bool cpython_is_alive(Addr object);

/* Each returns 0 if there is none. */
Addr cpython_type_of(Addr object);
Addr cpython_type_base(Addr type);
Addr cpython_type_constructor(Addr type);
Addr cpython_type_destructor(Addr type);

Bool cpython_type_is_named(Addr type, const HChar *name);

/* Empty if it cannot be read. */
const HChar *cpython_type_name(Addr type, HChar room[CPYTHON_TYPE_NAME_BYTES]);

/* Whether a class that was defined in Python, or one of its ancestors, has this name. */
Bool cpython_type_inherits(Addr type, const HChar *name);

/* The C function that gives `instance.__dict__`, if this class is the one that adds it; or 0. */
Addr cpython_type_dict_getter(Addr type);

Bool cpython_has_type_flag(Addr object, UWord flag);

/* Returns a copy for VG_(free), or NULL if `object` is no bytes object. */
UChar *cpython_copy_bytes(Addr object, SizeT *size);

/* A str as interned UTF-8, cut if it is longer than a path can be; or NULL if `object` is none. */
const HChar *cpython_text(const CPythonLayout *layout, Addr object);

/* The same as comparing cpython_text, but quick, and only for a short text in ASCII. */
Bool cpython_text_is(const CPythonLayout *layout, Addr object, const HChar *ascii);

#endif
