/* Selects the instructions for a block's statements. */
#ifndef UNDEFGRIND_CODEGEN_AMD64_LOWER_H
#define UNDEFGRIND_CODEGEN_AMD64_LOWER_H

#include "codegen/amd64/code.h"

/* Fills `code`. Returns False if the block has something that is not known here. */
Bool lower_block(const IRSB *block);

#endif
