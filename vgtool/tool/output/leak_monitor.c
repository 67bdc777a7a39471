#include "output/leak_monitor.h"

#include "pub_tool_gdbserver.h"

#include "base/checks.h"
#include "output/leak_check.h"

static Bool take_set(HChar **rest, Bool (*parse)(const HChar *, UInt *), UInt *set, const HChar *usage) {
    const HChar *word = VG_(strtok_r)(NULL, " ", rest);
    Bool is_valid = word != NULL && parse(word, set);
    if (!is_valid)
        VG_(gdb_printf)("Expected %s\n", usage);
    return is_valid;
}

static Bool take_limit(HChar **rest, UInt *limit) {
    HChar *end = NULL;
    const HChar *word = VG_(strtok_r)(NULL, " ", rest);
    Long number = word != NULL ? VG_(strtoll10)(word, &end) : 0;
    if (number <= 0 || *end != '\0') {
        VG_(gdb_printf)("Expected a number of loss records, from 1 up\n");
        return False;
    }
    *limit = VG_MIN(number, 0x7FFFFFFF);
    return True;
}

static Bool take_word(const HChar *word, HChar **rest, LeakQuery *query, Bool *is_summary) {
    static const HChar keywords[] = "full summary kinds reachable possibleleak definiteleak heuristics "
                                    "any increased changed new unlimited limited";
    enum { FULL, SUMMARY, KINDS, ALL, POSSIBLE, DEFINITE, HEURISTICS, ANY, ADDED, CHANGED, NEW, UNLIMITED, LIMITED };
    Int keyword = VG_(keyword_id)(keywords, word, kwd_report_all);
    switch (keyword) {
    case FULL:
    case SUMMARY:
        *is_summary = keyword == SUMMARY;
        return True;
    case KINDS:
        return take_set(rest, leak_kinds_parse, &query->shown, LEAK_KINDS_USAGE);
    case ALL:
        query->shown = ALL_LEAK_KINDS;
        return True;
    case POSSIBLE:
    case DEFINITE:
        query->shown = 1 << LEAK_DEFINITE | (keyword == POSSIBLE) << LEAK_POSSIBLE;
        return True;
    case HEURISTICS:
        return take_set(rest, heuristics_parse, &query->heuristics, HEURISTICS_USAGE);
    case ANY:
    case ADDED:
    case CHANGED:
    case NEW:
        query->changes = CHANGES_ANY + (keyword - ANY);
        return True;
    case UNLIMITED:
        query->most_shown = 0;
        return True;
    case LIMITED:
        return take_limit(rest, &query->most_shown);
    default:
        return False;
    }
}

/* Looking around in a debugger adds no errors. */
void monitor_leak_check(ThreadId tid, HChar **rest) {
    if (!check_is_on(CHECK_LEAKS)) {
        VG_(gdb_printf)("undefgrind does not check for leaks unless you add --check=leaks\n");
        return;
    }
    LeakQuery query = {
        .tid = tid, .shown = 1 << LEAK_DEFINITE | 1 << LEAK_POSSIBLE, .changes = CHANGES_ADDED, .is_from_gdb = True};
    Bool is_summary = False;
    for (const HChar *word; (word = VG_(strtok_r)(NULL, " ", rest)) != NULL;) {
        if (!take_word(word, rest, &query, &is_summary))
            return;
    }
    if (is_summary)
        query.shown = 0;
    leak_check(&query);
}
