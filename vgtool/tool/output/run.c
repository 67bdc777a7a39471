#include "output/run.h"

#include "pub_tool_libcfile.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_options.h"
#include "pub_tool_vki.h"

#include "finding/counts.h"
#include "output/announce.h"
#include "output/json.h"
#include "output/options.h"
#include "output/report_file.h"
#include "output/summary.h"
#include "output/writers.h"
#include "vgcore/client.h"
#include "vgcore/output.h"
#include "vgcore/xml.h"

enum { FAULT_BYTES = 2 * VKI_PATH_MAX };

static Bool started, records_open;

static void open_records(void) {
    Int error = report_file_open();
    records_open = True;
    finding_counts.names_lost = False;
    summary_open_records();
    /* A child that is in the middle of the client's work goes on without. */
    if (error != 0)
        report_fault("cannot create the report file %s: %s", report_file_path(), output_strerror(error));
}

static void close_records(Bool exec) {
    if (records_open) {
        announce_lost_names();
        summary_close_records(exec);
    }
    records_open = False;
}

/* A fault may come before report_post_clo_init. */
static void start(void) {
    if (started)
        return;
    started = True;
    options_finish();
    open_records();
    if (finding_counts.faults > 0 && !report_options.traced_child)
        run_abandon();
}

static void on_fork_child(ThreadId tid) {
    (void)tid;
    counts_reset();
    open_records();
}

static void record_fault(const HChar *message, Bool fatal) {
    start();
    finding_counts.faults++;
    errors_force_exit_code();
    Buffer *record = report_file_begin("fault");
    json_string(record, "message", message);
    json_bool(record, "fatal", fatal);
    report_file_commit(record);
}

static void announce_fault(Bool fatal, const HChar *format, va_list arguments) {
    HChar message[FAULT_BYTES];
    VG_(vsnprintf)(message, sizeof message, format, arguments);
    Buffer *text = buffer_new();
    buffer_add_escaped(text, message, ESCAPE_LINE);
    VG_(umsg)("undefgrind: error: %s\n", buffer_string(text));
    if (VG_(clo_xml)) {
        buffer_clear(text);
        xml_write_fault(text, message, announce_next_unique());
        xml_print_error(buffer_string(text));
    }
    buffer_free(text);
    record_fault(message, fatal);
}

void report_fault(const HChar *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    announce_fault(False, format, arguments);
    va_end(arguments);
}

void report_fatal(const HChar *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    announce_fault(True, format, arguments);
    va_end(arguments);
    run_abandon();
}

/* This is called from inside the core's printing, so it goes around that. */
static void on_output_lost(const HChar *stream, Int error) {
    HChar message[FAULT_BYTES];
    const HChar prefix[] = "undefgrind: error: ";
    UInt length = VG_(sprintf)(message, "%scannot write the %s: %s\n", prefix, stream, output_strerror(error));
    VG_(write)(2, message, (Int)length);
    message[length - 1] = '\0';
    record_fault(message + sizeof prefix - 1, False);
}

void run_abandon(void) {
    close_records(False);
    if (VG_(clo_xml))
        xml_finish();
    errors_exit();
}

static Bool read_suppressions(const HChar *path, Bool is_default) {
    suppression_cache_clear();
    return suppressions_read(path, is_default);
}

void report_pre_clo_init(void) {
    static const ErrorManager manager = {
        .read_suppressions = read_suppressions,
        .counts = summary_counts,
        .print_summary = summary_print,
        .print_xml_counts = summary_print_xml_counts,
        .print_last = summary_print_last,
    };
    errors_take_over(&manager);
    output_watch(on_output_lost);
    counts_reset();
}

void report_post_clo_init(void) {
    errors_init();
    VG_(atfork)(NULL, NULL, on_fork_child);
    options_print_notices();
    start();
}

/* A search along PATH tries many files that are not there. */
void report_before_exec(ThreadId tid, Addr path) {
    (void)tid;
    HChar name[VKI_PATH_MAX];
    struct vg_stat status;
    Bool is_absolute = client_read_string(name, sizeof name, path) && name[0] == '/';
    if (!is_absolute || !sr_isError(VG_(stat)(name, &status)))
        close_records(True);
}

void report_after_failed_exec(void) {
    if (!records_open)
        open_records();
}

/* Under Valgrind these runtimes give up before main, which would look like a short and clean run. */
static void refuse_sanitizers(void) {
    for (const DebugInfo *object = VG_(next_DebugInfo)(NULL); object != NULL; object = VG_(next_DebugInfo)(object)) {
        const HChar *name = VG_(DebugInfo_get_soname)(object);
        if (string_starts_with(name, "libasan.so") || string_starts_with(name, "libtsan.so")) {
            report_fault("the program uses %s, which cannot run under Valgrind. Rebuild it without -fsanitize", name);
            return;
        }
    }
}

void report_fini(Int exit_code) {
    (void)exit_code;
    refuse_sanitizers();
    if (VG_(clo_verbosity) > 0 && !VG_(clo_xml) && VG_(sizeXA)(finding_counts.findings) > 0) {
        summary_print_findings(VG_(umsg));
        VG_(umsg)("\n");
    }
    if (report_options.show_unused_suppressions)
        summary_print_unused_suppressions();
    close_records(False);
}
