/* Groups uses of undefined data by their root cause, such as one member that one function's objects lack.

   A use leads cheaply to a CauseSite, by the stack that allocated the object and the member's key. The first time, the
   describer is asked for names, and they decide which Cause that site belongs to. Neither record is ever freed. */
#ifndef UNDEFGRIND_FINDING_CAUSE_H
#define UNDEFGRIND_FINDING_CAUSE_H

#include "finding/finding.h"
#include "finding/fingerprint_v1.h"
#include "finding/identity.h"

/* One root cause, which is one finding. */
typedef struct Cause {
    struct Cause *next;
    UWord key;
    Fingerprints fingerprints;

    /* The rest is kept by finding/counts. */
    ULong scope; /* the last that hit it; 0 until this process reports it */
    Bool listed; /* in the finding of a buffer */
    ULong uses, uses_summarised;
    XArray *sites;   /* const HChar *: the fingerprints of version 1 that this scope has recorded for it */
    XArray *sources; /* ULong: the different sources of the cause sites that this process has hit */
    UInt unique;
    HChar *message, *place, *text; /* `place` is the first use's file and line, or NULL */
} Cause;

/* A field of the objects that one stack has made. Several stacks may lead to the same cause. Unknown names are NULL. */
typedef struct CauseSite {
    struct CauseSite *next;
    UWord key;
    Cause *cause;
    ULong source;               /* equal for the cause sites in one variable, or from one allocation site */
    Fingerprint fingerprint_v1; /* cause sites of one cause may differ in it, where release 0.1.0 kept them apart */
    OwnerName owner;            /* for suppressions that were written for that release; `field` is as below */
    ObjectKind kind;
    Bool padding, certain;
    Bool has_ended;     /* the object was dead, so the bug is not that a field was left unset */
    Bool is_one_use;    /* other uses of the same data have causes of their own */
    const HChar *field; /* for padding, "Type::(padding)" */
    const HChar *type, *aggregate, *variable, *tensor_name;
    const HChar *tensor_name_v1; /* what release 0.1.0 called the tensor */
    const HChar *member; /* for a list of a buffer's members: its path without indices, or "padding after PATH" */
    const Trace *born;
    Frames born_frames;
    const Trace *freed_read; /* the first read, if the memory was free then, or outside every block */
} CauseSite;

/* Makes it the first time. */
Cause *cause_of(Identity identity);

/* For Occurrence.cause_sites. */
static inline const CauseSite *cause_site_at(const XArray *cause_sites, Word index) {
    return *(const CauseSite **)VG_(indexXA)(cause_sites, index);
}

/* Equal for the same cause site. This is cheap. `place.source` is NULL where the origin is unknown, and for a bad free.
 */
UWord cause_site_key(const Use *use, Place place);

/* Asks the describer the first time that it sees the key. */
const CauseSite *cause_site_find(UWord key, const Use *use, Place place);

#endif
