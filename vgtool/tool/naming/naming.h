/* Turns code addresses into source lines, and places in a source into variables, types and fields.

   What the core cannot tell comes from the describer, a program that starts when it is first needed. Without it every
   function here still succeeds, with less to say. An unknown string is NULL, never empty. */
#ifndef UNDEFGRIND_NAMING_NAMING_H
#define UNDEFGRIND_NAMING_NAMING_H

#include "naming/protocol.h"
#include "origin/source.h"

/* Call once, from post_clo_init. */
void naming_init(void);

/* ---- Frames ---- */

typedef struct {
    Addr ip;
    const HChar *function; /* demangled; "(below main)" for the C library's start-up code, as the core has it */
    const HChar *file;     /* without its directory */
    const HChar *directory;
    UInt line;           /* 0 if unknown */
    const HChar *object; /* the full path of the program or library */
    Bool inlined;        /* the next frame is the function that this one was inlined into, at the same ip */
    Bool is_since_v1;    /* of a tail call that release 0.1.0 did not find, so that its fingerprints lack the frame */
} Frame;

typedef struct {
    UInt n_frames;
    const Frame *frames; /* innermost first */
} Frames;

/* A trace with its inlined calls expanded, ending at main like the core's stacks. NULL gives no frames.
   The result is cached, and lives for the whole run. */
Frames naming_frames(const Trace *trace);

/* For fingerprints. `frames` are those of the trace, and `born` is a stack frame's. */
SiteMarks naming_mark_frame(const Trace *trace, Frames frames, UInt index);
SiteMarks naming_mark_variable(const Trace *born, const HChar *name, UInt line);

/* ---- Names ---- */

typedef struct {
    const Source *source;
    ULong bit_offset; /* from the start of the source's object */
} Place;

/* Equal for places that are the same field, or the same padding, whatever the array indices on the way.
   In a stack source it also tells the variable, from whichever line that was read, or else the function: it is then the
   whole root cause. Any other source's root cause is this key with its allocation. All elements of a plain heap array
   have one key, as do all bytes whose type is unknown. Not stable between runs. Cached: call it for every use. */
ULong naming_key(Place place);

typedef struct {
    ULong start, length;
} BitRange;

/* Bits of the source's object, around the place, that all have its key. */
BitRange naming_key_range(Place place);

enum { NAME_MAX_RANK = 16, NAME_MAX_MEMBERS = 256 };

typedef enum {
    MEMBER_WRITTEN,
    MEMBER_PARTLY_WRITTEN,
    MEMBER_UNWRITTEN,
    MEMBER_UNSEEN, /* outside the window of Source.unwritten */
} MemberState;

/* A row of a flat layout: a scalar, an array of any type, a union, a library's opaque class, or a hole. */
typedef struct {
    const HChar *path; /* from the aggregate, as "stats_.count"; NULL for padding */
    const HChar *type; /* NULL for padding */
    ULong start_bit;   /* from the aggregate's start */
    ULong length_bits;
    MemberState state; /* at the first read. Padding inside a member does not count against it. */
    Bool is_cause;     /* it covers the place */
    Bool may_be_unset; /* correct code leaves it partly unwritten, as it does a std::string or a union */
} Member;

/* What release 0.1.0 called a place. It knew the variable or block that owns the memory, and no object within raw
   storage. The members mean what those of Name do. */
typedef struct {
    const HChar *variable, *type, *aggregate, *field, *pattern, *leaf_type;
    Bool padding;
    Frames declaration;
} OwnerName;

/* The block or variable around an object that lives in a part of it, as in an arena. */
typedef struct {
    ULong size_bytes; /* 0 if the object has no host */
    ULong offset_bytes;
    const HChar *type; /* NULL for a block of plain memory */
} ObjectHost;

/* Where a forgotten member is to be fixed. These frames have no address. */
typedef struct {
    /* The declaration of the innermost member, and then that of a member around it which was left out as a whole.
       `function` is the member's name. */
    UInt n_members;
    Frame members[2];
    /* The member from its maker's class, as "Runner::stats.count". NULL if the maker is unknown. */
    const HChar *forgotten;
    Frame maker; /* the constructor, or the allocation in the one function that writes to the object */
    Bool is_constructor;
} Fix;

typedef struct {
    /* The stack variable, or what received the block's pointer ("ctx", "p->queue"), or the client's label. */
    const HChar *variable;
    /* The variable's or the block's type: "Runner", "float[140]", "cpu_sample[4]". NULL: give the offset alone. */
    const HChar *type;
    /* The way from there to the place: "stats_.count", "[2].busy_ticks", "[63]". NULL for a scalar. For padding it
       leads to the struct that has the hole. */
    const HChar *path;
    /* The same, after `variable` where that makes an expression: "items[2].stamp", "shape->axes[1].stride". */
    const HChar *expression;
    /* The same without indices, as "[].busy_ticks", for fingerprints. */
    const HChar *pattern;
    /* The innermost named member, with its class: "Stats::count". NULL for padding, and where no struct is involved. */
    const HChar *field;
    /* The type of what the path leads to: the scalar, or for padding the struct or long double that has the hole. */
    const HChar *leaf_type;
    /* The bits of that scalar or hole, from the same start as `offset_bits`. */
    ULong leaf_start_bit, leaf_length_bits;
    Bool is_bit_field;
    Bool padding;
    const HChar *padding_after; /* the member before the hole, as "TileKey::level", or NULL */
    Bool certain;               /* False: say "probably" */
    Bool is_raw_storage;        /* the path ends in bytes that hold an object of unknown type, and there is no leaf */

    UInt rank; /* the number of array indices on the path */
    Long index[NAME_MAX_RANK];

    /* The size of what `type` describes, and the place in that: a stack variable, or a block without its allocator's
       header. With no type they are the object's. */
    ULong size_bytes, offset_bits;
    Bool size_is_unknown; /* `size_bytes` is only a bound, as for an alloca block */
    ObjectHost host;
    /* A stack variable's declaration, after that of the variable which a callee returned into it.
       Where no variable was found, the frames of the object's `born`. */
    Frames declaration;

    /* The outermost struct around the place, such as one element of an array. NULL, with no members, if there is none.
     */
    const HChar *aggregate;
    ULong aggregate_start_bit; /* from the same start as `offset_bits` */
    ULong aggregate_size_bytes;
    UInt n_members;
    Member *members;      /* in ascending order, with the holes */
    Bool members_omitted; /* it has more than NAME_MAX_MEMBERS: these are the ones around the place */

    Fix fix;
    OwnerName owner;
} Name;

/* Everything that is known about a place. Never NULL. This asks the describer, so call it once for a finding, not for
   each use. The strings and frames live for the whole run; the rest until naming_free. */
Name *naming_describe(Place place);

void naming_free(Name *name);

/* A name with only a size and an offset, for the caller to add to. It too goes to naming_free. */
Name *naming_plain(ULong size_bytes, ULong offset_bits);

/* What a block is as a whole. The strings live for the whole run. */
typedef struct {
    const HChar *type, *variable;
    Bool is_whole; /* False if the type leaves out a header, the links of a node, or a payload */
    Bool certain;
} WholeName;

/* This asks the describer too. */
WholeName naming_describe_block(const Object *block);

/* A sentence that says which names are missing and why, or NULL while the describer has answered every question. It
   changes when the describer is given up for good. */
const HChar *naming_trouble(void);

#endif
