/* Walks from an object of a given type down to one of its bits, and spells the way, as in "stats.times[2]". */
#ifndef UNDEFGRIND_DESCRIBE_PATH_H
#define UNDEFGRIND_DESCRIBE_PATH_H

#include "types/layout.h"
#include "path/question.h"

/* An object within the memory that a question is about. Bits count from that memory's start. */
typedef struct {
    const Type *type;
    int64_t start_bit;
    uint64_t length_bits; /* more than the type's size where it ends in an array of open length */
} Extent;

static inline bool extent_covers(Extent extent, int64_t bit) {
    return (uint64_t)(bit - extent.start_bit) < extent.length_bits;
}

/* Where a member of an object lies. */
Extent field_extent(Extent class, const ClassField *field);

typedef struct MemberPath {
    /* The text starts from here. That is the object, unless it is a library's node around the user's value. */
    Extent root;
    const char *text, *pattern; /* as "stats.times[2]" and "stats.times[]"; may be empty */
    const char *field;          /* as "Stats::times", or NULL */
    Extent leaf;                /* a scalar; or a hole, with the type that has it */
    Extent aggregate;           /* the outermost class; its type is NULL if there is none */
    bool is_bit_field, is_padding;
    const char *padding_after;
    bool in_library; /* the text stops at an object whose members are a library's own */
    bool certain;
    bool is_one_of_pointers; /* a union on the way has pointers of several types there, and nothing chose this one */

    /* All arrays on the way, and the indices that the text shows. */
    uint32_t n_axes, rank;
    struct {
        uint64_t stride_bits, count, index;
    } axes[PROTOCOL_MAX_RANK];
    int64_t index[PROTOCOL_MAX_RANK];

    const struct PathStep *last_step;       /* only from path_guided and path_resume */
    const struct MemberPath *to_open_union; /* likewise: to the first union in which two members were rated alike */
} MemberPath;

/* One move of a walk: from a class to a member, or from an array to an element. In scratch memory. */
typedef struct PathStep {
    MemberPath before;       /* its leaf is the class or the array */
    const ClassField *field; /* NULL for an element */
    Extent inner;
} PathStep;

/* From the innermost step to the outermost. */
#define FOR_EACH_STEP(step, path)                                                                                      \
    for (const PathStep *step = (path)->last_step; step != NULL; step = step->before.last_step)

/* A member that some evidence says is there. */
typedef struct {
    const ClassField *field;
    int64_t start_bit;
} MemberAt;

enum { MOST_SEEN_MEMBERS = 8 };

typedef struct {
    MemberAt items[MOST_SEEN_MEMBERS];
    size_t count;
} SeenMembers;

/* `question` helps to choose among a union's members. Without one, a pointer is preferred. */
MemberPath path_to(Extent object, int64_t bit, const Question *question);

/* The same for a pointer that the code loads or stores. In a union it prefers the one that the code's line mentions. */
MemberPath path_to_pointer(Extent object, int64_t bit, Code code);

/* The same for the question's bit, but it records its steps, and in a union it prefers the members that were seen. */
MemberPath path_guided(Extent object, const Question *question, const SeenMembers *seen);

/* Goes on from `start`, as if `inner` were what that leads to. */
MemberPath path_resume(MemberPath start, Extent inner, const Question *question, const SeenMembers *seen);

/* The step by which a path enters the member, or NULL. */
const PathStep *path_step_into(const MemberPath *path, MemberAt member);

/* Joins a path's text to the name of the object, or of a pointer to it. */
const char *path_join(const char *name, bool name_is_pointer, const char *text);

#endif
