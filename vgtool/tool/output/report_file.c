#include "output/report_file.h"

#include "pub_tool_libcfile.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_options.h"

#include "output/json.h"
#include "output/options.h"
#include "output/run.h"
#include "vgcore/output.h"

static HChar *path;
static Int fd = -1;

static void close_file(void) {
    if (fd >= 0)
        VG_(close)(fd);
    fd = -1;
}

static Bool names_pid(const HChar *pattern) {
    for (; *pattern != '\0'; pattern++) {
        if (*pattern == '%' && pattern[1] != '\0' && *++pattern == 'p')
            return True;
    }
    return False;
}

Int report_file_open(void) {
    if (report_options.report_file == NULL)
        return 0;
    HChar *wanted = VG_(expand_file_name)("--report-file", report_options.report_file);
    if (string_equals(path, wanted)) {
        VG_(free)(wanted);
        return 0;
    }
    /* Only a run's first process empties a file, and not one named by its pid: an earlier test may have had that too.
     */
    Bool truncate = path == NULL && !report_options.traced_child && !names_pid(report_options.report_file);
    close_file();
    VG_(free)(path);
    path = wanted;
    fd = output_open(path, truncate);
    return fd < 0 ? -fd : 0;
}

const HChar *report_file_path(void) {
    return path;
}

Buffer *report_file_begin(const HChar *type) {
    Buffer *record = buffer_new();
    json_begin_object(record, NULL);
    json_string(record, "record", type);
    json_number(record, "pid", VG_(getpid)());
    return record;
}

void report_file_commit(Buffer *record) {
    json_end_object(record);
    buffer_add(record, "\n");
    const HChar *rest = buffer_string(record);
    for (Int left = (Int)buffer_length(record); left > 0 && fd >= 0;) {
        Int written = VG_(write)(fd, rest, left);
        if (written > 0) {
            rest += written;
            left -= written;
        } else if (written != -VKI_EINTR) {
            close_file();
            report_fault("cannot write the report file %s: %s", path, output_strerror(-written));
        }
    }
    buffer_free(record);
}
