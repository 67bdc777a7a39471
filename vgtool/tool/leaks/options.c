#include "leaks/options.h"

#include "pub_tool_libcassert.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_options.h"

#include "base/buffer.h"

LeakOptions leak_options = {
    .at_exit = LEAK_CHECK_FULL,
    .shown = 1 << LEAK_DEFINITE | 1 << LEAK_POSSIBLE,
    .errors = 1 << LEAK_DEFINITE | 1 << LEAK_POSSIBLE,
    .heuristics = ALL_HEURISTICS,
    .resolution = RESOLUTION_HIGH,
    .tree_file = "xtleak.kcg.%p",
};

static void note_list(const HChar *option, Bool (*parse)(const HChar *, UInt *), UInt *set, const HChar *usage) {
    UInt parsed;
    if (parse(VG_(strchr)(option, '=') + 1, &parsed)) {
        *set = parsed;
    } else if (VG_(Clo_Mode)() == cloD) {
        VG_(fmsg_bad_option)(option, "The value must be %s\n", usage);
    } else {
        leak_options.malformed = string_copy(option);
        leak_options.malformed_usage = usage;
    }
}

static void show_kind(LeakKind kind, Bool is_shown) {
    leak_options.shown = (leak_options.shown & ~(1U << kind)) | (UInt)is_shown << kind;
}

/* output/options.c has checked the values that are single words. */
void leak_options_note(const HChar *option) {
    if (string_equals(option, "--leak-check=no"))
        leak_options.at_exit = LEAK_CHECK_NO;
    else if (string_equals(option, "--leak-check=summary"))
        leak_options.at_exit = LEAK_CHECK_SUMMARY;
    else if (string_starts_with(option, "--leak-check="))
        leak_options.at_exit = LEAK_CHECK_FULL;
    else if (string_equals(option, "--leak-resolution=low"))
        leak_options.resolution = RESOLUTION_LOW;
    else if (string_equals(option, "--leak-resolution=med"))
        leak_options.resolution = RESOLUTION_MEDIUM;
    else if (string_equals(option, "--leak-resolution=high"))
        leak_options.resolution = RESOLUTION_HIGH;
    else if (string_equals(option, "--show-reachable=yes"))
        leak_options.shown = ALL_LEAK_KINDS;
    else if (string_equals(option, "--show-reachable=no"))
        show_kind(LEAK_REACHABLE, False);
    else if (string_starts_with(option, "--show-possibly-lost="))
        show_kind(LEAK_POSSIBLE, string_equals(option, "--show-possibly-lost=yes"));
    else if (string_starts_with(option, "--show-leak-kinds="))
        note_list(option, leak_kinds_parse, &leak_options.shown, LEAK_KINDS_USAGE);
    else if (string_starts_with(option, "--errors-for-leak-kinds="))
        note_list(option, leak_kinds_parse, &leak_options.errors, LEAK_KINDS_USAGE);
    else if (string_starts_with(option, "--leak-check-heuristics="))
        note_list(option, heuristics_parse, &leak_options.heuristics, HEURISTICS_USAGE);
    else if (string_starts_with(option, "--xtree-leak="))
        leak_options.writes_tree = string_equals(option, "--xtree-leak=yes");
    else if (string_starts_with(option, "--xtree-leak-file="))
        leak_options.tree_file = string_copy(VG_(strchr)(option, '=') + 1);
}

void leak_options_finish(void) {
    if (leak_options.malformed != NULL) {
        VG_(fmsg)("Bad option: %s\nThe value must be %s\n", leak_options.malformed, leak_options.malformed_usage);
        VG_(exit)(1);
    }
    /* A bad pattern is fatal, and had better be so before the program has run. Trying it would use up a %n. */
    if (leak_options.writes_tree && VG_(strstr)(leak_options.tree_file, "%n") == NULL)
        VG_(free)(VG_(expand_file_name)("--xtree-leak-file", leak_options.tree_file));
    /* These two have no form for a summary alone. */
    if (VG_(clo_xml) || leak_options.writes_tree)
        leak_options.at_exit = LEAK_CHECK_FULL;
}
