#include "vgcore/xml.h"

#include "pub_tool_libcbase.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_mallocfree.h"

#include "vgcore/errors.h"
#include "vgcore/private.h"

static const HChar *own_tool_name;
static Bool running;
static XArray *held_errors; /* their text, or NULL */

/* Readers of the XML accept only tools that they know. */
static void pose_as_memcheck(ThreadId tid) {
    (void)tid;
    own_tool_name = VG_(clo_toolname);
    VG_(clo_toolname) = "memcheck";
}

static void stop_posing(ThreadId tid) {
    (void)tid;
    VG_(clo_toolname) = own_tool_name;
}

void __wrap_vgPlain_print_preamble(Bool logging_to_fd) {
    pose_as_memcheck(0);
    __real_vgPlain_print_preamble(logging_to_fd);
    stop_posing(0);
}

/* A forked child may print the preamble again. That call is within one file of the core, so the wrap does not get it.
 */
void xml_init(void) {
    VG_(atfork)(pose_as_memcheck, stop_posing, stop_posing);
}

void xml_print_error(const HChar *element) {
    if (running) {
        VG_(printf_xml)("%s", element);
        return;
    }
    if (held_errors == NULL)
        held_errors = VG_(newXA)(VG_(malloc), "undefgrind.xml", VG_(free), sizeof(HChar));
    VG_(addBytesToXA)(held_errors, element, (Word)VG_(strlen)(element));
}

void xml_note_running(void) {
    running = True;
    if (held_errors == NULL)
        return;
    VG_(addBytesToXA)(held_errors, "", 1);
    VG_(printf_xml)("%s", (const HChar *)VG_(indexXA)(held_errors, 0));
    VG_(deleteXA)(held_errors);
    held_errors = NULL;
}

Bool xml_has_error_summary(void) {
    return CORE_HAS_XML_ERROR_SUMMARY;
}

static void print_status(const HChar *state) {
    HChar time[64];
    VG_(elapsed_wallclock_time)(time, sizeof time);
    VG_(printf_xml)("<status>\n  <state>%s</state>\n  <time>%s</time>\n</status>\n\n", state, time);
}

void xml_finish(void) {
    if (!running) {
        print_status("RUNNING");
        xml_note_running();
    }
    print_status("FINISHED");
    errors_print_xml_totals();
    VG_(printf_xml)("</valgrindoutput>\n");
}
