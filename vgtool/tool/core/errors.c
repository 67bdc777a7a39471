#include "core/errors.h"

#include "undefgrind-config.h"

#include "pub_tool_vki.h"
#include "pub_tool_errormgr.h"
#include "pub_tool_gdbserver.h"
#include "pub_tool_libcassert.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_options.h"
#include "pub_tool_tooliface.h"
#include "pub_tool_xarray.h"

/* The core's private symbols. Of a struct, only the first members are declared. */
extern Bool VG_(clo_exit_on_first_error), VG_(clo_default_supp);
extern Int VG_(clo_error_exitcode), VG_(clo_gen_suppressions), VG_(fd_hard_limit);
extern UChar VG_(clo_show_error_list); /* a Bool in old versions and an Int from 0 to 2 in new ones: its low byte */
extern HChar *VG_(clo_error_markers)[2];
extern const HChar *VG_(clo_toolname);
extern XArray *VG_(clo_suppressions), *VG_(clo_fullpath_after);
extern struct { Int fd; } VG_(log_output_sink), VG_(xml_output_sink);
extern struct { const HChar *name, *version; } VG_(details);
extern Bool VG_(get_fnname_no_cxx_demangle)(DiEpoch epoch, Addr ip, const HChar **name, const InlIPCursor *cursor);
extern Bool VG_(is_action_requested)(const HChar *action, Bool *ask_again);
extern Int VG_(fcntl)(Int fd, Int command, Addr argument);
extern void VG_(elapsed_wallclock_time)(HChar *text, SizeT capacity);
extern const HChar *VG_(strerror)(UWord error);
__attribute__((noreturn)) extern void VG_(client_exit)(Int status);

/* Each name here is also in report/sources.am. */
#define REAL(name) __asm__("__real_vgPlain_" #name)
#define WRAP(name) __asm__("__wrap_vgPlain_" #name)
void core_load_suppressions(void) REAL(load_suppressions);
void core_add_suppression_file(const HChar *path) REAL(add_suppression_file);
UInt core_errors_found(void) REAL(get_n_errs_found);
UInt core_errors_shown(void) REAL(get_n_errs_shown);
void core_print_preamble(Bool logging_to_fd) REAL(print_preamble);
Int core_write(Int fd, const void *bytes, Int count) REAL(write);
Int wrap_write(Int fd, const void *bytes, Int count) WRAP(write);
void wrap_load_suppressions(void) WRAP(load_suppressions);
void wrap_add_suppression_file(const HChar *path) WRAP(add_suppression_file);
UInt wrap_errors_found(void) WRAP(get_n_errs_found);
UInt wrap_errors_shown(void) WRAP(get_n_errs_shown);
void wrap_print_preamble(Bool logging_to_fd) WRAP(print_preamble);
void wrap_show_all_errors(Int verbosity, Bool xml) WRAP(show_all_errors);
void wrap_show_error_counts(void) WRAP(show_error_counts_as_XML);
void wrap_show_last_error(void) WRAP(show_last_error);

enum { NAME_TOO_LONG = 36, LINK_LOOP = 40, OVER_QUOTA = 122 }; /* errno values that the core has no words for */

static const ErrorManager *manager;
static const HChar *own_tool_name;
static Word default_file_index = -1;
static Bool suppressions_loaded, probe_arrived;

/* ---- The core's questions ---- */

void wrap_load_suppressions(void) {
    Bool core_has_entries = False;
    for (Word i = 0; i < VG_(sizeXA)(VG_(clo_suppressions)); i++) {
        const HChar *path = *(HChar **)VG_(indexXA)(VG_(clo_suppressions), i);
        core_has_entries |= manager->read_suppressions(path, i == default_file_index);
    }
    suppressions_loaded = True;
    if (core_has_entries) {
        /* Under a name that no entry has, the core reads its own entries and skips the rest. */
        const HChar *name = VG_(details).name;
        VG_(details).name = "(no tool)";
        core_load_suppressions();
        VG_(details).name = name;
    }
}

void wrap_add_suppression_file(const HChar *path) {
    if (suppressions_loaded)
        manager->read_suppressions(path, False);
    else
        core_add_suppression_file(path);
}

static ErrorCounts all_counts(void) {
    ErrorCounts counts = manager->counts();
    return (ErrorCounts){counts.errors + core_errors_found(), counts.contexts + core_errors_shown()};
}

UInt wrap_errors_found(void) {
    ULong errors = all_counts().errors;
    return errors < 0x7FFFFFFF ? (UInt)errors : 0x7FFFFFFF;
}

UInt wrap_errors_shown(void) {
    return (UInt)all_counts().contexts;
}

/* gdb's "v.info all_errors" asks with a verbosity of 2, whatever the options are. */
void wrap_show_all_errors(Int verbosity, Bool xml) {
    ErrorList list = (ErrorList)VG_(clo_show_error_list);
    if (list == ERROR_LIST_NONE && verbosity > VG_(clo_verbosity))
        list = ERROR_LIST_SHOWN;
    if (xml || verbosity > 0 || list != ERROR_LIST_NONE)
        manager->print_summary(all_counts(), list, xml);
}

void wrap_show_error_counts(void) {
    manager->print_xml_counts();
}

void wrap_show_last_error(void) {
    manager->print_last();
}

/* Readers of the XML accept only tools that they know. A forked child may print the preamble again. */
static void pose_as_memcheck(ThreadId tid) {
    (void)tid;
    own_tool_name = VG_(clo_toolname);
    VG_(clo_toolname) = "memcheck";
}

static void stop_posing(ThreadId tid) {
    (void)tid;
    VG_(clo_toolname) = own_tool_name;
}

void wrap_print_preamble(Bool logging_to_fd) {
    pose_as_memcheck(0);
    core_print_preamble(logging_to_fd);
    stop_posing(0);
}

/* ---- The only error that the core hears of is the probe in errors_disabled ---- */

static UInt on_probe(const Error *error) {
    (void)error;
    probe_arrived = True;
    return 0;
}

/* Later versions call this for the core's own entries too. */
static Bool no_extra_lines(Int fd, HChar **line, SizeT *capacity, Int *number, Supp *suppression) {
    (void)fd, (void)line, (void)capacity, (void)number, (void)suppression;
    return True;
}

void errors_take_over(const ErrorManager *new_manager) {
    manager = new_manager;
    VG_(needs_tool_errors)(NULL, NULL, NULL, True, on_probe, NULL, no_extra_lines, NULL, NULL, NULL, NULL, NULL);
    VG_(needs_xml_output)();
#ifdef HAVE_CORE_ERRORS_FLAG /* the versions in which the core has errors of its own */
    VG_(needs_core_errors)(True);
#endif
}

void errors_init(void) {
    if (VG_(clo_default_supp))
        default_file_index = VG_(sizeXA)(VG_(clo_suppressions)) - 1;
    VG_(atfork)(pose_as_memcheck, stop_posing, stop_posing);
}

Bool errors_disabled(ThreadId tid) {
    static ExeContext *nowhere;
    if (nowhere == NULL)
        nowhere = VG_(make_depth_1_ExeContext_from_Addr)(0);
    probe_arrived = False;
    VG_(unique_error)(tid, 0, 0, NULL, NULL, nowhere, False, False, False);
    return !probe_arrived;
}

/* ---- The core's options ---- */

const HChar *errors_marker(Bool end) {
    return VG_(clo_error_markers)[end ? 1 : 0];
}

Bool errors_suppression_wanted(void) {
    enum { NEVER, ASK, ALWAYS };
    if (VG_(clo_gen_suppressions) != ASK)
        return VG_(clo_gen_suppressions) == ALWAYS;
    Bool ask_again = True;
    Bool wanted = VG_(is_action_requested)("Print suppression", &ask_again);
    if (!ask_again)
        VG_(clo_gen_suppressions) = NEVER;
    return wanted;
}

Bool errors_exit_on_first(void) {
    return VG_(clo_exit_on_first_error);
}

void errors_stop_for_gdb(ThreadId tid) {
    extern Int VG_(clo_vgdb); /* 0 for --vgdb=no */
    if (VG_(clo_vgdb) == 0 || VG_(clo_vgdb_error) > (Int)wrap_errors_shown())
        return;
    VG_(umsg)("(action on error) vgdb me ... \n");
    VG_(gdbserver)(tid);
    VG_(umsg)("Continuing ...\n");
}

void errors_force_exit_code(void) {
    if (VG_(clo_error_exitcode) <= 0)
        VG_(clo_error_exitcode) = 1;
}

void errors_exit(void) {
    errors_force_exit_code();
    VG_(message_flush)();
    VG_(client_exit)(VG_(clo_error_exitcode));
}

const HChar *errors_symbol(DiEpoch epoch, Addr ip) {
    const HChar *name = NULL;
    return VG_(get_fnname_no_cxx_demangle)(epoch, ip, &name, NULL) ? name : NULL;
}

const HChar *errors_shown_directory(const HChar *directory) {
    Word n_prefixes = VG_(sizeXA)(VG_(clo_fullpath_after));
    if (directory == NULL || n_prefixes == 0)
        return "";
    for (Word i = 0; i < n_prefixes; i++) {
        const HChar *prefix = *(HChar **)VG_(indexXA)(VG_(clo_fullpath_after), i);
        const HChar *found = VG_(strstr)(directory, prefix);
        if (found != NULL)
            return found + VG_(strlen)(prefix);
    }
    return directory;
}

/* ---- Output ---- */

/* The core ignores a failure to write its own output. */
Int wrap_write(Int fd, const void *bytes, Int count) {
    static Bool lost;
    Int result = core_write(fd, bytes, count);
    Bool no_room = result == -VKI_ENOSPC || result == -VKI_EFBIG || result == -VKI_EIO || result == -OVER_QUOTA;
    if (no_room && !lost && manager != NULL && (fd == VG_(log_output_sink).fd || fd == VG_(xml_output_sink).fd)) {
        lost = True;
        manager->output_lost(fd == VG_(xml_output_sink).fd ? "XML file" : "log", -result);
    }
    return result;
}

void errors_elapsed_time(HChar *text, SizeT capacity) {
    VG_(elapsed_wallclock_time)(text, capacity);
}

Int errors_open_output(const HChar *path, Bool truncate) {
    SysRes opened = VG_(open)(path, VKI_O_CREAT | VKI_O_WRONLY | VKI_O_APPEND | (truncate ? VKI_O_TRUNC : 0), 0666);
    if (sr_isError(opened))
        return -(Int)sr_Err(opened);
    Int fd = VG_(fcntl)((Int)sr_Res(opened), VKI_F_DUPFD, VG_(fd_hard_limit));
    VG_(close)((Int)sr_Res(opened));
    if (fd < 0)
        return -VKI_EMFILE;
    VG_(fcntl)(fd, VKI_F_SETFD, VKI_FD_CLOEXEC);
    return fd;
}

const HChar *errors_strerror(Int error) {
    switch (error) {
    case NAME_TOO_LONG:
        return "File name too long";
    case LINK_LOOP:
        return "Too many levels of symbolic links";
    case OVER_QUOTA:
        return "Disk quota exceeded";
    default:
        return VG_(strerror)(error);
    }
}

const HChar *errors_tool_version(void) {
    return VG_(details).version;
}
