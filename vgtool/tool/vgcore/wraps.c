/* Most wrappers run late or never, so the check cannot wait for their calls. It looks for each one's address in the
   core's machine code, in the two forms that an instruction can hold it: absolute, or relative to the next instruction.

   The tool calls some wrapped functions itself, and those calls prove nothing. So Makefile.am links this file as the
   last of the tool's, and the search covers the code from here to the end of the program. */
#include "vgcore/wraps.h"

#include "pub_tool_basics.h"
#include "pub_tool_libcprint.h"

#include "vgcore/private.h"

typedef struct {
    const HChar *symbol;
    void (*wrapper)(void);
    Bool is_missing;
} Wrap;

static Wrap wraps[] = {
#define WRAP(symbol, since, callers) {#symbol, (void (*)(void))__wrap_##symbol, CORE_VERSION >= (since)},
#include "vgcore/wraps.def"
#undef WRAP
};

enum { N_WRAPS = sizeof wraps / sizeof *wraps };

typedef UInt UnalignedUInt __attribute__((aligned(1)));

extern const UChar etext[]; /* the linker's name for the end of the code */

static void note_reference(Addr target) {
    for (UInt i = 0; i < N_WRAPS; i++)
        if ((Addr)wraps[i].wrapper == target)
            wraps[i].is_missing = False;
}

/* The program lies below 4 GiB, so its addresses fit in 32 bits. */
static void find_references(Addr start, Addr end) {
    UInt lowest = ~0U;
    UInt highest = 0;
    for (UInt i = 0; i < N_WRAPS; i++) {
        UInt wrapper = (UInt)(Addr)wraps[i].wrapper;
        lowest = wrapper < lowest ? wrapper : lowest;
        highest = wrapper > highest ? wrapper : highest;
    }
    for (Addr next = start + sizeof(UInt); next <= end; next++) {
        UInt absolute = *(const UnalignedUInt *)(next - sizeof(UInt));
        UInt relative = (UInt)next + absolute;
        if (UNLIKELY(absolute - lowest <= highest - lowest))
            note_reference(absolute);
        if (UNLIKELY(relative - lowest <= highest - lowest))
            note_reference(relative);
    }
}

void wraps_check(void) {
    find_references((Addr)wraps_check, (Addr)etext);
    Bool any_missing = False;
    for (UInt i = 0; i < N_WRAPS; i++) {
        if (wraps[i].is_missing)
            VG_(printf)("undefgrind: error: the wrap of %s is not in effect\n", wraps[i].symbol);
        any_missing |= wraps[i].is_missing;
    }
    if (!any_missing)
        return;
    VG_(printf)("This build cannot be trusted. Build undefgrind against another Valgrind: see docs/install.md.\n");
    VG_(message_flush)();
    __real_vgPlain_exit(1);
}
