/* *Lowers* a block: selects the amd64 instructions for each statement of its IR. */
#ifndef UNDEFGRIND_CODEGEN_AMD64_LOWER_H
#define UNDEFGRIND_CODEGEN_AMD64_LOWER_H

#include "codegen/amd64/code.h"

/* Fills `code`. Returns False if the block has something that this back end does not support. */
Bool lower_block(const IRSB *block);

#endif
