/* Decodes the client's instructions for the look-ahead, and caches them. Each becomes a short list of *actions*, a
   simpler form of VEX's IR that outlives the translation. */
#ifndef UNDEFGRIND_LOOKAHEAD_INSTRUCTION_H
#define UNDEFGRIND_LOOKAHEAD_INSTRUCTION_H

#include "arch/parts.h"
#include "rules/rules.h"

enum { INSTRUCTION_MAX_ACTIONS = 64, ACTION_MAX_OPERANDS = 5 };

typedef enum {
    ACTION_CONSTANT,     /* `number`, in each word */
    ACTION_GET,          /* from offset `number` */
    ACTION_PUT,          /* operand 0, at offset `number` */
    ACTION_LOAD,         /* from operand 0 */
    ACTION_STORE,        /* operand 1, at operand 0 */
    ACTION_OPERATION,    /* `number` is the IROp */
    ACTION_CHOICE,       /* operand 1 if operand 0, or else operand 2 */
    ACTION_HELPER,       /* `number` is the address of a pure helper */
    ACTION_FLAGS_HELPER, /* likewise, for one that may be called here */
    ACTION_EXIT,         /* to `number` if operand 0. A fault has the number 0. */
} ActionKind;

/* An action's result is the temporary with the action's own index. */
typedef struct {
    ULong number;
    const Rule *rule;
    UChar kind;
    UChar bytes; /* of the result */
    UChar n_operands;
    UChar operand[ACTION_MAX_OPERANDS];
} Action;

typedef enum {
    END_JUMP, /* also for going on to the next instruction */
    END_CALL,
    END_RETURN,
    END_TAIL_CALL, /* a jump through a pointer at a fixed address, as in the PLT */
    END_TRAP,      /* it never goes on */
    END_OPAQUE,    /* a system call, or anything else that may read any register */
} Ending;

typedef struct {
    Addr ip;
    Addr following; /* the address after its bytes */
    Addr target;    /* where it goes at its end, or 0 if that is computed */
    Addr branch;    /* where its exit goes, or 0 */
    Parts reads, writes;
    Parts overwrites; /* wholly, whichever way it goes */
    Ending ending;
    Bool touches_memory;
    Bool is_incomplete; /* it does something that the actions do not express */
    UChar target_temporary;
    UChar n_actions;
    Action actions[];
} Instruction;

/* Never NULL. The result lasts until instructions_forget next returns True. */
const Instruction *instruction_at(Addr ip);

UInt instructions_count(void);

/* Whether the program has overwritten an instruction since it was decoded. A JIT need not tell anyone: the core notices
   only when it runs the code, and the look-ahead also reads code that never runs. */
Bool instructions_have_changed(void);

/* Forgets all instructions if one lies in the range, and says whether it did. */
Bool instructions_forget(Addr start, SizeT size);

#endif
