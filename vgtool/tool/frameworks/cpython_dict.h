/* Reads CPython's dicts from the client's memory. Any address may be wild, and what is no dict reads as an empty one.
 */
#ifndef UNDEFGRIND_FRAMEWORKS_CPYTHON_DICT_H
#define UNDEFGRIND_FRAMEWORKS_CPYTHON_DICT_H

#include "pub_tool_basics.h"

/* Walk a dict with: for (DictCursor item = cpython_dict_open(dict); cpython_dict_next(&item);) use(item.key). */
typedef struct {
    Addr key, value;
    Addr next_key, next_value;
    UInt key_step, value_step; /* in bytes */
    UWord left;
} DictCursor;

DictCursor cpython_dict_open(Addr dict);
Bool cpython_dict_next(DictCursor *cursor);

/* An entry of an object's __dict__, or 0. From 3.11 on there is none until Python code has asked for that dict. */
Addr cpython_attribute(Addr object, const HChar *name);

#endif
