/* Keeps the core's DWARF readers from ending the run. The linker's --wrap sends the core's calls here.

   They exit, assert or crash on damaged sections, and Valgrind 3.19's do so on clang's DWARF 5. The describer supplies
   the lines and inlined calls of findings, so the core needs only what it prints itself: the lines in the stack of a
   crash.
 */
#include "pub_tool_basics.h"
#include "pub_tool_debuginfo.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_libcsetjmp.h"
#include "pub_tool_options.h"
#include "pub_tool_vki.h"

#include "base/buffer.h"
#include "vgcore/debuginfo.h"
#include "vgcore/private.h"

enum { LARGEST_PLAUSIBLE_BYTES = 1 << 30 };

static VG_MINIMAL_JMP_BUF(escape);
static Bool reading;
static Int log_fd;

static const Int faults[] = {VKI_SIGSEGV, VKI_SIGBUS, VKI_SIGFPE};
enum { N_FAULTS = sizeof faults / sizeof *faults };
static vki_sigaction_toK_t usual_actions[N_FAULTS];

static void abandon_reading(void) {
    if (reading)
        VG_MINIMAL_LONGJMP(escape);
}

static void on_fault(Int signal __attribute__((unused))) {
    abandon_reading();
}

/* The readers' complaints would announce an end that does not come. The core's own catching of faults is no help, since
   it reads the program before it has any handlers. */
static void begin_reading(void) {
    /* The kernel wants a restorer, although the handler never returns. */
    const vki_sigaction_toK_t action = {
        .ksa_handler = on_fault, .sa_flags = VKI_SA_NODEFER | VKI_SA_RESTORER, .sa_restorer = abandon_reading};
    reading = True;
    log_fd = VG_(log_output_sink).fd;
    VG_(log_output_sink).fd = -1;
    for (UInt i = 0; i < N_FAULTS; i++)
        __real_vgPlain_sigaction(faults[i], &action, &usual_actions[i]);
}

static void end_reading(void) {
    for (UInt i = 0; i < N_FAULTS; i++)
        __real_vgPlain_sigaction(faults[i], &usual_actions[i], NULL);
    VG_(log_output_sink).fd = log_fd;
    reading = False;
}

static Bool needs_all_lines;

void core_read_all_lines(void) {
    needs_all_lines = True;
}

/* Distributions install the C library's debug information with Valgrind, and reading it is half of the start-up. */
static Bool wants_lines_of(const DebugInfo *object) {
    const HChar *soname = VG_(DebugInfo_get_soname)(object);
    return needs_all_lines || VG_(clo_verbosity) > 1 ||
           !(string_equals(soname, "libc.so.6") || string_equals(soname, "libm.so.6") || VG_(is_soname_ld_so)(soname));
}

void __wrap_vgModuleLocal_read_debuginfo_dwarf3(DebugInfo *object, CoreSection info, CoreSection types,
                                                CoreSection abbreviations, CoreSection lines, CoreSection strings,
                                                CoreSection alt_strings, CoreSection line_strings) {
    if (!wants_lines_of(object))
        return;
    begin_reading();
    if (VG_MINIMAL_SETJMP(escape) == 0)
        __real_vgModuleLocal_read_debuginfo_dwarf3(object, info, types, abbreviations, lines, strings, alt_strings,
                                                   line_strings);
    end_reading();
}

void __wrap_vgModuleLocal_read_callframe_info_dwarf3(DebugInfo *object, CoreSection frames, Addr address,
                                                     Bool is_eh_frame) {
    begin_reading();
    if (VG_MINIMAL_SETJMP(escape) == 0)
        __real_vgModuleLocal_read_callframe_info_dwarf3(object, frames, address, is_eh_frame);
    end_reading();
}

/* Reads variables and inlined calls, which takes seconds for a large program, also in a run that finds nothing. */
void __wrap_vgModuleLocal_new_dwarf3_reader(void) {}

/* A damaged length would have the core run out of memory. */
void *__wrap_vgModuleLocal_dinfo_zalloc(const HChar *purpose, SizeT size) {
    if (size > LARGEST_PLAUSIBLE_BYTES)
        abandon_reading();
    return __real_vgModuleLocal_dinfo_zalloc(purpose, size);
}

void __wrap_vgPlain_exit(Int status) {
    abandon_reading();
    __real_vgPlain_exit(status);
}

void __wrap_vgPlain_core_panic(const HChar *message) {
    abandon_reading();
    __real_vgPlain_core_panic(message);
}

void __wrap_vgPlain_assert_fail(Bool is_core, const HChar *expression, const HChar *file, Int line,
                                const HChar *function, const HChar *format, ...) {
    abandon_reading();
    HChar message[512];
    va_list arguments;
    va_start(arguments, format);
    VG_(vsnprintf)(message, sizeof message, format, arguments);
    va_end(arguments);
    __real_vgPlain_assert_fail(is_core, expression, file, line, function, message[0] != '\0' ? "%s" : "", message);
}
