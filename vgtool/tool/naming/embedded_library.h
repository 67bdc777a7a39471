/* Recognises the code of a known library that was linked into a stripped program or another library. */
#ifndef UNDEFGRIND_NAMING_EMBEDDED_LIBRARY_H
#define UNDEFGRIND_NAMING_EMBEDDED_LIBRARY_H

#include "pub_tool_basics.h"

/* "(embedded RE2)" if the code at `ip` is that library's, else NULL. The first call for an object searches its data. */
const HChar *embedded_library_at(Addr ip);

#endif
