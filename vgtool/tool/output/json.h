/* Writes JSON into a Buffer. `key` is NULL for an element of an array, and for the outermost object. */
#ifndef UNDEFGRIND_OUTPUT_JSON_H
#define UNDEFGRIND_OUTPUT_JSON_H

#include "base/buffer.h"

void json_begin_object(Buffer *out, const HChar *key);
void json_end_object(Buffer *out);
void json_begin_array(Buffer *out, const HChar *key);
void json_end_array(Buffer *out);

/* Writes nothing for a NULL value. */
void json_string(Buffer *out, const HChar *key, const HChar *value);

void json_number(Buffer *out, const HChar *key, ULong value);
void json_signed_number(Buffer *out, const HChar *key, Long value);
void json_bool(Buffer *out, const HChar *key, Bool value);

/* A string, since readers may keep numbers in doubles. */
void json_address(Buffer *out, const HChar *key, Addr value);

#endif
