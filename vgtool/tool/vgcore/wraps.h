/* Checks that the core really calls the tool's wrappers.

   The linker's --wrap redirects only calls from one object file to another. It silently does nothing if the caller and
   the function end up in the same file, if the function was inlined, or if it has another name now. The tool would then
   crash, or miscount its errors and pass a program that has findings. */
#ifndef UNDEFGRIND_VGCORE_WRAPS_H
#define UNDEFGRIND_VGCORE_WRAPS_H

/* Names each entry of vgcore/wraps.def that is not in effect, and exits if there is one. Call first in pre_clo_init. */
void wraps_check(void);

#endif
