/* A sighting says that an object of some class lies around the question's bit. Unlike the evidence for an owner, which
   comes from the allocation, it comes from the moment of the first read. So it also finds objects in arenas, pools and
   containers. Each kind of evidence has a file of its own, named by_*.c. */
#ifndef UNDEFGRIND_DESCRIBE_SIGHTING_H
#define UNDEFGRIND_DESCRIBE_SIGHTING_H

#include "evidence/access.h"
#include "path/path.h"

typedef struct {
    Extent object;
    MemberPath path; /* from the object to the bit */
    MemberAt member; /* the object's own member on that path. Its field is NULL if the bit is in its padding. */
    bool certain;    /* two independent kinds of evidence agree */
} Sighting;

/* Innermost first. Each lies inside the next. */
typedef struct {
    Sighting items[MOST_SEEN_MEMBERS];
    size_t count;
} Sightings;

/* Makes an uncertain sighting. False if such an object would not cover the bit, or not fit into the memory. */
bool sighting_at(const Question *question, const Type *class, int64_t start_byte, Sighting *sighting);

/* Whether the bit's member is unwritten as a whole, and others were written as a whole. */
bool sighting_fits_writes(const Question *question, const Sighting *sighting);

/* Whether a path from some larger object leads through the sighted one. */
bool sighting_is_on(const Sighting *sighting, const MemberPath *path);

/* Adds one that holds the outermost so far, as a member or in raw storage. False for any other. */
bool sightings_add_outer(Sightings *sightings, const Question *question, Sighting outer);

SeenMembers sightings_members(const Sightings *sightings);

/* The types of the pointer that the read went through, in its function and in the callers that passed it. */
void sight_by_pointer(const Question *question, const MemoryAccess *access, Sightings *sightings);

/* The member that the line of the read mentions. This is for a pointer whose type was optimised or cast away. */
void sight_by_source_line(const Question *question, const MemoryAccess *access, Sightings *sightings);

/* The nearest vtable pointer before the bit. */
void sight_by_vtable(const Question *question, Sightings *sightings);

/* The live alternative of a variant on the path. Returns the path to the variant's storage, or NULL if there is no
   variant or the bit is in an alternative that is no class. The object's type is NULL if the live alternative is
   unknown, or ends before the bit. */
const MemberPath *sight_by_discriminant(const Question *question, const MemoryAccess *access, const MemberPath *path,
                                        Sighting *alternative);

#endif
