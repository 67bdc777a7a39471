/* The state of the search for an object, and the parts of that search. object.c runs them in order. */
#ifndef UNDEFGRIND_DESCRIBE_SEARCH_H
#define UNDEFGRIND_DESCRIBE_SEARCH_H

#include "object/object.h"
#include "object/sighting.h"
#include "object/storage.h"

typedef struct {
    const Question *question;
    MemoryAccess access;
    Sightings sightings;
    SeenMembers seen;
    FoundObject found;
    bool is_confirmed; /* a sighting lies on the path */
} ObjectSearch;

/* ---- search.c ---- */

bool search_is_typed(const ObjectSearch *search);
bool search_is_in_heap_array(const ObjectSearch *search);

/* The raw storage in which the path ends so far. */
RawStorage search_storage(const ObjectSearch *search);

/* Whether the line of the first read mentions the innermost member on the path. */
bool search_read_names(const ObjectSearch *search, const MemberPath *path);

/* Starts the path at the object, and no longer at the owner. */
void search_become_guest(ObjectSearch *search, Extent object, bool certain);

/* Ends the path at storage whose object stays unknown. */
void search_give_up_at(ObjectSearch *search, const MemberPath *storage);

/* ---- settle.c ---- */

/* Leads the path on into an object in the storage, or else makes that object a guest. */
void search_settle_in(ObjectSearch *search, const RawStorage *storage, Extent object, bool certain);

/* Whether the bytes are likely to stand for something else. */
bool search_is_used_as_storage(const ObjectSearch *search, const RawStorage *storage);

/* Returns false if the path ends in raw storage, and nothing tells what that holds. */
bool search_resolve_storage(ObjectSearch *search);

/* ---- combine.c ---- */

/* Starts from the owner, and applies the sightings from the outside in. */
void search_combine(ObjectSearch *search, MemoryOwner owner);

/* A heap block's type is inferred. Where no sighting bears it out, a read that does not fit it refutes it. */
void search_doubt_owner(ObjectSearch *search);

/* ---- shorten.c ---- */

/* A map's slot is its own affair. Its user knows the value in it. */
void search_leave_out_slot(ObjectSearch *search);

/* A variant may be a union of its first alternative and a like union of the rest. Its user knows none of those. */
void search_leave_out_nested_unions(ObjectSearch *search);

#endif
