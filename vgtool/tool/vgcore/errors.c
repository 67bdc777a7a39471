#include "vgcore/errors.h"

#include "pub_tool_libcassert.h"
#include "pub_tool_vki.h"
#include "pub_tool_errormgr.h"
#include "pub_tool_gdbserver.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_options.h"
#include "pub_tool_tooliface.h"
#include "pub_tool_xarray.h"

#include "vgcore/private.h"
#include "vgcore/xml.h"

static const ErrorManager *manager;
static Word default_file_index = -1;
static Bool suppressions_loaded, probe_arrived;

/* ---- The core's questions ---- */

static void read_own_defaults(void) {
    HChar path[VKI_PATH_MAX];
    VG_(snprintf)(path, sizeof path, "%s/undefgrind.supp", VG_(libdir));
    manager->read_suppressions(path, True);
}

/* This is the first that the tool hears from the core after the XML has said RUNNING. */
void __wrap_vgPlain_load_suppressions(void) {
    xml_note_running();
    Bool core_has_entries = False;
    if (VG_(clo_default_supp))
        read_own_defaults();
    for (Word i = 0; i < VG_(sizeXA)(VG_(clo_suppressions)); i++) {
        const HChar *path = *(HChar **)VG_(indexXA)(VG_(clo_suppressions), i);
        core_has_entries |= manager->read_suppressions(path, i == default_file_index);
    }
    suppressions_loaded = True;
    if (core_has_entries) {
        /* Under a name that no entry has, the core reads its own entries and skips the rest. */
        const HChar *name = VG_(details).name;
        VG_(details).name = "(no tool)";
        __real_vgPlain_load_suppressions();
        VG_(details).name = name;
    }
}

void __wrap_vgPlain_add_suppression_file(const HChar *path) {
    if (suppressions_loaded)
        manager->read_suppressions(path, False);
    else
        __real_vgPlain_add_suppression_file(path);
}

static ErrorCounts all_counts(void) {
    ErrorCounts counts = manager->counts();
    return (ErrorCounts){counts.errors + __real_vgPlain_get_n_errs_found(),
                         counts.contexts + __real_vgPlain_get_n_errs_shown()};
}

UInt __wrap_vgPlain_get_n_errs_found(void) {
    ULong errors = all_counts().errors;
    return errors < 0x7FFFFFFF ? (UInt)errors : 0x7FFFFFFF;
}

UInt __wrap_vgPlain_get_n_errs_shown(void) {
    return (UInt)all_counts().contexts;
}

static void show_all_errors(Int verbosity, Bool xml, ErrorList list) {
    if (xml || verbosity > 0 || list != ERROR_LIST_NONE)
        manager->print_summary(all_counts(), list, xml);
}

#if CORE_PASSES_ERROR_LIST
void __wrap_vgPlain_show_all_errors(Int verbosity, Bool xml, Int list) {
    show_all_errors(verbosity, xml, (ErrorList)list);
}
#else
/* gdb's "v.info all_errors" asks with a verbosity of 2, whatever the options are. */
void __wrap_vgPlain_show_all_errors(Int verbosity, Bool xml) {
    Bool wants_list = VG_(clo_show_error_list) || verbosity > VG_(clo_verbosity);
    show_all_errors(verbosity, xml, wants_list ? ERROR_LIST_SHOWN : ERROR_LIST_NONE);
}
#endif

void errors_print_xml_totals(void) {
    manager->print_xml_counts();
    manager->print_summary(all_counts(), ERROR_LIST_NONE, True);
}

void __wrap_vgPlain_show_error_counts_as_XML(void) {
    manager->print_xml_counts();
}

void __wrap_vgPlain_show_last_error(void) {
    manager->print_last();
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
    tl_assert(manager != NULL);
    if (VG_(clo_default_supp))
        default_file_index = VG_(sizeXA)(VG_(clo_suppressions)) - 1;
    xml_init();
}

Bool errors_disabled(ThreadId tid) {
    static ExeContext *nowhere;
    if (nowhere == NULL)
        nowhere = VG_(make_depth_1_ExeContext_from_Addr)(0);
    probe_arrived = False;
    VG_(unique_error)(tid, 0, 0, NULL, NULL, nowhere, False, False, False);
    return !probe_arrived;
}

/* ---- What follows an error ---- */

void errors_stop_for_gdb(ThreadId tid) {
    if (VG_(clo_vgdb) == 0 || VG_(clo_vgdb_error) > (Int)__wrap_vgPlain_get_n_errs_shown())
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
