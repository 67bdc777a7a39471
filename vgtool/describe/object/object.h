/* Finds the object that the question's bit belongs to. Mostly that is the owner: the variable or the heap block. But an
   owner may be only storage, as an arena, a pool or the inside of a container is, and the object then lives in it. */
#ifndef UNDEFGRIND_DESCRIBE_OBJECT_H
#define UNDEFGRIND_DESCRIBE_OBJECT_H

#include "evidence/evidence.h"

typedef enum {
    OBJECT_IS_UNTYPED,    /* nothing tells a type, and `path` is empty */
    OBJECT_IS_OWNER,      /* `path` starts at the owner */
    OBJECT_IS_ELEMENT,    /* likewise, and it goes on through raw storage */
    OBJECT_IS_GUEST,      /* `path` starts at an object that lies somewhere in the owner */
    OBJECT_IS_IN_STORAGE, /* `path` leads from the owner to raw storage, and nothing tells what that holds */
} ObjectRelation;

typedef struct {
    ObjectRelation relation;
    MemoryOwner owner; /* a type that turned out to be wrong is taken away */
    MemberPath path;
    bool certain;
    bool is_from_contents; /* other bytes around the bit might have given another member */
} FoundObject;

FoundObject object_in(MemoryOwner owner, const Question *question);

#endif
