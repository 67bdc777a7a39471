#include "leaks/kinds.h"

#include "pub_tool_libcbase.h"

const LeakKindNames leak_kind_names[N_LEAK_KINDS] = {
    [LEAK_REACHABLE] = {"reachable", "still reachable", "Leak_StillReachable"},
    [LEAK_POSSIBLE] = {"possible", "possibly lost", "Leak_PossiblyLost"},
    [LEAK_INDIRECT] = {"indirect", "indirectly lost", "Leak_IndirectlyLost"},
    [LEAK_DEFINITE] = {"definite", "definitely lost", "Leak_DefinitelyLost"},
};

const HChar *const heuristic_names[N_HEURISTICS] = {"stdstring", "length64", "newarray", "multipleinheritance"};

/* The core's parser numbers the bits in the order of the names. */

Bool leak_kinds_parse(const HChar *text, LeakKindSet *set) {
    return VG_(parse_enum_set)("reachable,possible,indirect,definite", True, text, set);
}

Bool heuristics_parse(const HChar *text, HeuristicSet *set) {
    return VG_(parse_enum_set)("stdstring,length64,newarray,multipleinheritance", True, text, set);
}
