/* Stripping leaves the names of a library's polymorphic classes, and so the addresses of their destructors. A linker
   lays an archive's members side by side, so the code between two of those belongs to the library too. */
#include "naming/embedded_library.h"

#include "pub_tool_debuginfo.h"
#include "pub_tool_libcbase.h"

#include "memory/owner.h"
#include "naming/rtti.h"
#include "vgcore/debuginfo.h"

/* Each is in another of RE2's source files. */
static const HChar *const re2_classes[] = {"N3re28CompilerE", "N3re217NumCapturesWalkerE", "N3re216RepetitionWalkerE",
                                           "N3re214SimplifyWalkerE", "N3re214ToStringWalkerE"};

/* RE2 has about 200 KiB of code. If its classes lie further apart, the linker has mixed it with other code. */
enum { RE2_MOST_BYTES = 384 << 10 };

static Span find_re2(Addr code) {
    Span bounds = {~(Addr)0, 0};
    for (UInt i = 0; i < sizeof re2_classes / sizeof re2_classes[0]; i++) {
        Addr destructor = rtti_virtual_function(rtti_find_vtable(code, re2_classes[i]), 0);
        if (destructor == 0 && i == 0)
            break;
        if (destructor != 0)
            bounds = (Span){VG_MIN(bounds.start, destructor), VG_MAX(bounds.end, destructor)};
    }
    return bounds.start <= bounds.end && bounds.end - bounds.start <= RE2_MOST_BYTES ? bounds : (Span){0, 0};
}

const HChar *embedded_library_at(Addr ip) {
    static const DebugInfo *searched;
    static UInt generation;
    static Span re2;
    const DebugInfo *object = VG_(find_DebugInfo)(VG_(current_DiEpoch)(), ip);
    if (object == NULL)
        return NULL;
    if (object != searched || generation != core_debug_info_generation())
        re2 = find_re2(ip);
    searched = object;
    generation = core_debug_info_generation();
    return span_holds(re2, ip) ? "(embedded RE2)" : NULL;
}
