/* Says what a heap block is as a whole, where no bit of it is in question. That names a lost block. */
#ifndef UNDEFGRIND_DESCRIBE_WHOLE_BLOCK_H
#define UNDEFGRIND_DESCRIBE_WHOLE_BLOCK_H

#include "owner/owner.h"

typedef struct {
    MemoryOwner owner;     /* its object is the one that the user put there, without a node or header around it */
    const char *type_name; /* where the owner has no type, but the name of one is known; else NULL */
} WholeBlock;

WholeBlock whole_block_find(Question question);

#endif
