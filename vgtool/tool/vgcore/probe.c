#include "vgcore/probe.h"

#include "pub_tool_libcassert.h"
#include "pub_tool_libcsetjmp.h"

#include "vgcore/private.h"

typedef struct {
    Addr access, resume;
} Probe;

/* The linker's names for the ends of the table. */
extern const Probe first_probe[] __asm__("__start_probes");
extern const Probe end_of_probes[] __asm__("__stop_probes");

typedef void (*FaultHandler)(Int signal, vki_siginfo_t *info, struct vki_ucontext *context);
typedef void (*AnyFunction)(void);

/* The handlers that the core believes to be installed. */
static FaultHandler segv_handler, bus_handler;
static FaultPreparer prepare_fault;

static VG_MINIMAL_JMP_BUF(escape);
static volatile Bool in_call;

void probe_set_fault_preparer(FaultPreparer preparer) {
    prepare_fault = preparer;
}

Bool probe_write(Addr a, SizeT size) {
    for (Addr end = a + size; a < end; a = VG_PGROUNDDN(a) + VKI_PAGE_SIZE) {
        UInt worked = 0;
        __asm__ volatile(PROBE_ASM(PROBE_REWRITE_BYTE) : "+r"(worked), "+m"(*(UChar *)a) : : "cc");
        if (!worked)
            return False;
    }
    return True;
}

static void abandon_call(void) {
    VG_MINIMAL_LONGJMP(escape);
}

Bool probe_call(Bool (*read)(void *argument), void *argument) {
    tl_assert(!in_call);
    if (VG_MINIMAL_SETJMP(escape) != 0) {
        in_call = False;
        return False;
    }
    in_call = True;
    Bool result = read(argument);
    in_call = False;
    return result;
}

/* Where to go on after a fault at `ip`, or 0 if the fault is not a probe's. */
static Addr resume_address(Addr ip) {
    for (const Probe *probe = first_probe; probe < end_of_probes; probe++)
        if (probe->access == ip)
            return probe->resume;
    return in_call ? (Addr)abandon_call : 0;
}

/* Returns rather than jumps, so that the kernel restores the signal mask and the floating-point modes. */
static void on_fault(Int signal, vki_siginfo_t *info, struct vki_ucontext *context) {
    Addr resume = resume_address(PROBE_IP(context));
    Bool is_from_kernel = resume != 0 && info->si_code > 0;
    if (is_from_kernel) {
        PROBE_IP(context) = resume;
        return;
    }
    FaultUndo undo = prepare_fault != NULL && info->si_code > 0 ? prepare_fault(context) : (FaultUndo){0};
    (signal == VKI_SIGSEGV ? segv_handler : bus_handler)(signal, info, context);
    if (undo.word != NULL)
        *undo.word = undo.value;
}

/* Puts on_fault in front of the core's handlers. The core checks that it gets its own back as the old one. */
Int __wrap_vgPlain_sigaction(Int signal, const vki_sigaction_toK_t *action, vki_sigaction_fromK_t *old) {
    if (signal != VKI_SIGSEGV && signal != VKI_SIGBUS)
        return __real_vgPlain_sigaction(signal, action, old);
    FaultHandler *handler = signal == VKI_SIGSEGV ? &segv_handler : &bus_handler;
    FaultHandler previous = *handler;
    vki_sigaction_toK_t replacement;
    if (action != NULL && action->ksa_handler != VKI_SIG_DFL && action->ksa_handler != VKI_SIG_IGN) {
        *handler = (FaultHandler)(AnyFunction)action->ksa_handler;
        replacement = *action;
        replacement.ksa_handler = (__vki_sighandler_t)(AnyFunction)on_fault;
        action = &replacement;
    }
    Int result = __real_vgPlain_sigaction(signal, action, old);
    if (result == 0 && old != NULL && (AnyFunction)old->ksa_handler == (AnyFunction)on_fault)
        old->ksa_handler = (__vki_sighandler_t)(AnyFunction)previous;
    return result;
}
