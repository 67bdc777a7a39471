/* Finds a function's *watches*: the instructions at which --check=lifetime and --check=arguments have work to do. Each
   kind has a file of its own. All of them leave out what they cannot prove, since a wrong watch gives a false finding.
 */
#ifndef UNDEFGRIND_DESCRIBE_WATCH_H
#define UNDEFGRIND_DESCRIBE_WATCH_H

#include "watch/plain_function.h"

typedef struct {
    WatchFacts facts;
    const char *name;            /* of a parameter */
    const Type *type;            /* of the object that ends or begins, or NULL */
    const Function *constructor; /* that is called there, or NULL */
    const MemberBytes *members;
} FoundWatch;

typedef LIST(FoundWatch) FoundWatches;

/* The caller frees the list's items. What they point to is in scratch memory. */
FoundWatches watches_of(Function *function, bool of_lifetimes, bool of_arguments);

/* The watch of the object that is destroyed or placed at `place`. Its type is NULL if that is unknown. */
FoundWatch watch_of_object(Code place);

/* ---- The parts of these ---- */

/* Adds a watch that covers the members of an object, unless it has none. A base has no virtual bases of its own. */
void watch_add_object(FoundWatches *watches, FoundWatch watch, bool is_base);

void watch_placements(FoundWatches *watches, const PlainFunction *plain);
void watch_scopes(FoundWatches *watches, const PlainFunction *plain);
void watch_unused_stack(FoundWatches *watches, const PlainFunction *plain);

/* `plain` is NULL if the function is optimised. */
void watch_returns(FoundWatches *watches, Function *function, const PlainFunction *plain);
void watch_arguments(FoundWatches *watches, Function *function, const PlainFunction *plain);

/* Where an instruction makes a pointer into its frame, from the canonical frame address. False if it makes none. */
bool watch_exposed_address(Function *function, const AsmInstruction *at, bool is_plain, int64_t *offset);

#endif
