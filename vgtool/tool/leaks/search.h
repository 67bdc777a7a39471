/* Gives each live block its kind of leak, by following pointers from the roots. It reads no block more than twice, and
   keeps those that are still to be read in a list, so the depth of a structure does not matter. */
#ifndef UNDEFGRIND_LEAKS_SEARCH_H
#define UNDEFGRIND_LEAKS_SEARCH_H

#include "leaks/inventory.h"
#include "leaks/words.h"

void search_classify(Inventory *inventory, HeuristicSet heuristics);

/* Visits the pointers in the roots, and then those in all live blocks, lost or not. */
void search_visit_pointers(const PointerVisitor *visitor);

/* Whether a reader learns more from being shown `block` than `other`, which may be NULL. */
Bool live_block_says_more(const LiveBlock *block, const LiveBlock *other);

#endif
