#include "core/translate.h"

#include "pub_tool_options.h"

#include "libvex.h"

extern VexControl vex_control;

VexTranslateResult __real_LibVEX_Translate(VexTranslateArgs *arguments);
VexTranslateResult __wrap_LibVEX_Translate(VexTranslateArgs *arguments);

static void (*prepare_translation)(void);
static Bool (*must_start_block)(Addr ip);
static Bool (*core_allows_chase)(void *closure, Addr ip);
static Bool is_unredirected;

void translate_init(void (*prepare)(void), Bool (*starts_block)(Addr ip)) {
    prepare_translation = prepare;
    must_start_block = starts_block;
    /* A guard restarts its instruction, so every register must be current at each load. */
    if (VG_(clo_vex_control).iropt_register_updates_default < VexRegUpdAllregsAtMemAccess)
        VG_(clo_vex_control).iropt_register_updates_default = VexRegUpdAllregsAtMemAccess;
    if (VG_(clo_px_file_backed) < VexRegUpdAllregsAtMemAccess)
        VG_(clo_px_file_backed) = VG_(clo_vex_control).iropt_register_updates_default;
}

Bool translate_is_unredirected(void) {
    return is_unredirected;
}

static Bool allows_chase(void *closure, Addr ip) {
    return !must_start_block(ip) && core_allows_chase(closure, ip);
}

/* The core gives up on a block whose code does not fit its buffer, so try again with fewer instructions. */
static VexTranslateResult translate_shorter(VexTranslateArgs *arguments) {
    VexControl usual = vex_control;
    VexTranslateResult result;
    vex_control.iropt_unroll_thresh = 0;
    vex_control.guest_chase = False;
    do {
        vex_control.guest_max_insns /= 2;
        result = __real_LibVEX_Translate(arguments);
    } while (result.status == VexTransOutputFull && vex_control.guest_max_insns > 1);
    vex_control = usual;
    return result;
}

VexTranslateResult __wrap_LibVEX_Translate(VexTranslateArgs *arguments) {
    prepare_translation();
    is_unredirected = arguments->disp_cp_xindir == NULL;
    core_allows_chase = arguments->chase_into_ok;
    arguments->chase_into_ok = allows_chase;
    VexTranslateResult result = __real_LibVEX_Translate(arguments);
    return result.status == VexTransOutputFull ? translate_shorter(arguments) : result;
}
