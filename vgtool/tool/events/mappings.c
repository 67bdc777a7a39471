/* Mappings, the data segment, and code that changes. */
#include "pub_tool_basics.h"
#include "pub_tool_tooliface.h"

#include "events/direct_calls.h"
#include "events/events.h"
#include "hooks/hook_sites.h"
#include "instrument/speculation.h"
#include "leaks/roots.h"
#include "lookahead/lookahead.h"
#include "naming/watches.h"
#include "origin/flow.h"
#include "origin/source.h"
#include "shadow/shadow.h"
#include "shadow/thread.h"
#include "vgcore/client.h"
#include "vgcore/core.h"

static void on_protect(Addr a, SizeT size, Bool readable, Bool writable, Bool executable) {
    (void)executable;
    /* Memcheck too takes this for the client's way to put decommitted pages to use again. */
    if (readable || writable)
        region_allow(a, size, shadow_mark_defined);
    client_forget_mappings();
    trace_note_loaded_objects();
    lookahead_forget(a, size);
}

/* Each cache that is keyed by a code address hears of changes here, or in on_protect and on_unmap. */
static void on_discard(Addr a, SizeT size) {
    if (speculation_claim_discard(a, size))
        return;
    lookahead_forget(a, size);
    speculation_forget(a, size);
}

static void on_unmap(Addr a, SizeT size) {
    on_protect(a, size, False, False, False);
    if (!shadow_covers(a, size))
        return;
    region_remove(a, size);
    hook_sites_forget(a, size);
    watches_forget(a, size);
    roots_forget_stacks(a, size);
    sources_forget_mappings();
    shadow_reset_pages(a, size);
}

static void on_map(Addr a, SizeT size, Bool readable, Bool writable, Bool executable, ULong debug_info) {
    (void)readable, (void)writable, (void)executable, (void)debug_info;
    on_unmap(a, size);
}

/* Writes no shadow where all is defined, as nearly all of a mapping is. */
static void on_remap(Addr from, Addr to, SizeT size) {
    on_unmap(to, size);
    if (!shadow_covers(from, size) || !shadow_covers(to, size))
        return;
    for (SizeT done = shadow_defined_prefix(from, size); done < size;) {
        SizeT piece = size - done < SHADOW_CHUNK_BYTES ? size - done : SHADOW_CHUNK_BYTES;
        flow_copy(thread_running->tid, to + done, from + done, piece);
        done += piece;
        done += shadow_defined_prefix(from + done, size - done);
    }
}

static void on_break_up(Addr a, SizeT size, ThreadId tid) {
    client_forget_mappings();
    /* The loader and a static C library count on the kernel's zeros. */
    if (!direct_calls_found_preload())
        return;
    region_add(tid, &(Object){.kind = OBJECT_HEAP, .start = a, .size = size, .born = trace_of_thread(tid)});
    shadow_mark_fresh(a, size);
}

static void on_break_down(Addr a, SizeT size) {
    client_forget_mappings();
    region_remove(a, size);
    shadow_mark_defined(a, size);
}

void mappings_track(void) {
    core_observe_discards(on_discard);
    VG_(track_new_mem_mmap)(on_map);
    VG_(track_die_mem_munmap)(on_unmap);
    VG_(track_change_mem_mprotect)(on_protect);
    VG_(track_copy_mem_remap)(on_remap);
    VG_(track_new_mem_brk)(on_break_up);
    VG_(track_die_mem_brk)(on_break_down);
}
