/* The addresses at which hooks run: the entries of hooked functions, and where their calls return to. */
#ifndef UNDEFGRIND_HOOKS_HOOK_SITES_H
#define UNDEFGRIND_HOOKS_HOOK_SITES_H

#include "hooks/hooks.h"
#include "instrument/superblock.h"

/* Shows the objects that were loaded since the last call to the observers, and finds the hooked functions in them. */
void hooks_scan_objects(void);

void hook_sites_add(Addr function, const Hook *hook);
void hook_sites_forget(Addr start, SizeT size);
void hook_sites_forget_thread(ThreadId tid);

/* Such an address must start a block. */
Bool hook_sites_has(Addr ip);

void hook_sites_emit(Superblock *block, Addr ip);

#endif
