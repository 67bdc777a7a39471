/* Tells a VLA or an alloca block from a switch to another stack.

   Some coroutine libraries reach a new stack through a VLA that is as long as the distance to it. The instructions are
   the same as for a real VLA, but what lies between the two stacks is the program's live data. */
#ifndef UNDEFGRIND_INSTRUMENT_STACK_SWITCH_H
#define UNDEFGRIND_INSTRUMENT_STACK_SWITCH_H

#include "pub_tool_basics.h"

/* The thread has moved its stack pointer, in either direction, by an amount that it computed. */
Bool stack_move_is_switch(ThreadId tid, Addr old_sp, Addr new_sp);

#endif
