/* Keeps the client's prefetch instructions, which VEX drops. Compressors and matrix kernels depend on them, and here
   they fetch the shadow too.

   The IR has no statement for it, so the address is written to a thread word that nothing reads. The tool's back end
   turns that write into the prefetches. */
#ifndef UNDEFGRIND_CODEGEN_AMD64_PREFETCH_H
#define UNDEFGRIND_CODEGEN_AMD64_PREFETCH_H

#include "pub_tool_basics.h"

#include "libvex_ir.h"

/* Adds those writes to a block, as it comes from VEX's decoder. */
void prefetch_rewrite(IRSB *block);

/* Lowers a write to the guest state if it is one of those, and else returns False. */
Bool prefetch_lower(Int offset, const IRExpr *address);

#endif
