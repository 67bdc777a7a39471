/* Tells memcpy from memmove, so that --check=bounds can report a memcpy whose ranges overlap.

   glibc chooses both by a resolver when it is loaded, and both resolvers return the same function. So the result of
   each resolver is replaced by the address of the preload's function of that name. */
#ifndef UNDEFGRIND_EVENTS_MEMCPY_BINDING_H
#define UNDEFGRIND_EVENTS_MEMCPY_BINDING_H

/* Call before the client starts, and only if the check is on. */
void memcpy_binding_init(void);

#endif
