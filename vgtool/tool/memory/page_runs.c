#include "memory/page_runs.h"

#include "pub_tool_libcassert.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_vki.h"
#include "pub_tool_xarray.h"

#include "shadow/shadow.h"
#include "vgcore/core.h"

enum {
    ARENA_BYTES = 4 * PAGE_RUN_MOST_BYTES,
    /* Spare runs beyond this give their memory back. */
    MOST_RESIDENT_SPARE_BYTES = 2 << 20,
    /* Sizes rise by quarters of a power of two. */
    N_CLASSES = 4 * 64,
};

typedef struct {
    Addr start;
    Bool is_resident;
} SpareRun;

static XArray *spare_runs[N_CLASSES];
static SizeT resident_spare_bytes;

/* Rounds *bytes up to its class's size. */
static XArray *spare_runs_for(SizeT *bytes) {
    SizeT least = VG_MAX(*bytes, 5 * VKI_PAGE_SIZE);
    UInt step_log = 61 - __builtin_clzl(least - 1);
    SizeT steps = ((least - 1) >> step_log) + 1;
    *bytes = steps << step_log;
    XArray **runs = &spare_runs[4 * step_log + steps - 5];
    if (*runs == NULL)
        *runs = VG_(newXA)(VG_(malloc), "undefgrind.page_runs", VG_(free), sizeof(SpareRun));
    return *runs;
}

Span page_runs_take(SizeT bytes) {
    static Span unused;
    tl_assert(bytes <= PAGE_RUN_MOST_BYTES);
    XArray *runs = spare_runs_for(&bytes);
    if (VG_(sizeXA)(runs) > 0) {
        SpareRun run = *(SpareRun *)VG_(indexXA)(runs, VG_(sizeXA)(runs) - 1);
        VG_(dropTailXA)(runs, 1);
        resident_spare_bytes -= run.is_resident ? bytes : 0;
        return (Span){run.start, run.start + bytes};
    }
    if (unused.end - unused.start < bytes) {
        Addr arena = core_map_client_heap(ARENA_BYTES);
        if (arena == 0)
            return (Span){0, 0};
        unused = (Span){arena, arena + ARENA_BYTES};
    }
    unused.start += bytes;
    return (Span){unused.start - bytes, unused.start};
}

void page_runs_give_back(Span run) {
    SizeT bytes = run.end - run.start;
    SpareRun spare = {run.start, resident_spare_bytes + bytes <= MOST_RESIDENT_SPARE_BYTES};
    VG_(addToXA)(spare_runs_for(&bytes), &spare);
    if (spare.is_resident) {
        resident_spare_bytes += bytes;
    } else {
        core_release_pages(run.start, bytes);
        shadow_reset_pages(run.start, bytes);
    }
}
