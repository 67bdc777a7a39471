#include "lookahead/lift.h"

#include "pub_tool_machine.h"

#include "arch/parts.h"
#include "vgcore/translate.h"

static Bool never_chase(void *opaque, Addr target) {
    (void)opaque, (void)target;
    return False;
}

static UInt no_self_check(void *opaque, VexRegisterUpdates *updates, const VexGuestExtents *extents) {
    (void)opaque, (void)updates, (void)extents;
    return 0;
}

const IRSB *lift_instruction(const UChar *bytes, Addr ip) {
    VexGuestExtents extents;
    VexTranslateArgs args = {
        .guest_bytes = bytes,
        .guest_bytes_addr = ip,
        .guest_extents = &extents,
        .chase_into_ok = never_chase,
        .needs_self_check = no_self_check,
        .disp_cp_xassisted = &extents, /* must not be NULL, though no code is made */
    };
    VG_(machine_get_VexArchInfo)(&args.arch_guest, &args.archinfo_guest);
    args.arch_host = args.arch_guest;
    args.archinfo_host = args.archinfo_guest;
    parts_describe_abi(&args.abiinfo_both);

    return translate_decode_one(&args);
}
