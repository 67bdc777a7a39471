/* Keeps the core's DWARF readers from ending the run. The linker's --wrap sends the core's calls here.

   They exit or assert on damaged sections, and Valgrind 3.19's do so on clang's DWARF 5. The describer supplies the
   lines and inlined calls of findings, so the core needs only what it prints itself: the lines in the stack of a crash.
 */
#include "pub_tool_basics.h"
#include "pub_tool_debuginfo.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_libcsetjmp.h"

/* From the core's private headers. */
typedef struct {
    void *image;
    ULong offset, size;
} Section;
extern struct { Int fd; } VG_(log_output_sink);

void __real_vgModuleLocal_read_debuginfo_dwarf3(DebugInfo *object, Section info, Section types, Section abbreviations,
                                                Section lines, Section strings, Section alt_strings,
                                                Section line_strings);
void __real_vgModuleLocal_read_callframe_info_dwarf3(DebugInfo *object, Section frames, Addr address, Bool is_eh_frame);
void *__real_vgModuleLocal_dinfo_zalloc(const HChar *purpose, SizeT size);
__attribute__((noreturn)) void __real_vgPlain_exit(Int status);
__attribute__((noreturn)) void __real_vgPlain_core_panic(const HChar *message);
__attribute__((noreturn)) void __real_vgPlain_assert_fail(Bool is_core, const HChar *expression, const HChar *file,
                                                          Int line, const HChar *function, const HChar *format, ...);

enum { LARGEST_PLAUSIBLE_BYTES = 1 << 30 };

static VG_MINIMAL_JMP_BUF(escape);
static Bool reading;
static Int log_fd;

/* The readers' complaints would announce an end that does not come. */
static void begin_reading(void) {
    reading = True;
    log_fd = VG_(log_output_sink).fd;
    VG_(log_output_sink).fd = -1;
}

static void end_reading(void) {
    reading = False;
    VG_(log_output_sink).fd = log_fd;
}

static void abandon_reading(void) {
    if (reading)
        VG_MINIMAL_LONGJMP(escape);
}

void __wrap_vgModuleLocal_read_debuginfo_dwarf3(DebugInfo *object, Section info, Section types, Section abbreviations,
                                                Section lines, Section strings, Section alt_strings,
                                                Section line_strings) {
    begin_reading();
    if (VG_MINIMAL_SETJMP(escape) == 0)
        __real_vgModuleLocal_read_debuginfo_dwarf3(object, info, types, abbreviations, lines, strings, alt_strings,
                                                   line_strings);
    end_reading();
}

void __wrap_vgModuleLocal_read_callframe_info_dwarf3(DebugInfo *object, Section frames, Addr address,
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
