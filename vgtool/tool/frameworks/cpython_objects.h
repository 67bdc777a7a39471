/* Reads CPython's types, bytes and strings from the client's memory. Any address may be wild. */
#ifndef UNDEFGRIND_FRAMEWORKS_CPYTHON_OBJECTS_H
#define UNDEFGRIND_FRAMEWORKS_CPYTHON_OBJECTS_H

#include "frameworks/cpython_layout.h"

/* All three return 0 if there is none. */
Addr cpython_type_of(Addr object);
Addr cpython_type_base(Addr type);
Addr cpython_type_destructor(Addr type);

Bool cpython_type_is_named(Addr type, const HChar *name);

/* Returns a copy for VG_(free), or NULL if `object` is no bytes object. */
UChar *cpython_copy_bytes(Addr object, SizeT *size);

/* A str as interned UTF-8, cut if it is longer than a path can be; or NULL if `object` is none. */
const HChar *cpython_text(const CPythonLayout *layout, Addr object);

#endif
