/* Recognises raw storage: memory whose declared type only reserves room, while objects of other types live in it. */
#ifndef UNDEFGRIND_DESCRIBE_STORAGE_H
#define UNDEFGRIND_DESCRIBE_STORAGE_H

#include "path/path.h"

/* From the least likely to hold objects to the most. */
typedef enum {
    RAW_NONE,
    RAW_WORDS,    /* an array of integers or pointers */
    RAW_BYTES,    /* an array of bytes, which may well be text or data */
    RAW_LINKS,    /* an array of the links of a free list */
    RAW_RESERVED, /* bytes that are aligned for something else, or share a union with it */
} RawKind;

typedef struct {
    RawKind kind;
    MemberPath to_cell; /* leads to the storage, and has it as its leaf */
    Extent region;      /* that cell, or the array of such cells */
} RawStorage;

/* The storage in which a path from path_guided ends. */
RawStorage storage_on(const MemberPath *path);

bool storage_holds(RawStorage storage, Extent object);

/* The path to the container whose template says that the storage holds `element`, or NULL. */
const MemberPath *storage_container(const RawStorage *storage, const Type *element);

#endif
