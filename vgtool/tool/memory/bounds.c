#include "memory/bounds.h"

#include "pub_tool_libcbase.h"

#include "memory/addressable.h"
#include "memory/pool_room.h"

/* How much of the map is brought up to date when one of its bits proves stale. */
enum { REFRESHED_BYTES = 64 << 10 };

BoundsOptions bounds_options = {
    .shows_allocation_stack = True, .shows_free_stack = True, .shows_allocation_stack_after_free = True};

SizeT bounds_valid_prefix(ThreadId tid, Addr a, SizeT size) {
    for (SizeT done = 0, run; (done += forbidden_clear_prefix(a + done, size - done)) < size; done += run) {
        Addr at = a + done;
        Access access = access_at(at, &run);
        if (access == ACCESS_ALLOWED)
            forbidden_set(at, VG_MIN(run, VG_MAX(size - done, REFRESHED_BYTES)), False);
        run = VG_MIN(run, size - done);
        if (access == ACCESS_ALLOWED || access == ACCESS_UNMAPPED)
            continue;
        if (access == ACCESS_FORBIDDEN && pool_room_give_back(tid, (Span){a, a + size}, at))
            run = 0;
        else if (access_ignores_part_of((Span){at, at + 1}))
            run = 1;
        else
            return done;
    }
    return size;
}

void bounds_undo_write(Addr a, SizeT size) {
    for (SizeT done = 0, run; (done += forbidden_clear_prefix(a + done, size - done)) < size; done += run) {
        Access access = access_at(a + done, &run);
        run = VG_MIN(run, size - done);
        if (access != ACCESS_ALLOWED && access != ACCESS_UNMAPPED)
            shadow_mark_fresh(a + done, run);
    }
}
