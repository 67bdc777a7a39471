/* The register allocator. Gives the virtual registers of `code` real ones in one pass, and encodes as it goes. */
#ifndef UNDEFGRIND_CODEGEN_AMD64_ALLOCATE_H
#define UNDEFGRIND_CODEGEN_AMD64_ALLOCATE_H

#include "pub_tool_basics.h"

/* Returns False if more values are alive at once than the core has room for. */
Bool allocate_and_encode(void);

#endif
