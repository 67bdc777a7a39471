#include "shadow/forbidden.h"

#include "pub_tool_libcbase.h"
#include "pub_tool_vki.h"

#include "vgcore/core.h"

UWord forbidden_init(void) {
    return core_map_claimed(VG_PGROUNDDN(FORBIDDEN_MAP_BASE), SHADOW_CLIENT_LIMIT / 8 + 2 * VKI_PAGE_SIZE, -1, False);
}

static inline void set_bits(UChar *byte, UInt bits, Bool is_forbidden) {
    *byte = is_forbidden ? *byte | bits : *byte & ~bits;
}

void forbidden_set(Addr a, SizeT size, Bool is_forbidden) {
    if (a % 8 != 0) {
        SizeT head = VG_MIN(size, -a % 8);
        set_bits(forbidden_map(a), ((1U << head) - 1) << a % 8, is_forbidden);
        a += head;
        size -= head;
    }
    shadow_array_fill(forbidden_map(a), size / 8, is_forbidden ? 0xFF : 0);
    if (size % 8 != 0)
        set_bits(forbidden_map(a + size), (1U << size % 8) - 1, is_forbidden);
}
