#include "base/intern.h"

#include "pub_tool_deduppoolalloc.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_mallocfree.h"

enum { POOL_BYTES = 64 * 1024 };
_Static_assert((int)INTERN_MAX_BYTES < POOL_BYTES, "the core's pool takes no longer element");

const HChar *intern_bytes(const HChar *text, SizeT length) {
    static DedupPoolAlloc *pool;
    static HChar copy[INTERN_MAX_BYTES + 1];
    if (pool == NULL)
        pool = VG_(newDedupPA)(POOL_BYTES, 1, VG_(malloc), "undefgrind.strings", VG_(free));
    length = VG_MIN(length, INTERN_MAX_BYTES);
    VG_(memcpy)(copy, text, length);
    copy[length] = '\0';
    return VG_(allocEltDedupPA)(pool, length + 1, copy);
}

const HChar *intern_string(const HChar *text) {
    return text != NULL ? intern_bytes(text, VG_(strlen)(text)) : NULL;
}
