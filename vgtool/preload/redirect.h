/* Names for functions that take the place of the client's. The core redirects by symbol name (see pub_tool_redir.h),
   and catches every function at that address, so it reaches the callers of a symbol's aliases too.

       REPLACE(SONAME_LIBC, strlen, CLASS_STRLEN, size_t, (const char *s)) { ... }

   The preload links no library: a replacement calls only its own helpers, or weak symbols of the C library. */
#ifndef UNDEFGRIND_PRELOAD_REDIRECT_H
#define UNDEFGRIND_PRELOAD_REDIRECT_H

#include "pub_tool_basics.h"
#include "pub_tool_redir.h"

#include "port.h"

#define SONAME_LIBC VG_Z_LIBC_SONAME

/* Defines the replacement of `name` in the objects that match `soname`. `soname` is Z-encoded.

   `tag` is a macro for five digits: a class of four, then a priority. Names that may share an address, such as memcpy
   and memmove, need the same class, and the highest priority wins. Valgrind's malloc has the classes 1xxx, the string
   functions have 2xxx, and memory.c has 3xxx. */
#define REPLACE(soname, name, tag, result, parameters) REPLACE_EXPANDED(soname, name, tag, result, parameters)
#define REPLACE_EXPANDED(soname, name, tag, result, parameters)                                                        \
    result VG_REPLACE_FUNCTION_EZU(tag, soname, name) parameters;                                                      \
    result VG_REPLACE_FUNCTION_EZU(tag, soname, name) parameters

/* The same for a Z-encoded name, such as memcpyZAZAGLIBCZu2Zd14 for memcpy@@GLIBC_2.14. */
#define REPLACE_ENCODED(soname, name, tag, result, parameters)                                                         \
    REPLACE_ENCODED_EXPANDED(soname, name, tag, result, parameters)
#define REPLACE_ENCODED_EXPANDED(soname, name, tag, result, parameters)                                                \
    result VG_REPLACE_FUNCTION_EZZ(tag, soname, name) parameters;                                                      \
    result VG_REPLACE_FUNCTION_EZZ(tag, soname, name) parameters

/* For a body that several replacements share. Inlining it keeps the stack of a report one frame deep. */
#define SHARED_BODY static inline __attribute__((always_inline))

#endif
