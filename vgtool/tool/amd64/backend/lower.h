/* Selects the instructions for a block's statements. */
#ifndef UNDEFGRIND_AMD64_BACKEND_LOWER_H
#define UNDEFGRIND_AMD64_BACKEND_LOWER_H

#include "amd64/backend/code.h"

/* Fills `code`. Returns False if the block has something that is not known here. */
Bool lower_block(const IRSB *block);

#endif
