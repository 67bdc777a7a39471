/* Tells places apart in code that has no debug information. Fingerprints depend on it: see siblings.h. */
#ifndef UNDEFGRIND_DESCRIBE_BARE_CODE_H
#define UNDEFGRIND_DESCRIBE_BARE_CODE_H

#include "dwarf/module.h"

/* A hash that does not depend on where the function lies. Under a symbol it is made of that, the callee, and the rank
   among the function's calls of it. In stripped code it is made of the instructions that follow. `code` and `is_top`
   are as for siblings_mark_frame. */
uint64_t bare_code_mark(Code code, bool is_top);

#endif
