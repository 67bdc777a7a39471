#include "vgcore/client.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_vki.h"

#include "base/bytes.h"
#include "shadow/shadow.h"
#include "vgcore/probe.h"

enum { RECENT_MAPPINGS = 64, RECENT_SHIFT = 20 };

static struct { Addr start, end; } recent[RECENT_MAPPINGS];

Addr client_readable_end(Addr a) {
    UInt i = (a >> RECENT_SHIFT) % RECENT_MAPPINGS;
    if (recent[i].start <= a && a < recent[i].end)
        return recent[i].end;
    const NSegment *segment = VG_(am_find_nsegment)(a);
    if (segment == NULL || !(segment->kind & (SkAnonC | SkFileC | SkShmC)) || !segment->hasR)
        return 0;
    recent[i].start = segment->start;
    recent[i].end = segment->end + 1;
    return recent[i].end;
}

void client_forget_mappings(void) {
    bytes_fill(recent, 0, sizeof recent);
}

static Bool allows(Addr a, SizeT size, UInt protection) {
    return shadow_covers(a, size) && VG_(am_is_valid_for_client)(a, size, protection);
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
    shadow_mark_defined(to, size);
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
