/* Stands between the core and VEX, through the linker's --wrap, for what the interface for tools leaves out. */
#ifndef UNDEFGRIND_CORE_TRANSLATE_H
#define UNDEFGRIND_CORE_TRANSLATE_H

#include "pub_tool_basics.h"

/* --fast-code: whether blocks may be rewritten and compiled by the tool's own means. */
extern Bool translate_makes_fast_code;

/* `prepare` runs before each translation. A block never follows a jump to an address that `starts_block` accepts. */
void translate_init(void (*prepare)(void), Bool (*starts_block)(Addr ip));

/* Whether the block at hand was reached past a redirection, as when a wrapper calls its original. */
Bool translate_is_unredirected(void);

#endif
