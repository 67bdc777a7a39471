/* Recognises the pointers to the inside of a block that are as good as one to its start. */
#ifndef UNDEFGRIND_LEAKS_HEURISTICS_H
#define UNDEFGRIND_LEAKS_HEURISTICS_H

#include "leaks/inventory.h"

/* The first of `allowed` that explains the pointer, or NO_HEURISTIC. */
LeakHeuristic heuristic_for(const LiveBlock *block, Addr pointer, HeuristicSet allowed);

#endif
