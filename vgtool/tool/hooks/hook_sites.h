/* Keeps the addresses at which hooks run, and runs them. A *site* is the entry of a hooked function, or an address
   that one of its calls returns to. */
#ifndef UNDEFGRIND_HOOKS_HOOK_SITES_H
#define UNDEFGRIND_HOOKS_HOOK_SITES_H

#include "hooks/hooks.h"

/* Shows the objects that were loaded since the last call to the observers, and finds the hooked functions in them. */
void hooks_scan_objects(void);

void hook_sites_add(Addr function, const Hook *hook);
void hook_sites_forget(Addr start, SizeT size);
void hook_sites_forget_thread(ThreadId tid);

/* Whether there is a site at `ip`. If so, a block must start there, since hooks run only at a block's start. */
Bool hook_sites_has(Addr ip);

/* Generated code calls hook_site_run with the site at such an address, before the instruction there. */
typedef struct HookSite HookSite;
const HookSite *hook_site_at(Addr ip);
void hook_site_run(const HookSite *site);

#endif
