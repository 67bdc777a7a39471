/* The rules: how each operation's result depends on the undefined bits of its operands.

   Generated code runs no rule while everything is defined. Otherwise it runs the block's steps, each of which applies
   one rule. A rule must guarantee:
   - soundness: a bit that it calls defined has the same value for every filling of the operands' undefined bits;
   - that it writes all 32 bytes of out->undefined, with zeros past out_bytes, also when every operand is defined;
   - that each slot with an undefined bit gets an origin from an operand whose undefined bits reach it;
   - that it reads no more than in_bytes[i] of an operand's shadow or value: the rest may be anything;
   - that it keeps no state, and reads the value of an undefined bit only where twin_bits allows (rules/operand.h).
   An Ity_I1 is bit 0 of one byte whose other bits are 0. */
#ifndef UNDEFGRIND_RULES_RULES_H
#define UNDEFGRIND_RULES_RULES_H

#include "origin/flow.h"

#include "libvex_ir.h"

enum { STEP_MAX_OPERANDS = 6 };

typedef struct Rule Rule;
typedef struct Step Step;

/* What a dirty helper touches besides its arguments and its result. */
typedef struct {
    UInt n_registers;
    struct {
        IREffect effect;
        UInt offset, bytes; /* in the guest state; a repeated range is listed once for each repeat */
    } registers[32];
    IREffect memory_effect;
    UInt memory_bytes;
    const Bits *address;
} HelperEffects;

/* What a step touches besides its operands and its result. That decides which steps it may change places with. */
typedef enum {
    STEP_OTHER, /* anything */
    STEP_PURE,  /* nothing, and its result is defined if its operands are */
    STEP_LOADS,
    STEP_STORES,
    STEP_READS_REGISTER,
    STEP_WRITES_REGISTER,
} StepRole;

struct Step {
    void (*run)(const Step *step);
    Shadow *out; /* never one of `in` */
    const Shadow *in[STEP_MAX_OPERANDS];
    const Bits *value[STEP_MAX_OPERANDS]; /* set for constants, and for the operands in rule->needs_values */
    UChar in_bytes[STEP_MAX_OPERANDS];
    UChar n_operands;
    UChar role;      /* a StepRole */
    UChar out_bytes; /* 0 for a helper with no result */
    UChar constants; /* bit i: operand i is a constant */
    UChar same_01;   /* operands 0 and 1 are the same temporary */
    UChar is_truth;  /* only in a strict step: the result is an Ity_I1 */
    UChar unchecked; /* likewise: bit i is set if VEX says that operand i of a helper needs no check */
    const Rule *rule;
    void *detail; /* a dirty helper's HelperEffects; a pure helper's address */
};

/* How a result's shadow can stand for its only operand's, so that no step is needed. */
typedef enum {
    ALIAS_NONE,
    ALIAS_LOW_PART,    /* the result is the operand's low bytes, or all of them, possibly inverted */
    ALIAS_ZERO_EXTEND, /* the result is the operand with zeros above it */
} RuleAlias;

struct Rule {
    void (*run)(const Step *step);
    UChar needs_values; /* bit i: the rule reads value[i]. Each costs a store in generated code. */
    UChar alias;        /* a RuleAlias; `run` must work all the same */
    UChar lane_bits;
    UChar variant; /* the rule's own */
};

/* None of these returns NULL: what has no row gets a rule that calls the whole result undefined if any operand bit is.
   Operands are in the IR's order, rounding modes included. */
const Rule *rule_for_op(IROp op);

/* `of` gives the flat expression that a temporary was set to, or NULL. */
typedef struct {
    const IRExpr *(*of)(const void *context, IRTemp temporary);
    const void *context;
} Definitions;

/* A rule that is more exact than rule_for_op's, because of how the operands were computed; or NULL. */
const Rule *rule_for_idiom(const IRExpr *expression, const Definitions *definitions);

/* Operands: the condition, the value if true, the value if false. */
const Rule *rule_for_choice(void);

const Rule *rule_for_pure_helper(const HChar *name);

/* The step runs just before the helper, and only if the helper does. The guest state is current then. It must write the
   shadow of all that the helper writes, through origin/flow.h. Operands are the helper's arguments, with a
   defined constant 0 in the place of a guest state or vector result pointer. */
const Rule *rule_for_dirty_helper(const HChar *name);

/* --strict: whether the rules are to be no more exact than Memcheck's. */
extern Bool rules_are_strict;

/* Makes a step of an operation, a choice or a pure helper strict. `helper` is NULL for the first two. */
void rule_make_strict(Step *step, IRType result, const IRCallee *helper);

#endif
