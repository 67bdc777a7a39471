/* Speeds up two of the core's own functions, through the linker's --wrap. Neither changes what it computes. */
#include "pub_tool_basics.h"

#include "vgcore/core.h"
#include "vgcore/private.h"

/* The core's mappings for itself that are this large hold translated code or large tables. */
enum { CODE_SECTOR_MIN_BYTES = 16 << 20 };

/* The core tries every redirection on every symbol, and measures both strings each time. */
Bool __wrap_vgPlain_string_match(const HChar *pattern, const HChar *text) {
    for (; *pattern != '*' && *pattern != '?'; pattern++, text++)
        if (*pattern != *text || *pattern == '\0')
            return *pattern == *text;
    return __real_vgPlain_string_match(pattern, text);
}

/* A large program runs a hundred megabytes of translations, and misses the instruction TLB all the time. */
SysRes __wrap_vgPlain_am_mmap_anon_float_valgrind(SizeT size) {
    SysRes result = __real_vgPlain_am_mmap_anon_float_valgrind(size);
    if (size >= CODE_SECTOR_MIN_BYTES && !sr_isError(result))
        core_prefer_huge_pages(sr_Res(result), size);
    return result;
}
