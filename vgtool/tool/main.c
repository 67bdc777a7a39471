/* The tool's entry point. Registers the tool with Valgrind's core, sets the layers up, and connects the callbacks by
   which a lower layer reaches a higher one. The core calls pre_clo_init before it parses the options, and
   post_clo_init after. */
#include "pub_tool_basics.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_options.h"
#include "pub_tool_tooliface.h"

#include "undefgrind-config.h"

#include "base/checks.h"
#include "codegen/codegen.h"
#include "events/bounds_events.h"
#include "codegen/path_index.h"
#include "codegen/profile.h"
#include "events/direct_calls.h"
#include "events/events.h"
#include "events/heap.h"
#include "events/leaks.h"
#include "events/watched_objects.h"
#include "frameworks/adapter.h"
#include "frameworks/openmp.h"
#include "hooks/hook_sites.h"
#include "instrument/instrument.h"
#include "instrument/watch.h"
#include "instrument/speculation.h"
#include "memory/object.h"
#include "naming/naming.h"
#include "origin/collect.h"
#include "output/announce.h"
#include "output/options.h"
#include "output/run.h"
#include "rules/rules.h"
#include "shadow/shadow.h"
#include "vgcore/client.h"
#include "vgcore/core.h"
#include "vgcore/limits.h"
#include "vgcore/translate.h"
#include "vgcore/wraps.h"

static Bool process_option(const HChar *option) {
    bounds_note_option(option);
    if (VG_BOOL_CLO(option, "--strict", rules_are_strict))
        return True;
    if (VG_BOOL_CLO(option, "--speculate", speculation_enabled))
        return True;
    if (VG_BOOL_CLO(option, "--fast-code", translate_makes_fast_code))
        return True;
    if (VG_BINT_CLO(option, "--hot-after", profile_hot_after, 1, 1000000000))
        return True;
    return limits_process_option(option) || pools_process_option(option) || heap_process_option(option) ||
           checks_process_option(option) || report_process_option(option);
}

static void print_usage(void) {
    checks_print_usage();
    VG_(printf)
    ("    --pool-fn=FUNCTION:SIZE_ARG  FUNCTION returns fresh memory, whose size is its argument\n"
     "                              SIZE_ARG, counted from 0; may be repeated, and takes * and ?\n"
     "    --strict=no|yes           yes excuses no use of undefined data that Memcheck reports [no]\n"
     "    --speculate=no|yes        no tracks every value: same findings, slower [yes]\n"
     "    --fast-code=no|yes        no leaves all code generation to VEX: same findings, slower [yes]\n"
     "    --hot-after=<number>      runs of a block until it is compiled with its successors [3000]\n"
     "    --freelist-vol=<number>   bytes of freed blocks to keep from reuse [1048576]\n"
     "    --malloc-fill=<hexnumber> fill new blocks with this byte\n"
     "    --free-fill=<hexnumber>   fill freed blocks with this byte\n");
    report_print_usage();
}

static void print_debug_usage(void) {
    VG_(printf)("    (none)\n");
}

static Bool handle_request(ThreadId tid, UWord *arguments, UWord *result) {
    return annotations_handle_request(tid, arguments, result) || adapters_handle_request(tid, arguments, result) ||
           chunks_handle_request(tid, arguments, result) || bounds_handle_request(tid, arguments, result) ||
           report_handle_request(tid, arguments, result);
}

static Bool must_start_block(Addr ip) {
    return hook_sites_has(ip) || direct_calls_start_at(ip) || region_awaits_return_to(ip) ||
           watch_needs_block_start(ip);
}

static void post_clo_init(void) {
    report_post_clo_init();
    UWord error = shadow_init();
    if (error != 0)
        report_fatal(
            "there is no room for shadow memory (errno %lu). It takes 26 TiB of addresses, though little "
            "memory: lift the hard limits of `ulimit -v` and `ulimit -d`, and do not set vm.overcommit_memory to 2",
            error);
    bounds_init();
    blocks_init();
    naming_init();
    origins_init();
    direct_calls_init();
    instrument_set_replacer(direct_calls_replace_block);
    adapters_init();
    watched_objects_init();
    leaks_post_clo_init();
    translate_init(hooks_scan_objects, must_start_block, &codegen);
}

static void fini(Int exit_code) {
    preload_check_at_exit();
    pools_fini();
    watched_objects_fini();
    leaks_fini();
    report_fini(exit_code);
}

static void pre_clo_init(void) {
    wraps_check();
    VG_(details_name)("undefgrind");
    VG_(details_version)(PACKAGE_VERSION);
    VG_(details_description)("a checker for uninitialised reads");
    VG_(details_copyright_author)("Copyright (C) 2026, and GNU GPL'd, by the undefgrind authors.");
    VG_(details_bug_reports_to)("the maintainers of undefgrind");
    VG_(details_avg_translation_sizeB)(500);
    VG_(basic_tool_funcs)(post_clo_init, instrument, fini);
    VG_(needs_command_line_options)(process_option, print_usage, print_debug_usage);
    VG_(needs_client_requests)(handle_request);
    core_set_defaults();
    core_extend_discards(path_index_discard);
    limits_init();
    client_init(SHADOW_CLIENT_LIMIT, shadow_mark_defined);
    arch_init();
    heap_pre_clo_init();
    mappings_track();
    syscalls_track();
    threads_track(openmp_on_thread_create);
    finding_sink = &announce_sink;
    report_pre_clo_init();
}

VG_DETERMINE_INTERFACE_VERSION(pre_clo_init)
