/* Collects and weighs what the code says about a piece of memory, since nothing records the type of a heap block.

   A "view" is a type that some code takes the memory for. A "holder" is a variable or member that points to it.
   Offsets are in bytes from the memory's start. */
#ifndef UNDEFGRIND_DESCRIBE_EVIDENCE_H
#define UNDEFGRIND_DESCRIBE_EVIDENCE_H

#include "path/path.h"
#include "code/function.h"

typedef enum {
    VIEW_POINTER,   /* a pointer to the type points there */
    VIEW_PARAMETER, /* the same, but it was only passed on, and may be to a part */
    VIEW_ALLOCATOR, /* a library's allocator made room for objects of the type */
    VIEW_OBJECT,    /* one object of the type is there, by its vtable or its variable */
    VIEW_HINT,      /* the type is mentioned nearby */
} ViewKind;

typedef struct {
    ViewKind kind;
    const Type *type;
    int64_t offset;
    unsigned step; /* how far from the allocation it was seen */
} TypeView;

/* For a hint that comes from a declaration, and not from an instruction. */
#define STEP_OF_DECLARATION (~0U)

/* Something that holds a pointer to the memory. */
typedef struct {
    const char *name;
    const Variable *variable; /* NULL for a member, an element or a global */
    int64_t offset;
    bool is_typed;
    bool is_object; /* it is the memory itself, as a VLA is */
    size_t frame;   /* of the allocation's stack */
    bool in_callee; /* in a function that the pointer was passed to */
} PointerHolder;

/* An instruction that writes to the memory. */
typedef struct {
    int64_t offset;
    int size;
    ElfModule *module;
    const CodeScope *routine;
    size_t frame;                   /* of the allocation's stack */
    const CodeScope *frame_routine; /* the routine in that frame that wrote, or that made the call. May be NULL. */
} PointerWrite;

typedef struct {
    LIST(TypeView) views;        /* in the order in which they were seen */
    LIST(PointerHolder) holders; /* likewise */
    LIST(PointerWrite) writes;   /* likewise */
    int64_t returned_offset;     /* where the pointer points that the outermost wrapper returns */
    size_t first_user;           /* the first frame that reads or writes through the pointer, or SIZE_MAX */
} Evidence;

#define NO_EVIDENCE ((Evidence){.first_user = SIZE_MAX})

void evidence_add_view(Evidence *evidence, TypeView view);
void evidence_add_holder(Evidence *evidence, PointerHolder holder);
void evidence_free(Evidence *evidence);

/* Call when a function returns the memory as void*. It is then an allocator, and a cast of its own to `size_t *` or the
   like says little about what its caller keeps there. So such views are weakened. */
void evidence_forget_casts(Evidence *evidence);

/* The variable or block that holds the question's bit. */
typedef struct {
    Extent object; /* its type is NULL if that is unknown */
    bool certain;
    bool may_be_header; /* it is taken for an array only because the class's size divides the block's */
    const char *name;
    const Variable *variable; /* a stack variable */
    const Variable *builder;  /* the same object, in the function that returned it */

    bool is_open_ended;      /* an array that ends somewhere within its extent, as an alloca block does */
    bool is_from_read;       /* only the first read tells the type */
    bool only_for_this_read; /* the type was found from the read alone, and says nothing of other bytes */
    int64_t low, high;       /* the bytes of the memory for which no other owner would be chosen */
} MemoryOwner;

/* The best view of memory [start, start + size) that covers the question's bit, as the type of `owner`. */
bool evidence_choose_type(const Evidence *evidence, const Question *question, int64_t start, uint64_t size,
                          MemoryOwner *owner);

/* The best name for the memory, or NULL. */
const PointerHolder *evidence_choose_holder(const Evidence *evidence, const Question *question, int64_t offset);

#endif
