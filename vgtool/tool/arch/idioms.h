/* Recognises a few idioms of compilers, whose meaning VEX's IR does not show. */
#ifndef UNDEFGRIND_ARCH_IDIOMS_H
#define UNDEFGRIND_ARCH_IDIOMS_H

#include "pub_tool_basics.h"

/* Whether `a` is in code, just after what looks like a call. It may be any word. */
Bool arch_follows_call(Addr a);

/* The others look at the instruction at `ip`, which is being translated. */

/* A push that only makes room for a variable, as clang's `push %rax` in a prologue does. */
Bool arch_push_makes_slot(Addr ip);

/* A pop that only gives such room back: nothing reads the register that it loads. */
Bool arch_pop_drops_slot(Addr ip);

/* It writes a register before its load, yet can be run again from its start. */
Bool arch_can_restart_after_write(Addr ip);

/* A hint that the client will soon need some memory. */
Bool arch_is_prefetch(Addr ip);

#endif
