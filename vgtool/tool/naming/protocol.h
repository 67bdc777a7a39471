/* What the tool and the describer say to each other. Both come from one build, so nothing here is a stable format.

   A message is its length, then its items. An item is a number (8 bytes), a string (with its terminator; empty stands
   for NULL) or one of the structs below. A list is its count, then its elements. Each question gets one answer.

   question   QuestionKind, a list of modules that are new (ModuleFacts, path), and then by kind:
     ASK_FRAMES   a CodeAddress
     ASK_TAIL_CALL two: neighbours on an allocation's stack, the inner first
     ASK_KEY      a place
     ASK_NAME     a place
     ASK_BLOCK    a place, whose bit does not matter
     ASK_FRAME_MARKS    a CodeAddress, the number of inlined calls inside the frame, and whether it is the stack's top
     ASK_VARIABLE_MARKS a CodeAddress in its function, its line and its name
     ASK_PYTHON   a PythonSpan, the absolute path of its file, and the text of its line if the file is not to be read
     ASK_MODULE   a CodeAddress in it
     ASK_WATCHES  a CodeAddress, whether lifetimes are checked, and whether arguments are
   place      PlaceFacts, the stated type, the allocating function, lists of CodeAddress for the birth and the first
              read, a list of BitRuns that were unwritten, a list of the sample's bytes, and a list of the sample's
              pointers into modules (their byte in the memory, CodeAddress)

   answer
     ASK_FRAMES   a list of frames, innermost first
     ASK_TAIL_CALL the address of a jump between them in the outer one's module, or 0; and whether the inner one
                  returns a block that it has filled
     ASK_KEY      a KeyAnswer for the owner, and one for the object
     ASK_NAME     for the owner: whether it is padding, the first OWNER_STRINGS of NameString, and the declaration;
                  for the object: NameFacts, all of NameString, the declaration, a list of at most two frames (the
                  members to fix), a list of at most one (their maker), and a list of members (MemberFacts, path, type)
   declaration    a list of at most two frames
     ASK_BLOCK    the type, the variable, whether the type covers the whole block, and whether it is certain
     ASK_*_MARKS  SiteMarks
     ASK_PYTHON   PythonFacts, the text of the line, and the target of the assignment
     ASK_MODULE   a ModuleState
     ASK_WATCHES  the start and end of the code that it covers, whether that has debug information, and a list of
                  watches (WatchFacts, the parameter's name, and its MemberBytes)
   frame      line, function, file, directory */
#ifndef UNDEFGRIND_NAMING_PROTOCOL_H
#define UNDEFGRIND_NAMING_PROTOCOL_H

#include <stdbool.h>
#include <stdint.h>

enum { PROTOCOL_MAX_RANK = 16, PROTOCOL_MAX_MEMBERS = 256, PROTOCOL_MAX_MESSAGE_BYTES = 1 << 26 };

typedef enum {
    ASK_FRAMES,
    ASK_TAIL_CALL,
    ASK_KEY,
    ASK_NAME,
    ASK_BLOCK,
    ASK_FRAME_MARKS,
    ASK_VARIABLE_MARKS,
    ASK_PYTHON,
    ASK_MODULE,
    ASK_WATCHES,
} QuestionKind;

/* A program or library. Modules are numbered from 1, in the order in which they are announced. */
typedef struct {
    uint64_t text_start, text_size; /* of .text, by which a file that was replaced since is recognised */
} ModuleFacts;

typedef struct {
    uint64_t module;  /* 0 if none holds the address */
    uint64_t address; /* as in the module's file */
} CodeAddress;

typedef enum {
    STORAGE_BLOCK,   /* the result of the call in the birth's second frame */
    STORAGE_FRAME,   /* a stack frame */
    STORAGE_DYNAMIC, /* a VLA or alloca block */
    STORAGE_WATCHED, /* the object of the watch at the birth's first frame */
    STORAGE_REGION,  /* anything else */
} Storage;

typedef struct {
    int64_t lower;
    uint64_t count;
} AxisBounds;

/* Of a Fortran array, in the order of the source. */
typedef struct {
    uint64_t element_size;
    uint32_t type_code; /* gfortran's, for the class of the elements */
    uint32_t rank;      /* 0 if the bounds are not given */
    AxisBounds axes[PROTOCOL_MAX_RANK];
} ArrayBounds;

typedef struct {
    Storage storage;
    uint64_t misalignment; /* the start's address, modulo PROTOCOL_ALIGNMENT */
    uint64_t size_bytes, bit;
    int64_t cfa, sp, fp;                /* of a frame, in bytes from its start */
    CodeAddress first_word;             /* what may be a vtable pointer */
    uint64_t seen_start, seen_end;      /* the bytes that the unwritten runs tell about */
    int64_t sample_start, access_start; /* in bytes from the memory's start; see ByteSample in origin/source.h */
    uint64_t sample_size, access_size;
    bool access_is_range;
    bool has_returned; /* the frame is dead, and its birth is the return */
    ArrayBounds bounds;
} PlaceFacts;

enum { PROTOCOL_ALIGNMENT = 64 };

typedef struct {
    uint64_t start_bit, length_bits, stride_bits, count;
} BitRuns;

/* A key holds for `length_bits` from `start_bit`, and for the same bits in each element of the arrays around them. */
typedef struct {
    uint64_t key;
    uint64_t start_bit, length_bits;
    uint32_t rank;
    struct {
        uint64_t stride_bits, count;
    } axes[PROTOCOL_MAX_RANK]; /* outermost first */
    bool is_from_contents;     /* it holds only for sources whose samples have the same pattern */
} KeyAnswer;

/* Three hashes that tell a place in the code from its siblings, such as the function's other calls of malloc. None
   depends on a line number or an address. See describe/code/siblings.h. */
typedef struct {
    uint64_t by_rank;          /* from the binary alone */
    uint64_t by_text;          /* from the text of the source lines: a new sibling does not change it */
    uint64_t by_siblings_text; /* only from lines that have siblings: an edit of another line does not change it */
    bool lacks_text;           /* the source is unreadable or has changed, so the last two mean nothing */
    bool shares_line;          /* the line has another call of the same callee */
} SiteMarks;

/* The Python expression that a frame is evaluating, as in PythonFrame. */
typedef struct {
    uint32_t line, column, end_line, end_column;
} PythonSpan;

/* Where its value goes: to the function's caller, to the target of an assignment, or to no place that has a name. */
typedef enum { GOES_NOWHERE, GOES_TO_CALLER, GOES_TO_TARGET } Destination;

typedef struct {
    uint64_t mark; /* stands for the line in fingerprints: see describe/python/line_mark.h */
    Destination destination;
    bool certain;      /* false: what goes there may instead be something that is made from the value */
    bool is_temporary; /* the target is a variable that the function does not go on to return */
    /* These tell apart the tensors of one line, and those of one helper function. */
    uint32_t rank;  /* grows with the expression's place on its line; 0 for the first call, and without columns */
    bool allocates; /* the expression looks like a request for unwritten memory, as np.empty(3) does */
    bool hands_on;  /* the function returns the value or keeps it in `self`, and leaves the writing to others */
} PythonFacts;

/* These mirror Name and Member in naming.h. */
typedef enum {
    NAME_VARIABLE,
    NAME_TYPE,
    NAME_PATTERN,
    NAME_FIELD,
    NAME_LEAF_TYPE,
    NAME_AGGREGATE,
    OWNER_STRINGS,
    NAME_PATH = OWNER_STRINGS,
    NAME_EXPRESSION,
    NAME_PADDING_AFTER,
    NAME_HOST_TYPE,
    NAME_FORGOTTEN,
    NAME_STRINGS
} NameString;

typedef struct {
    uint64_t leaf_start_bit, leaf_length_bits;
    uint64_t size_bytes, offset_bits;
    uint64_t aggregate_start_bit, aggregate_size_bytes;
    uint32_t rank;
    int64_t index[PROTOCOL_MAX_RANK];
    uint64_t host_size_bytes, offset_in_host_bytes;
    bool is_bit_field, padding, certain, members_omitted, is_raw_storage, size_is_unknown, maker_is_constructor;
    bool needs_bounds; /* the answer would be better if the question had the bounds of a Fortran array */
} NameFacts;

typedef struct {
    uint64_t start_bit, length_bits;
    bool seen, any_written, any_unwritten, covers_bit, may_be_unset;
} MemberFacts;

typedef enum { MODULE_OF_RUNTIME, MODULE_UNDESCRIBED, MODULE_DESCRIBED } ModuleState;

typedef enum {
    WATCH_DESTRUCTOR,   /* at the entry; the object ends when the call returns */
    WATCH_PLACEMENT,    /* a new object begins */
    WATCH_SCOPE,        /* a variable begins */
    WATCH_RETURN,       /* a part of the frame ends */
    WATCH_UNUSED_STACK, /* the function keeps nothing below the address, and is about to read through a pointer */
    WATCH_ARGUMENT,
    WATCH_RESULT,
} WatchKind;

/* What is to be done before one instruction. It concerns the `size` bytes at `reg` + `offset`. An argument or a result
   is in `reg` itself, unless it `is_in_memory`. */
typedef struct {
    WatchKind kind;
    uint64_t address;
    uint64_t place; /* the instruction that stacks show for it */
    int32_t reg;    /* DWARF's number */
    int64_t offset;
    uint64_t size;
    int64_t frame_end;    /* of a variable or a frame: the canonical frame address, from its start */
    uint32_t n_members;   /* 0 for all of its bytes */
    uint32_t n_arguments; /* of a constructor, in integer registers */
    bool may_be_zeroed;   /* for the new object, by its initialiser or its allocator */
    bool is_in_memory;
} WatchFacts;

/* Bytes of an object that hold members. */
typedef struct {
    uint64_t start, size;
    bool shows_zeroing; /* they are all 0 once the object has been zero-initialised */
} MemberBytes;

#endif
