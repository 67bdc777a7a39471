/* The rules for the helper functions that VEX calls for amd64 instructions. */
#ifndef UNDEFGRIND_RULES_AMD64_HELPERS_H
#define UNDEFGRIND_RULES_AMD64_HELPERS_H

#include "rules/kinds.h"
#include "rules/operand.h"

enum { FLAG_C = 0x1, FLAG_P = 0x4, FLAG_A = 0x10, FLAG_Z = 0x40, FLAG_S = 0x80, FLAG_O = 0x800 };

/* flags.c */
RuleKind rule_condition;
RuleKind rule_flags; /* the variant is 1 if only the carry is wanted */

/* pure.c */
RuleKind rule_deposit, rule_extract_bits, rule_rotate_with_carry, rule_carryless_multiply, rule_sliding_distances;
RuleKind rule_rounding_mode; /* from bit `variant` of a control word */

/* dirty.c */
RuleKind rule_dirty_opaque, rule_dirty_defined, rule_cpuid;
extern const Rule dirty_rule_without_row;

/* x87.c: the variant is an X87Image. */
RuleKind rule_x87_save, rule_x87_restore;
typedef enum { X87_ENVIRONMENT, X87_FSAVE, X87_FSAVE_16, X87_FXSAVE } X87Image;

/* aes.c */
RuleKind rule_aes_round, rule_aes_key;

/* strings.c */
RuleKind rule_compare_strings;

/* Makes all that a dirty helper writes undefined if `choice` holds an origin, and otherwise defined. */
void dirty_write_all(const Step *step, const OriginChoice *choice);

/* The start of the memory that the helper touches, or 0 if that has no shadow, so that the helper will fault. */
Addr dirty_memory(const Step *step);

#endif
