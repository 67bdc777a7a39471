/* Builds text in a buffer that grows, and escapes a user's string for a line of text, for XML or for JSON. */
#ifndef UNDEFGRIND_BASE_BUFFER_H
#define UNDEFGRIND_BASE_BUFFER_H

#include "pub_tool_basics.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_xarray.h"

/* Append to it with VG_(xaprintf). */
typedef XArray Buffer;

/* In each, bytes that are not UTF-8 become U+FFFD. */
typedef enum {
    ESCAPE_LINE, /* control characters become spaces */
    ESCAPE_XML,  /* that, and markup becomes entities */
    ESCAPE_JSON, /* the inside of a JSON string */
} Escape;

Buffer *buffer_new(void);
void buffer_free(Buffer *buffer);
void buffer_clear(Buffer *buffer);
SizeT buffer_length(const Buffer *buffer);

void buffer_add(Buffer *buffer, const HChar *string);
void buffer_add_escaped(Buffer *buffer, const HChar *string, Escape escape);

/* Good until the buffer next changes. */
HChar *buffer_string(Buffer *buffer);

/* Frees the buffer, and returns its text for VG_(free). */
HChar *buffer_finish(Buffer *buffer);

/* A copy for the caller to VG_(free). NULL gives NULL. */
HChar *string_copy(const HChar *string);

static inline Bool string_starts_with(const HChar *string, const HChar *prefix) {
    return string != NULL && VG_(strncmp)(string, prefix, VG_(strlen)(prefix)) == 0;
}

static inline Bool string_equals(const HChar *string, const HChar *other) {
    return string != NULL && VG_(strcmp)(string, other) == 0;
}

/* What follows the last slash. Accepts NULL. */
const HChar *string_base_name(const HChar *path);

/* Stored fingerprints depend on these, so they never change. A NULL string counts as an empty one. */
#define HASH_START 0xCBF29CE484222325ULL
ULong hash_string(ULong hash, const HChar *string);

static inline ULong hash_word(ULong hash, ULong word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15ULL;
    return hash ^ hash >> 32;
}

#endif
