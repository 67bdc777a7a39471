/* One finding, with all that its writers need. It borrows from the engine, so it is gone before client code next runs.
 */
#ifndef UNDEFGRIND_FINDING_FINDING_H
#define UNDEFGRIND_FINDING_FINDING_H

#include "base/buffer.h"
#include "finding/report.h"
#include "naming/naming.h"
#include "tensor/tensor.h"

/* A place in the program that uses a value. */
typedef struct {
    FindingKind kind;
    const Trace *where;
    const HChar *parameter;  /* a system call's, the function that copies to a device, or NULL */
    UInt value_size;         /* in bytes; 0 for a buffer or a free */
    const Trace *block_born; /* for an invalid load or store, the allocation of the block that it hit; or NULL */
} Use;

/* gdb may ask about memory that nothing has used, or even read. */
typedef enum { NOT_INSPECTED, INSPECTED_FRESH, INSPECTED_COPY } Inspection;

/* What one execution of a use saw. */
typedef struct {
    ThreadId tid;
    Origin origin;
    const Bits *undefined; /* of a value; else NULL */
    Addr address;          /* of a buffer, or the pointer that was freed */
    SizeT size, offset, undefined_bytes;
    const XArray *cause_sites; /* const CauseSite *: what is undefined in a buffer, from this source. May be NULL. */
    Inspection inspection;
    Bool is_write;    /* of an invalid access */
    Addr base;        /* the pointer from which one instruction computed its address, or 0 */
    Addr copied_from; /* of an overlap */
} Occurrence;

/* The event that a sentence tells of, if it leads up to a stack. */
typedef enum { NOTE_NO_EVENT, NOTE_ORIGIN, NOTE_FREE, NOTE_LIFETIME, NOTE_HISTORY } NoteEvent;

/* A sentence of the explanation, and the stack that completes it, if any. */
typedef struct {
    HChar *sentence;
    Frames frames;
    const PythonStack *python;
    NoteEvent event;
    UInt history_index; /* for NOTE_HISTORY: counts the first read, if there is one, and then the copies */
} Note;

/* How far from its object a place lies. All zero for one inside. */
typedef struct {
    ObjectSide side;
    ULong bytes_away;                /* 0 for the first byte after the object, and 1 for the last before it */
    ULong n_elements, elements_away; /* 0 unless the object is known to be an array. Its neighbours are 1 away. */
    const HChar *element_type;
    ULong needed_bytes; /* the size of the object's type, if the object is too small for it; else 0 */
} Outside;

enum { FINDING_MAX_RUNS = 64 };

/* 16 hexadecimal digits. */
typedef HChar Fingerprint[17];

/* What a cause is called in other runs. See docs/reports.md. */
typedef struct {
    Fingerprint current;
    UInt n_of_text; /* 0 without the sources */
    Fingerprint of_text[2];
} Fingerprints;

typedef struct {
    Use use;
    Occurrence seen;
    const struct Leak *leak; /* NULL unless it is a FINDING_LEAK */
    const Fingerprints *fingerprints;
    const HChar *fingerprint_v1, *test, *suppression; /* each may be NULL, as may `fingerprints` */

    Object object; /* the source, or what the freed pointer is in. OBJECT_UNKNOWN leaves the rest empty. */
    Frames born;   /* its allocation or declaration */
    /* These and `runs` are of the stack variable where one is known, else of the object. */
    ULong size_bytes, offset_bits; /* before the object, the offset and the first index are negative */
    Outside outside;
    UInt n_runs;
    UnwrittenRuns runs[FINDING_MAX_RUNS];
    Bool runs_omitted;
    Provenance provenance; /* its source is NULL for a free */
    Bool certain;
    Name *name; /* NULL for a tensor or a free */

    const Tensor *tensor;
    const HChar *tensor_name;
    Bool has_index;
    Long index[TENSOR_MAX_RANK];
    Unwritten unwritten;

    XArray *members; /* const HChar *: the members among seen.cause_sites, then the padding */
    HChar *headline;
    XArray *notes; /* Note; the first is the message */
} Finding;

/* Leaves the headline and the notes empty. */
Finding *finding_new(const Use *use, const Occurrence *seen);
void finding_free(Finding *finding);

#define NO_FRAMES ((Frames){0, NULL})

/* Takes the sentence from the buffer, and empties that. The result is valid until the next note is added. */
Note *finding_add_note(Finding *finding, Buffer *sentence, Frames frames, const PythonStack *python);

static inline const Note *finding_note(const Finding *finding, Word index) {
    return VG_(indexXA)(finding->notes, index);
}

/* Whether the finding blames a constructor, which is then the maker in its name. */
Bool finding_has_constructor(const Finding *finding);

/* Whether a member of the name's aggregate is another that needs initialising. */
Bool member_is_also_unwritten(const Member *member);

/* Adds the value's undefined bits, as hexadecimal digits. */
void finding_add_bits(Buffer *out, const Finding *finding);

/* As in the JSON. */
const HChar *finding_kind_name(FindingKind kind); /* not for a leak */
const HChar *object_kind_name(ObjectKind kind);

#endif
