/* Makes stack memory undefined as functions take it.

   A frame is marked when the stack pointer drops. The red zone is marked once in an activation, and only if the
   function may use it: when it touches memory below the stack pointer, or lets an address on the stack out of the block
   before it calls anything. From then on, the zone moves with the stack pointer.

   What a function pops stays intact in the red zone, and hand-written code may take it back. So bytes that the stack
   pointer has just risen over are not marked again, unless another function has taken over by a tail call. */
#ifndef UNDEFGRIND_INSTRUMENT_STACK_H
#define UNDEFGRIND_INSTRUMENT_STACK_H

#include "instrument/superblock.h"
#include "shadow/thread.h"

void stack_begin(void);

/* Before the block's first instruction. */
void stack_on_entry(Superblock *block);

/* `follows` is False where the block starts or has followed a jump. */
void stack_on_instruction(Superblock *block, Bool follows);

void stack_on_read(IRTemp sp);

/* Emits the client's write of the stack pointer too. */
void stack_on_write(Superblock *block, IRStmt *statement);

void stack_on_call(Superblock *block);
void stack_on_return(Superblock *block);

/* Before an access at `address`, before `data` is written anywhere, and before an exit. */
void stack_note_access(Superblock *block, const IRExpr *address);
void stack_note_escape(const Superblock *block, const IRExpr *data);
void stack_before_exit(Superblock *block);

/* Before the exit that an indirect jump takes if it is not going where the block expects. */
void stack_before_other_target(Superblock *block);

/* Of the instruction at hand, so far. */
Long stack_moved_by_instruction(void);
Bool stack_is_pushing(void);

/* Marks the word that a push has only made room for. */
void stack_mark_slot(Superblock *block, Sum at);

/* Whether an exit at this point must call stack_mark_zone_if_new. */
Bool stack_owes_zone(void);
void stack_mark_zone_if_new(Thread *thread);

#endif
