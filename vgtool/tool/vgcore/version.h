/* Tells which Valgrind the tool is built with.

   What shows in Valgrind's installed headers is probed by configure, which defines the HAVE_ macros. What is private to
   the core cannot be probed, so it goes by the version's number. Other folders include this header only for
   HAVE_IOP_CLZ, which says that VEX still has the operations Iop_Clz* and Iop_Ctz*. */
#ifndef UNDEFGRIND_VGCORE_VERSION_H
#define UNDEFGRIND_VGCORE_VERSION_H

#include "valgrind.h"

#include "undefgrind-config.h"

/* Such as 319 for Valgrind 3.19. */
#define CORE_VERSION (100 * __VALGRIND_MAJOR__ + __VALGRIND_MINOR__)

/* The newest version whose sources vgcore/private.h has been compared with. */
#define CORE_VERSION_AUDITED 327

/* --show-error-list can be `all`, so it is a number, and VG_(show_all_errors) takes it as an argument. */
#define CORE_PASSES_ERROR_LIST (CORE_VERSION >= 323)

/* The core's XML announces protocol 6, which ends with an <error_summary>. */
#define CORE_HAS_XML_ERROR_SUMMARY (CORE_VERSION >= 326)

#endif
