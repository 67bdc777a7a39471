/* Suppression entries: Memcheck's, and undefgrind's own with their conditions. */
#ifndef UNDEFGRIND_FINDING_SUPPRESSION_H
#define UNDEFGRIND_FINDING_SUPPRESSION_H

#include "finding/cause.h"
#include "leaks/kinds.h"

typedef enum {
    /* Frames of the use's stack. */
    LINE_FUNCTION,
    LINE_OBJECT,
    LINE_SOURCE,
    LINE_ANY_FRAMES,
    /* Conditions on the cause site. */
    LINE_FIELD,
    LINE_TYPE,
    LINE_VARIABLE,
    LINE_TENSOR,
    LINE_ORIGIN,
    LINE_ALLOCATOR,
    LINE_FINGERPRINT,
} LineKind;

typedef struct {
    LineKind kind;
    const HChar *pattern;
    UInt number; /* of a LINE_SOURCE's line; 0 for any */
} SuppressionLine;

/* Beside the bit of each FindingKind. Without --check=bounds, a read of freed memory or past a block is reported when
   what it read is used: so Memcheck's Addr entries are also matched against the stack of that read. */
enum { KIND_FREED_READ = 1 << 20, KINDS_OF_USES = KIND_FREED_READ - 1 };

/* Only a Leak entry has this. To excuse a type's unwritten field is not to excuse losing the object, so an Any entry
   matches a leak only by its fingerprint. */
enum { KIND_LEAK = 1 << 24 };

typedef struct {
    const HChar *name, *file;
    UInt line;
    Bool is_default;             /* from Valgrind's default.supp or undefgrind.supp */
    UInt kinds;                  /* 1 << FindingKind */
    LeakKindSet leak_kinds;      /* the leaks that it can match */
    UInt value_size;             /* 0 for any */
    const HChar *parameter;      /* NULL for any */
    XArray *conditions, *frames; /* SuppressionLine */
    ULong uses, uses_summarised, contexts;
} Suppression;

/* Suppression *: those that can match something here, in the order of reading. */
XArray *suppressions(void);

/* A file that is unreadable or malformed is fatal. Returns whether it has entries for the core's own errors. */
Bool suppressions_read(const HChar *path, Bool is_default);

/* Finds an entry that suppresses the use whatever its cause, as far as that goes without starting the describer. */
Suppression *suppression_for_use(const Use *use);

/* Finds one among the rest. */
Suppression *suppression_for_cause_site(const Use *use, const CauseSite *cause_site);

/* With a NULL cause site, this goes only as far as it can without the describer. */
Suppression *suppression_for_leak(LeakKind kind, const Trace *born, const CauseSite *cause_site);

/* Whether an entry in the user's own files is for this kind of leak. */
Bool suppressions_have_leaks(LeakKind kind);

void suppression_generate_for_leak(Buffer *out, LeakKind kind, const CauseSite *cause_site);

/* Adds an entry that suppresses every use of the cause site's cause. */
void suppression_generate(Buffer *out, const CauseSite *cause_site);

#endif
