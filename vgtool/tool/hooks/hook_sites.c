#include "hooks/hook_sites.h"

#include "pub_tool_libcassert.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_threadstate.h"
#include "pub_tool_wordfm.h"
#include "pub_tool_xarray.h"

#include "origin/site.h"
#include "shadow/thread.h"
#include "vgcore/core.h"

enum { MOST_HOOKS_AT_SITE = 4 };

struct HookSite {
    Addr ip;
    const Hook *hooks[MOST_HOOKS_AT_SITE];
    UInt n_hooks;
    Bool is_return;
};

typedef struct {
    HookCall call;
    Addr return_address;
} Pending;

/* Translations point at the sites, so none is ever freed: an unmapped one is only emptied. */
static WordFM *sites;

/* For each thread, the calls that have not returned, outermost first. */
static XArray **pending_calls;

static HookSite *site_at(Addr ip) {
    HookSite *site = NULL;
    if (sites != NULL)
        VG_(lookupFM)(sites, NULL, (UWord *)&site, ip);
    return site;
}

static HookSite *make_site(Addr ip) {
    HookSite *site = site_at(ip);
    if (site != NULL)
        return site;
    if (sites == NULL)
        sites = VG_(newFM)(VG_(malloc), "undefgrind.hook_sites", VG_(free), NULL);
    site = VG_(calloc)("undefgrind.hook_site", 1, sizeof *site);
    site->ip = ip;
    VG_(addToFM)(sites, ip, (UWord)site);
    return site;
}

void hook_sites_add(Addr function, const Hook *hook) {
    tl_assert(hook != NULL);
    HookSite *site = make_site(function);
    for (UInt i = 0; i < site->n_hooks; i++)
        if (site->hooks[i] == hook)
            return;
    if (site->n_hooks < MOST_HOOKS_AT_SITE)
        site->hooks[site->n_hooks++] = hook;
}

void hook_sites_forget(Addr start, SizeT size) {
    if (sites == NULL)
        return;
    UWord ip;
    HookSite *site;
    VG_(initIterAtFM)(sites, start);
    while (VG_(nextIterFM)(sites, &ip, (UWord *)&site) && ip - start < size)
        *site = (HookSite){.ip = ip};
    VG_(doneIterFM)(sites);
}

Bool hook_sites_has(Addr ip) {
    const HookSite *site = site_at(ip);
    return site != NULL && (site->n_hooks > 0 || site->is_return);
}

static XArray *pending_of(ThreadId tid) {
    if (pending_calls == NULL)
        pending_calls = VG_(calloc)("undefgrind.pending", VG_N_THREADS, sizeof(XArray *));
    if (pending_calls[tid] == NULL)
        pending_calls[tid] = VG_(newXA)(VG_(malloc), "undefgrind.pending", VG_(free), sizeof(Pending));
    return pending_calls[tid];
}

void hook_sites_forget_thread(ThreadId tid) {
    VG_(dropTailXA)(pending_of(tid), VG_(sizeXA)(pending_of(tid)));
}

/* The innermost call whose frame is not below `sp`. Those that are were left by longjmp or a throw. */
static const Pending *innermost(XArray *calls, Addr sp) {
    while (VG_(sizeXA)(calls) > 0) {
        const Pending *last = VG_(indexXA)(calls, VG_(sizeXA)(calls) - 1);
        if (last->call.entry.sp >= sp)
            return last;
        VG_(dropTailXA)(calls, 1);
    }
    return NULL;
}

/* A tail call returns for its caller too. */
static void run_returns(const Thread *thread, Addr ip) {
    XArray *calls = pending_of(thread->tid);
    Addr entry_sp = *thread_register(thread, ARCH_SP) - ARCH_RETURN_ADDRESS_BYTES;
    for (;;) {
        const Pending *last = innermost(calls, entry_sp);
        if (last == NULL || last->call.entry.sp != entry_sp)
            return;
        Pending done = *last;
        VG_(dropTailXA)(calls, 1);
        done.call.result = *thread_register(thread, ARCH_RESULT);
        if (done.return_address == ip)
            done.call.hook->on_return(&done.call);
    }
}

static void expect_return(const HookCall *call) {
    Pending pending = {*call, 0};
    if (!arch_read_return_address(thread_get(call->tid)->guest, &pending.return_address))
        return;
    XArray *calls = pending_of(call->tid);
    const Pending *last = innermost(calls, call->entry.sp);
    if (last != NULL && last->call.entry.sp == call->entry.sp && last->call.entry.ip == call->entry.ip &&
        last->call.hook == call->hook)
        VG_(dropTailXA)(calls, 1);
    VG_(addToXA)(calls, &pending);
    HookSite *site = make_site(pending.return_address);
    if (!site->is_return)
        core_discard_translations(site->ip, 1);
    site->is_return = True;
}

static void run_entry(const Thread *thread, const Hook *hook, Addr ip) {
    HookCall call = {.hook = hook, .tid = thread->tid};
    call.entry = thread_point_at(thread, ip);
    call.result_address =
        arch_read_arguments(thread->guest, hook->returns_in_memory, call.arguments, HOOK_MAX_ARGUMENTS);
    if ((hook->on_entry == NULL || hook->on_entry(&call)) && hook->on_return != NULL)
        expect_return(&call);
}

void hook_site_run(const HookSite *site) {
    const Thread *thread = thread_running;
    if (site->is_return)
        run_returns(thread, site->ip);
    for (UInt i = 0; i < site->n_hooks; i++)
        run_entry(thread, site->hooks[i], site->ip);
    site_epoch++;
}

const HookSite *hook_site_at(Addr ip) {
    return site_at(ip);
}
