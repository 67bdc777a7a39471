/* Finds the owner of a question's bit: the variable or the heap block that holds it, with its name and its type. */
#ifndef UNDEFGRIND_DESCRIBE_OWNER_H
#define UNDEFGRIND_DESCRIBE_OWNER_H

#include "evidence/evidence.h"

/* Fingerprints of version 1 are made of this answer, so it must stay as release 0.1.0 gave it. Whatever is found out
   beyond that belongs in owner_correct, or in the layer of objects. */
MemoryOwner owner_find(const Question *question);

void owner_correct(const Question *question, MemoryOwner *owner);

/* Whether Fortran code allocated the memory. It may then be an array whose bounds are in a descriptor. */
bool owner_is_fortran_block(const Question *question);

/* Adds the writes that the code near the allocation or declaration makes to the owner. */
void owner_writers(const Question *question, const MemoryOwner *owner, Evidence *writers);

#define COROUTINE_FRAME_TYPE "__coro_frame_ty"

/* ---- The parts of these ---- */

/* Each fills in what it finds, and leaves the rest of *owner as it was. */
void owner_in_block(const Question *question, MemoryOwner *owner);
void owner_in_frame(const Question *question, MemoryOwner *owner);
void owner_in_dynamic_frame(const Question *question, MemoryOwner *owner);

void owner_in_returned_frame(const Question *question, MemoryOwner *owner);
void owner_as_watched(const Question *question, MemoryOwner *owner);
void owner_watched_writers(const Question *question, Evidence *writers);

/* An alloca block has no known size. If that is a constant, the compiler may make the block a part of the frame. */
void owner_as_alloca(const Question *question, MemoryOwner *owner);

/* Where no variable has the slot for certain, or the one that has it is not declared yet. */
void owner_as_temporary(const Question *question, MemoryOwner *owner);

/* Chooses again if only a constructor's writes told the type, and the block is rather that constructor's buffer. */
void owner_without_false_hints(const Question *question, MemoryOwner *owner);

void owner_as_fortran_array(const Question *question, MemoryOwner *owner);

/* From the type that the client stated. */
bool owner_as_stated(const Question *question, MemoryOwner *owner);

/* Takes the class that the allocation's line spells, as in `new Job` or `sizeof(Job)`, if that accounts for the whole
   block and no other does. Otherwise it leaves *owner alone. */
void owner_as_spelt(const Question *question, MemoryOwner *owner);

/* The last resort: the typed pointer through which the bit was first read. */
bool owner_as_read(const Question *question, MemoryOwner *owner);

/* Confirms that a block is an array, and not one object with a payload behind it. True if the bit's element was read
   through a pointer to the class, or had as many bits written as the first element. */
bool element_was_used(const Question *question, Extent array);

typedef struct {
    Code call;             /* of the allocator; it has no module if the block is not that call's result */
    const char *container; /* the one on which the user's code called a library, or NULL */
} BlockClues;

/* Adds what the code around a block's allocation, and its vtable, say of it. */
BlockClues owner_gather_evidence(Evidence *evidence, const Question *question);

/* Takes the type from each hint that a buffer would also give. Returns whether there was one. */
bool owner_drop_false_hints(Evidence *evidence, const Question *question);

/* Sets the owner's type from the evidence, and returns its holder or NULL. The memory was allocated at `code`, in frame
   number `frame` of the allocation's stack. If no holder was seen, the variable that is declared on that line is
   taken, since the optimiser may have left it without a location. */
const PointerHolder *owner_from_evidence(Evidence *evidence, const Question *question, Code code, size_t frame,
                                         MemoryOwner *owner);

#endif
