/* Works out from a format string which registers a call like printf reads, where the callee's code cannot tell. */
#ifndef UNDEFGRIND_LOOKAHEAD_FORMAT_H
#define UNDEFGRIND_LOOKAHEAD_FORMAT_H

#include "lookahead/path.h"

/* If the path soon comes to a call with a format string among its arguments, the registers that this asks for. */
Parts format_arguments_ahead(Path path);

#endif
