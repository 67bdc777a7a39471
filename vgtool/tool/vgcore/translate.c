#include "vgcore/translate.h"

#include "pub_tool_libcassert.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_options.h"
#include "pub_tool_tooliface.h"

#include "vgcore/private.h"

Bool translate_makes_fast_code = True;

static void (*prepare)(void);
static Bool (*starts_block)(Addr ip);
static const CodeGenerator *generator;

/* Whether the latest translation found that fast code is wanted and suits the host. */
static Bool uses_fast_code;

/* The translation at hand. */
static struct {
    const VexTranslateArgs *asked; /* as the core gave them; NULL between translations */
    Bool is_fast;
    const UChar *code; /* from the tool's back end, or NULL */
    UInt code_bytes;
} current;

void translate_init(void (*before_each)(void), Bool (*must_start_block)(Addr ip), const CodeGenerator *own) {
    prepare = before_each;
    starts_block = must_start_block;
    generator = own;
    probe_set_fault_preparer(own->prepare_fault);
    /* A guard restarts its instruction, so every register must be current at each load. */
    if (VG_(clo_vex_control).iropt_register_updates_default < VexRegUpdAllregsAtMemAccess)
        VG_(clo_vex_control).iropt_register_updates_default = VexRegUpdAllregsAtMemAccess;
    if (VG_(clo_px_file_backed) < VexRegUpdAllregsAtMemAccess)
        VG_(clo_px_file_backed) = VG_(clo_vex_control).iropt_register_updates_default;
}

Bool translate_is_unredirected(void) {
    return current.asked->disp_cp_xindir == NULL;
}

void translate_optimise_less(void) {
    vex_control.iropt_level = VG_MIN(vex_control.iropt_level, 1);
}

static Bool allows_chase(void *closure, Addr ip) {
    return !starts_block(ip) && current.asked->chase_into_ok(closure, ip);
}

/* VEX calls this on each basic block that it has decoded. */
IRSB *__wrap_do_minimal_initial_iropt_BB(IRSB *block) {
    if (current.is_fast && vex_control.iropt_register_updates_default != VexRegUpdAllregsAtEachInsn)
        generator->drop_dead_writes(block);
    if (current.is_fast)
        generator->rewrite(block);
    return __real_do_minimal_initial_iropt_BB(block);
}

/* VEX's checks of its own work take a tenth of the time of a translation. */
void __wrap_sanityCheckIRSB(const IRSB *block, const HChar *caller, Bool is_flat, IRType word) {
    if (!current.is_fast)
        __real_sanityCheckIRSB(block, caller, is_flat, word);
}

/* Where the tool's back end takes the block, VEX's gets an empty one. */
static IRSB *instrument_and_compile(void *closure, IRSB *block, const VexGuestLayout *layout,
                                    const VexGuestExtents *extents, const VexArchInfo *host, IRType guest_word,
                                    IRType host_word) {
    block = current.asked->instrument1(closure, block, layout, extents, host, guest_word, host_word);
    block = generator->finish(block);
    const VgCallbackClosure *addresses = closure;
    Addr entry_ip = addresses->nraddr;
    if (!translate_is_unredirected() && !current.asked->addProfInc && current.asked->instrument2 == NULL)
        current.code = generator->compile(block, current.asked, entry_ip, &current.code_bytes);
    if (current.code == NULL)
        return generator->undo_rewrite(block);
    IRSB *empty = emptyIRSB();
    empty->next = mkIRExpr_HWord(entry_ip);
    empty->offsIP = block->offsIP;
    return empty;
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

VexTranslateResult __wrap_LibVEX_Translate(VexTranslateArgs *asked) {
    prepare();
    tl_assert(current.asked == NULL);
    current.asked = asked;
    current.is_fast = uses_fast_code = translate_makes_fast_code && generator->suits_host(&asked->archinfo_host);
    VexTranslateArgs arguments = *asked;
    arguments.chase_into_ok = allows_chase;
    if (current.is_fast)
        arguments.instrument1 = instrument_and_compile;
    Bool builds = current.is_fast && !translate_is_unredirected() && !starts_block(asked->guest_bytes_addr);
    decode_set_builder(builds ? generator->build : NULL);
    Int usual_level = vex_control.iropt_level;
    VexTranslateResult result = __real_LibVEX_Translate(&arguments);
    vex_control.iropt_level = usual_level;
    decode_set_builder(NULL);
    if (builds)
        generator->end(current.code == NULL);
    if (result.status == VexTransOutputFull)
        result = translate_shorter(&arguments);
    if (current.code != NULL) {
        VG_(memcpy)(asked->host_bytes, current.code, current.code_bytes);
        *asked->host_bytes_used = (Int)current.code_bytes;
    }
    current = (__typeof__(current)){0};
    return result;
}

/* VEX's code calls these for scalar fused multiply-add. Older versions compute it in software. */
void __wrap_h_generic_calc_MAddF32(Float *result, Float *a, Float *b, Float *addend) {
    (uses_fast_code ? generator->multiply_add_32 : __real_h_generic_calc_MAddF32)(result, a, b, addend);
}

void __wrap_h_generic_calc_MAddF64(Double *result, Double *a, Double *b, Double *addend) {
    (uses_fast_code ? generator->multiply_add_64 : __real_h_generic_calc_MAddF64)(result, a, b, addend);
}

/* VEX has no public way to change its settings after it has started. It must not be in the middle of a translation. */
IRSB *translate_decode_one(VexTranslateArgs *arguments) {
    tl_assert(current.asked == NULL);
    VexControl usual = vex_control;
    vex_control.guest_max_insns = 1;
    vex_control.guest_chase = False;
    vex_control.iropt_unroll_thresh = 0;
    VexTranslateResult result;
    VexRegisterUpdates updates;
    IRSB *block = LibVEX_FrontEnd(arguments, &result, &updates);
    vex_control = usual;
    return block;
}

Addr translate_cache_address(void) {
    return CORE_VERSION <= CORE_VERSION_AUDITED ? (Addr)VG_(tt_fast) : 0;
}
