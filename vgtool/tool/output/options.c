#include "output/options.h"

#include "pub_tool_xarray.h"

#include "pub_tool_clientstate.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_options.h"

#include "base/buffer.h"
#include "base/checks.h"
#include "leaks/options.h"

ReportOptions report_options;

typedef struct {
    const HChar *name;
    const HChar *values;  /* separated by '|'; NULL for any */
    const HChar *as_here; /* the value that asks for what happens anyway, or NULL */
    const HChar *given;   /* the last use, unless it had that value */
    OptionalCheck check;  /* the one with which it has its effect, or 0 */
} MemcheckOption;

static MemcheckOption memcheck_options[] = {
    {"--leak-check", "no|summary|yes|full", "no", .check = CHECK_LEAKS},
    {"--leak-resolution", "low|med|high", NULL, .check = CHECK_LEAKS},
    {"--show-leak-kinds", NULL, "none", .check = CHECK_LEAKS},
    {"--errors-for-leak-kinds", NULL, "none", .check = CHECK_LEAKS},
    {"--leak-check-heuristics", NULL, NULL, .check = CHECK_LEAKS},
    {"--show-reachable", "no|yes", "no", .check = CHECK_LEAKS},
    {"--show-possibly-lost", "no|yes", "no", .check = CHECK_LEAKS},
    {"--xtree-leak", "no|yes", "no", .check = CHECK_LEAKS},
    {"--xtree-leak-file", NULL, NULL, .check = CHECK_LEAKS},
    {"--undef-value-errors", "no|yes", "yes", .check = 0},
    {"--track-origins", "no|yes", "yes", .check = 0},
    {"--partial-loads-ok", "no|yes", "yes", .check = CHECK_BOUNDS},
    {"--expensive-definedness-checks", "no|auto|yes", "yes", .check = 0},
    {"--freelist-big-blocks", NULL, NULL, .check = CHECK_BOUNDS},
    {"--workaround-gcc296-bugs", "no|yes", "no", .check = 0},
    {"--ignore-ranges", NULL, NULL, .check = CHECK_BOUNDS},
    {"--ignore-range-below-sp", NULL, NULL, .check = 0},
    {"--keep-stacktraces", "alloc|free|alloc-and-free|alloc-then-free|none", "alloc-and-free", .check = CHECK_BOUNDS},
    {"--show-mismatched-frees", "no|yes", "no", .check = CHECK_BOUNDS},
    {"--show-realloc-size-zero", "no|yes", "no", .check = 0},
};
enum { N_MEMCHECK_OPTIONS = sizeof memcheck_options / sizeof *memcheck_options };

static Bool leaks_disclaimed;

static Bool is_one_of(const HChar *value, const HChar *values) {
    for (const HChar *next = values; *next != '\0'; next += *next == '|') {
        SizeT length = VG_(strcspn)(next, "|");
        if (VG_(strlen)(value) == length && VG_STREQN(length, value, next))
            return True;
        next += length;
    }
    return False;
}

static Bool accept_memcheck_option(const HChar *argument, MemcheckOption *option) {
    SizeT length = VG_(strlen)(option->name);
    Bool named = string_starts_with(argument, option->name) && argument[length] == '=';
    if (!VG_(check_clom)(check_is_on(option->check & CHECK_LEAKS) ? cloPD : cloP, argument, option->name, named))
        return False;
    const HChar *value = argument + length + 1;
    if (option->values != NULL && !is_one_of(value, option->values))
        VG_(fmsg_bad_option)(argument, "The value must be one of %s\n", option->values);
    else if (option->check == CHECK_LEAKS)
        leak_options_note(argument);
    option->given = string_equals(option->as_here, value) ? NULL : string_copy(argument);
    return True;
}

Bool report_process_option(const HChar *option) {
    if (VG_STR_CLO(option, "--report-file", report_options.report_file)) {
        if (report_options.report_file[0] == '\0')
            VG_(fmsg_bad_option)(option, "The report file needs a name\n");
        return True;
    }
    if (VG_BOOL_CLO(option, "--show-unused-suppressions", report_options.show_unused_suppressions) ||
        VG_BOOL_CLO(option, "--traced-child", report_options.traced_child))
        return True;
    for (UInt i = 0; i < N_MEMCHECK_OPTIONS; i++) {
        if (accept_memcheck_option(option, &memcheck_options[i]))
            return True;
    }
    return False;
}

void report_print_usage(void) {
    static const HChar usage[] =
        "    --report-file=<file>      also write the findings as JSON Lines; %p and %q{VAR}\n"
        "                              expand as in --log-file [none]\n"
        "    --show-unused-suppressions=no|yes  at exit, list the entries that matched nothing [no]\n"
        "\n"
        "    With --check=leaks, these work as in Memcheck:\n"
        "    --leak-check=no|summary|full     search at exit? [full]\n"
        "    --show-leak-kinds=<kinds>        all, none, or a list of definite, indirect, possible\n"
        "                                     and reachable [definite,possible]\n"
        "    --errors-for-leak-kinds=<kinds>  those that are errors, and findings [definite,possible]\n"
        "    --leak-resolution=low|med|high   one loss record for the same 2, 4 or all frames [high]\n"
        "    --leak-check-heuristics=<list>   all, none, or a list of stdstring, length64, newarray\n"
        "                                     and multipleinheritance [all]\n"
        "    --show-reachable=no|yes, --show-possibly-lost=no|yes  older ways to choose kinds\n"
        "    --xtree-leak=no|yes              write the records for callgrind_annotate, not to the log [no]\n"
        "    --xtree-leak-file=<file>         where [xtleak.kcg.%p]\n"
        "\n"
        "    With --check=bounds, these do:\n"
        "    --partial-loads-ok=no|yes        allow aligned loads that run over a block's end? [yes]\n"
        "    --show-mismatched-frees=no|yes   report free for new, and the like? [yes]\n"
        "    --ignore-ranges=0xPP-0xQQ[,...]  allow any access to these addresses [none]\n"
        "    --freelist-big-blocks=<bytes>    reuse freed blocks from this size on first [1000000]\n"
        "    --keep-stacktraces=alloc|free|alloc-and-free|alloc-then-free|none\n"
        "                                     which stacks of a block to show [alloc-and-free]\n"
        "\n"
        "    Memcheck's other options are accepted, and have no effect. Origins are always on.\n";
    VG_(printf)("%s", usage);
}

static void pass_on(const HChar *option) {
    VG_(addToXA)(VG_(args_for_valgrind), &option);
}

void options_finish(void) {
    const HChar *directory = VG_(get_startup_wd)();
    if (report_options.report_file != NULL && report_options.report_file[0] != '/' && directory != NULL) {
        Buffer *option = buffer_new();
        buffer_add(option, "--report-file=");
        SizeT prefix = buffer_length(option);
        for (; *directory != '\0'; directory++)
            VG_(xaprintf)(option, *directory == '%' ? "%%%c" : "%c", *directory);
        VG_(xaprintf)(option, "/%s", report_options.report_file);
        const HChar *text = buffer_finish(option);
        report_options.report_file = text + prefix;
        pass_on(text);
    }
    if (!report_options.traced_child)
        pass_on("--traced-child=yes");
}

void options_print_notices(void) {
    Buffer *ignored = buffer_new();
    for (UInt i = 0; i < N_MEMCHECK_OPTIONS; i++) {
        if (memcheck_options[i].given != NULL && !check_is_on(memcheck_options[i].check))
            VG_(xaprintf)(ignored, " %s", memcheck_options[i].given);
    }
    if (VG_(clo_xtree_memory) != Vg_XTMemory_None)
        buffer_add(ignored, " --xtree-memory");
    Bool any_ignored = buffer_length(ignored) > 0;
    leaks_disclaimed = any_ignored || VG_(clo_verbosity) > 0;
    Bool checks_all = check_is_on(CHECK_LEAKS) && check_is_on(CHECK_BOUNDS);
    if (leaks_disclaimed && (any_ignored || !checks_all) && !report_options.traced_child) {
        if (!check_is_on(CHECK_LEAKS))
            VG_(umsg)("undefgrind does not check for leaks unless you add --check=leaks\n");
        if (!check_is_on(CHECK_BOUNDS))
            VG_(umsg)("undefgrind does not check the bounds of heap blocks unless you add --check=bounds\n");
        if (any_ignored)
            VG_(umsg)("These options have no effect here:%s\n", buffer_string(ignored));
        VG_(umsg)("\n");
    }
    buffer_free(ignored);
}

void options_note_leak_request(void) {
    if (!leaks_disclaimed)
        VG_(umsg)("undefgrind does not check for leaks, though the program asked: add --check=leaks\n");
    leaks_disclaimed = True;
}
