/* What a report can learn from an origin: the source as it was at the first read, and the copies since. */
#ifndef UNDEFGRIND_ORIGIN_SOURCE_H
#define UNDEFGRIND_ORIGIN_SOURCE_H

#include "memory/object.h"
#include "origin/origin.h"

/* `count` runs of undefined bits, `stride_bits` apart. Bits count from the object's start. */
typedef struct {
    ULong start_bit;
    ULong length_bits;
    ULong stride_bits; /* 0 when count is 1 */
    ULong count;
} UnwrittenRuns;

/* The undefined bits of bytes [start, end) of an object, in ascending order. The window is the whole object unless that
   is large, irregular or a big frame; it always holds the byte whose read made the snapshot. */
typedef struct {
    SizeT start, end;
    UInt n_runs;
    UnwrittenRuns *runs;
} Snapshot;

enum { SAMPLE_BYTES_BEFORE = 256, SAMPLE_MAX_BYTES = 384 };

/* The values that lay around the first read. A vtable pointer or a variant's index among them tells which object lived
   there. Offsets count from the object's start. A tensor has no sample. */
typedef struct {
    Long start;
    UInt size;
    UChar *bytes;
    ULong defined_words; /* a bit for each 8 bytes */
    ULong pattern;       /* a hash of which bits were defined just around the read */
    Long access_start;   /* of the load or the copy that made the source */
    SizeT access_size;
    Bool access_is_range; /* it was a copy or a buffer, and no single load */
} ByteSample;

/* Small blocks and frames that look alike, and are read from the same place, share one Source. Its `object.start` and
   `object.instance` are then those of the first. */
typedef struct {
    ULong id; /* never reused */
    Object object;
    UWord first_word; /* the object's first 8 bytes if they were defined and point into a file's mapping, as a vtable
                         pointer does; else 0 */
    const Trace *read;
    Snapshot unwritten;
    ByteSample sample;
    Placement placement; /* what was read may lie just outside a block. Then the snapshot and the sample are empty. */
    Object *host;        /* for OBJECT_LIFETIME: the block or frame in which it lay, which may be OBJECT_UNKNOWN */
} Source;

/* Whether a word points into a program or library, as a vtable pointer does. */
Bool source_points_into_file(UWord word);

enum { HISTORY_MAX_COPIES = 16 };

typedef struct {
    const Trace *trace;
    Tag *into; /* the tensor that received the value, or NULL */
} Copy;

typedef struct {
    const Source *source;
    ULong bit_offset; /* from the object's start, and inside it */
    UInt n_copies;
    Copy copies[HISTORY_MAX_COPIES]; /* oldest first */
    Bool copies_omitted;             /* some were left out before the last */
    Bool times_zero;                 /* on its way it was multiplied by a floating-point zero */
} Provenance;

/* Takes the result of origin_of_bit. Returns False if the origin is unknown.
   The pointers are good until client code next runs. */
Bool origin_explain(Origin origin, Provenance *provenance);

/* The same source and offset, without the cost of the history. Returns NULL if the origin is unknown. */
const Source *origin_source(Origin origin, ULong *bit_offset);

/* Where the two above give the nearest bit inside the object, this may give a byte outside. The origin must be known.
 */
Long origin_byte_in_object(Origin origin);

/* For naming a block whatever it holds, such as a lost one. No origin leads to the result. */
Source source_of_unread(const Object *object);

/* Something has been mapped or unmapped. */
void sources_forget_mappings(void);

#endif
