#include "vgcore/client.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_libcassert.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_vki.h"

#include "base/cache.h"
#include "vgcore/probe.h"

enum { RECENT_MAPPINGS = 64, RECENT_SHIFT = 20 };

/* A readable mapping, by the number of a megabyte that it overlaps. */
typedef struct {
    UWord key;
    Addr start, end;
} RecentMapping;

static RecentMapping recent[RECENT_MAPPINGS];
static Addr address_limit;
static void (*after_write)(Addr a, SizeT size);

void client_init(Addr limit, void (*on_write)(Addr a, SizeT size)) {
    tl_assert(limit != 0 && on_write != NULL);
    address_limit = limit;
    after_write = on_write;
}

/* An entry says itself which addresses it holds for, so its key need not be compared. */
Addr client_readable_end(Addr a) {
    RecentMapping *mapping = CACHE_PLACE(recent, a >> RECENT_SHIFT);
    if (mapping->start <= a && a < mapping->end)
        return mapping->end;
    const NSegment *segment = VG_(am_find_nsegment)(a);
    if (segment == NULL || !(segment->kind & (SkAnonC | SkFileC | SkShmC)) || !segment->hasR)
        return 0;
    *mapping = (RecentMapping){a >> RECENT_SHIFT, segment->start, segment->end + 1};
    return mapping->end;
}

void client_forget_mappings(void) {
    CACHE_CLEAR(recent);
}

static Bool allows(Addr a, SizeT size, UInt protection) {
    return a < address_limit && size <= address_limit - a && VG_(am_is_valid_for_client)(a, size, protection);
}

Bool client_is_mapped(Addr a, SizeT size) {
    return allows(a, size, VKI_PROT_NONE);
}

Bool client_is_readable(Addr a, SizeT size) {
    Addr end = client_readable_end(a);
    return ((end != 0 && size <= end - a) || allows(a, size, VKI_PROT_READ)) && probe_read(a, size);
}

Bool client_read(void *to, Addr from, SizeT size) {
    if (!client_is_readable(from, size))
        return False;
    bytes_move(to, (const void *)from, size);
    return True;
}

Bool client_write(Addr to, const void *from, SizeT size) {
    if (!allows(to, size, VKI_PROT_WRITE) || !probe_write(to, size))
        return False;
    bytes_move((void *)to, from, size);
    after_write(to, size);
    return True;
}

Bool client_read_string(HChar *to, SizeT capacity, Addr from) {
    for (SizeT i = 0; i + 1 < capacity; i++) {
        if ((i == 0 || VG_IS_PAGE_ALIGNED(from + i)) && !client_is_readable(from + i, 1)) {
            to[i] = '\0';
            return False;
        }
        to[i] = *(const HChar *)(from + i);
        if (to[i] == '\0')
            return True;
    }
    to[capacity - 1] = '\0';
    return True;
}
