#include "output/leak_monitor.h"

#include "pub_tool_debuginfo.h"
#include "pub_tool_gdbserver.h"
#include "pub_tool_mallocfree.h"

#include "base/checks.h"
#include "leaks/search.h"
#include "output/leak_check.h"
#include "output/writers.h"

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
        VG_(gdb_printf)("Expected a number from 1 up\n");
        return False;
    }
    *limit = VG_MIN(number, 0x7FFFFFFF);
    return True;
}

static Bool take_word(const HChar *word, HChar **rest, LeakQuery *query, Bool *is_summary) {
    static const HChar keywords[] = "full summary xtleak kinds reachable possibleleak definiteleak heuristics "
                                    "any increased changed new unlimited limited";
    enum {
        FULL,
        SUMMARY,
        TREE,
        KINDS,
        ALL,
        POSSIBLE,
        DEFINITE,
        HEURISTICS,
        ANY,
        ADDED,
        CHANGED,
        NEW,
        UNLIMITED,
        LIMITED
    };
    Int keyword = VG_(keyword_id)(keywords, word, kwd_report_all);
    switch (keyword) {
    case FULL:
    case SUMMARY:
    case TREE:
        *is_summary = keyword != FULL;
        query->tree_file = keyword == TREE ? "xtleak.kcg.%p.%n" : NULL;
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

static Bool require_check(void) {
    if (!check_is_on(CHECK_LEAKS))
        VG_(gdb_printf)("undefgrind does not check for leaks unless you add --check=leaks\n");
    return check_is_on(CHECK_LEAKS);
}

/* Looking around in a debugger adds no errors. */
void monitor_leak_check(ThreadId tid, HChar **rest) {
    if (!require_check())
        return;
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

/* ---- block_list ---- */

typedef struct {
    Long first, last;        /* the numbers of loss records */
    HeuristicSet heuristics; /* unless it is empty, only the blocks that one of these made reachable */
    UInt most_shown;         /* 0 for no limit */
} BlockQuery;

static Bool take_block_query(HChar **rest, Word n_records, BlockQuery *query) {
    HChar *end = NULL;
    const HChar *word = VG_(strtok_r)(NULL, " ", rest);
    query->first = query->last = word != NULL ? VG_(strtoll10)(word, &end) : 0;
    if (string_starts_with(end, ".."))
        query->last = VG_(strtoll10)(end + 2, &end);
    if (query->first < 1 || query->last < query->first || query->last > n_records || *end != '\0') {
        VG_(gdb_printf)("Expected a loss record's number or FIRST..LAST. The last search had %ld\n", n_records);
        return False;
    }
    enum { HEURISTICS, LIMITED, UNLIMITED };
    Bool is_valid = True;
    while (is_valid && (word = VG_(strtok_r)(NULL, " ", rest)) != NULL) {
        Int keyword = VG_(keyword_id)("heuristics limited unlimited", word, kwd_report_all);
        is_valid = keyword == HEURISTICS ? take_set(rest, heuristics_parse, &query->heuristics, HEURISTICS_USAGE)
                   : keyword == LIMITED  ? take_limit(rest, &query->most_shown)
                                         : keyword == UNLIMITED;
    }
    return is_valid;
}

static void print_place(const Trace *born) {
    HChar *place = born != NULL ? text_place(born) : NULL;
    VG_(gdb_printf)("%s%s\n", place != NULL ? ", from " : "", place != NULL ? place : "");
    VG_(free)(place);
}

void monitor_block_list(HChar **rest) {
    const LeakSearch *search = leak_search_last();
    BlockQuery query = {0};
    if (require_check() && search == NULL)
        VG_(gdb_printf)("There has been no search yet: use leak_check first\n");
    if (search == NULL || !take_block_query(rest, VG_(sizeXA)(search->records), &query))
        return;
    ULong room = query.most_shown ?: ~0ULL;
    for (Long number = query.first; number <= query.last && room > 0; number++) {
        const LossRecord *record = leak_search_record(search, number - 1);
        VG_(gdb_printf)("Loss record %lld: %s", number, leak_kind_names[record->kind].in_text);
        print_place(record->born);
        for (SizeT i = 0; i < search->inventory.n_blocks && room > 0; i++) {
            const LiveBlock *block = &search->inventory.blocks[i];
            if (block->kind != record->kind || loss_record_of(block) != record ||
                (query.heuristics != 0 && !leak_set_has(query.heuristics, block->heuristic)))
                continue;
            room--;
            VG_(gdb_printf)("0x%lX[%lu]", block->start, block->size);
            if (block->heuristic != NO_HEURISTIC)
                VG_(gdb_printf)(" (found via heuristic %s)", heuristic_names[block->heuristic]);
            VG_(gdb_printf)("\n");
        }
    }
}

/* ---- who_points_at ---- */

static ThreadId asking_thread;
static ULong n_pointers;

static void print_pointer(Addr pointer, Addr place) {
    n_pointers++;
    if (place == 0) {
        VG_(gdb_printf)("A register points at 0x%lx\n", pointer);
        return;
    }
    VG_(gdb_printf)("*0x%lx points at 0x%lx", place, pointer);
    const HChar *symbol;
    PtrdiffT offset;
    Object object;
    object_at(asking_thread, place, &object);
    if (VG_(get_datasym_and_offset)(VG_(current_DiEpoch)(), place, &symbol, &offset)) {
        VG_(gdb_printf)(": byte %ld of %s\n", offset, symbol);
    } else if (object.kind == OBJECT_UNKNOWN) {
        VG_(gdb_printf)("\n");
    } else {
        VG_(gdb_printf)(": byte %lu of %lu, %s", place - object.start, object.size, object_kind_name(object.kind));
        print_place(object.born);
    }
}

void monitor_who_points_at(ThreadId tid, HChar **rest) {
    Addr start;
    SizeT size = 1;
    if (!require_check() || !VG_(strtok_get_address_and_size)(&start, &size, rest))
        return;
    if (start == 0 || start + size <= start) {
        VG_(gdb_printf)("Expected an address above 0, and a length that is not 0 and fits behind it\n");
        return;
    }
    asking_thread = tid;
    n_pointers = 0;
    search_visit_pointers(&(PointerVisitor){{start, start + size}, print_pointer});
    VG_(gdb_printf)("Pointers found: %llu\n", n_pointers);
}
