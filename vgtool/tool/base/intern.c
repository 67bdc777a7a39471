#include "base/intern.h"

#include "pub_tool_deduppoolalloc.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_mallocfree.h"

enum { POOL_BYTES = 64 * 1024 };

const HChar *intern_string(const HChar *text) {
    static DedupPoolAlloc *pool;
    if (text == NULL)
        return NULL;
    if (pool == NULL)
        pool = VG_(newDedupPA)(POOL_BYTES, 1, VG_(malloc), "tensor.strings", VG_(free));
    return VG_(allocEltDedupPA)(pool, VG_(strlen)(text) + 1, text);
}

const HChar *intern_bytes(const HChar *text, SizeT length) {
    HChar *copy = VG_(calloc)("tensor.string", length + 1, 1);
    VG_(memcpy)(copy, text, length);
    const HChar *interned = intern_string(copy);
    VG_(free)(copy);
    return interned;
}
