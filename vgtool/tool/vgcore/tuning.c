/* Speeds up two of the core's own functions, through the linker's --wrap. Neither changes what it computes. */
#include "pub_tool_basics.h"

#include "vgcore/core.h"
#include "vgcore/private.h"

/* The core maps this much for itself before any program has started. Huge pages there would only waste memory. */
enum { START_UP_BYTES = 24 << 20 };

/* The core tries every redirection on every symbol, and measures both strings each time. */
Bool __wrap_vgPlain_string_match(const HChar *pattern, const HChar *text) {
    for (; *pattern != '*' && *pattern != '?'; pattern++, text++)
        if (*pattern != *text || *pattern == '\0')
            return *pattern == *text;
    return __real_vgPlain_string_match(pattern, text);
}

/* A large program has hundreds of megabytes of translations, tables and records, and misses the TLB all the time. */
SysRes __wrap_vgPlain_am_mmap_anon_float_valgrind(SizeT size) {
    SysRes result = __real_vgPlain_am_mmap_anon_float_valgrind(size);
    static SizeT mapped_bytes;
    mapped_bytes += size;
    if (mapped_bytes > START_UP_BYTES && !sr_isError(result))
        core_prefer_huge_pages(sr_Res(result), size);
    return result;
}
