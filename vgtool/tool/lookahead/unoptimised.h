/* Recognises functions that were compiled without optimisation, by their machine code alone.

   Such code makes its tests in the order of the source. So a branch on garbage in it is the author's own, and the
   look-ahead must not excuse it. Debug information would tell too, but a run with no finding starts no describer. */
#ifndef UNDEFGRIND_LOOKAHEAD_UNOPTIMISED_H
#define UNDEFGRIND_LOOKAHEAD_UNOPTIMISED_H

#include "pub_tool_basics.h"

/* Looks at the function that holds `ip`. Returns False if no symbol says where that starts. */
Bool code_is_unoptimised(Addr ip);

#endif
