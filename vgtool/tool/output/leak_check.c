#include "output/leak_check.h"

#include "pub_tool_libcprint.h"
#include "pub_tool_options.h"

#include "finding/counts.h"
#include "output/announce.h"
#include "output/explain_leak.h"
#include "output/json.h"
#include "output/leak_tree.h"
#include "output/report_file.h"
#include "output/writers.h"

enum { MAIN_THREAD = 1 };

typedef struct {
    LeakTotals totals;
    LeakAmount by_heuristic[N_HEURISTICS];
} LeakSummary;

static LeakSummary last;

const LeakTotals *leak_check_totals(void) {
    return &last.totals;
}

LeakQuery leak_query_for(ThreadId tid, LeakCheckMode mode, LeakChanges changes) {
    Bool is_full = mode == LEAK_CHECK_FULL;
    return (LeakQuery){tid, leak_options.heuristics, is_full ? leak_options.shown : 0,
                       is_full ? leak_options.errors : 0, .changes = changes};
}

static void print_record(Finding *finding, Bool is_from_gdb) {
    if (finding->headline == NULL)
        explain_leak(finding);
    Buffer *text = buffer_new();
    text_write_finding(text, finding);
    if (is_from_gdb && VG_(clo_xml))
        VG_(umsg)("%s\n", buffer_string(text));
    else
        announce_print(finding, buffer_string(text), announce_next_unique());
    buffer_free(text);
}

static void report_records(const LeakSearch *search, const LeakQuery *query, LeakTotals *totals) {
    XArray *leaks = leaks_select(search, query, totals);
    Buffer *suppression = buffer_new();
    for (Word i = VG_(sizeXA)(leaks); i-- > 0;) {
        const Leak *leak = VG_(indexXA)(leaks, i);
        Finding *finding = leak_report(query->tid, leak, suppression);
        if (leak->is_shown)
            print_record(finding, query->is_from_gdb);
        finding_free(finding);
    }
    announce_lost_names();
    buffer_free(suppression);
    VG_(deleteXA)(leaks);
}

/* ---- Summaries. Scripts search logs for these lines, so they are Memcheck's, down to the spaces. ---- */

static Bool prints_summaries(void) {
    return VG_(clo_verbosity) > 0 && !VG_(clo_xml);
}

static void print_amount(const HChar *label, LeakAmount now, LeakAmount before, LeakChanges changes) {
    Buffer *line = buffer_new();
    phrase_leak_count(line, now.bytes, before.bytes, changes);
    buffer_add(line, " bytes in ");
    phrase_leak_count(line, now.blocks, before.blocks, changes);
    VG_(umsg)("%s: %s blocks\n", label, buffer_string(line));
    buffer_free(line);
}

static void print_heuristics(const LeakSummary *now, LeakChanges changes) {
    Bool has_heading = False;
    for (LeakHeuristic heuristic = 0; heuristic < N_HEURISTICS; heuristic++) {
        LeakAmount amount = now->by_heuristic[heuristic], before = last.by_heuristic[heuristic];
        if (amount.blocks == 0 && (changes == CHANGES_ANY || before.blocks == 0))
            continue;
        if (!has_heading)
            VG_(umsg)("%22sof which reachable via heuristic:\n", "");
        has_heading = True;
        HChar label[64];
        VG_(sprintf)(label, "%24s%-19s", "", heuristic_names[heuristic]);
        print_amount(label, amount, before, changes);
    }
}

static void print_hint(const LeakTotals *totals, const LeakQuery *query, ULong blocks_in_use) {
    if (query->tree_file != NULL)
        return;
    if (query->shown == 0 && query->errors == 0 && blocks_in_use > totals->suppressed.blocks) {
        VG_(umsg)
        ("%s", query->is_from_gdb ? "To see details of leaked memory, give 'full' arg to leak_check\n"
                                  : "Rerun with --leak-check=full to see details of leaked memory\n");
    } else if (totals->of_kind[LEAK_REACHABLE].blocks > 0 && !leak_set_has(query->shown, LEAK_REACHABLE)) {
        VG_(umsg)("Reachable blocks (those to which a pointer was found) are not shown.\n");
        VG_(umsg)
        ("To see them, %s\n", query->is_from_gdb ? "add 'reachable any' args to leak_check"
                                                 : "rerun with: --leak-check=full --show-leak-kinds=all");
    }
}

static void print_leak_summary(const LeakSummary *now, const LeakQuery *query, ULong blocks_in_use) {
    static const LeakKind order[] = {LEAK_DEFINITE, LEAK_INDIRECT, LEAK_POSSIBLE, LEAK_REACHABLE};
    if (blocks_in_use == 0) {
        VG_(umsg)("All heap blocks were freed -- no leaks are possible\n\n");
        return;
    }
    VG_(umsg)("LEAK SUMMARY:\n");
    for (UInt i = 0; i < N_LEAK_KINDS; i++) {
        HChar label[32];
        VG_(sprintf)(label, "%18s", leak_kind_names[order[i]].in_text);
        print_amount(label, now->totals.of_kind[order[i]], last.totals.of_kind[order[i]], query->changes);
    }
    print_heuristics(now, query->changes);
    print_amount("        suppressed", now->totals.suppressed, last.totals.suppressed, query->changes);
    print_hint(&now->totals, query, blocks_in_use);
    VG_(umsg)("\n");
}

static void print_heap_summary(const Inventory *inventory) {
    ULong bytes = 0;
    for (SizeT i = 0; i < inventory->n_blocks; i++)
        bytes += inventory->blocks[i].size;
    ULong frees = blocks_usage.blocks - inventory->n_blocks - inventory->n_left_out;
    VG_(umsg)("HEAP SUMMARY:\n    in use at exit: %'llu bytes in %'lu blocks\n", bytes, inventory->n_blocks);
    VG_(umsg)("  total heap usage: %'llu allocs, %'llu frees, ", blocks_usage.blocks, frees);
    VG_(umsg)("%'llu bytes allocated\n\n", blocks_usage.bytes);
}

static void write_amount(Buffer *record, const HChar *key, LeakAmount amount) {
    json_begin_object(record, key);
    json_number(record, "bytes", amount.bytes);
    json_number(record, "blocks", amount.blocks);
    json_end_object(record);
}

static void write_totals(const LeakTotals *totals) {
    Buffer *record = report_file_begin("leak_summary");
    for (LeakKind kind = N_LEAK_KINDS; kind-- > 0;)
        write_amount(record, leak_kind_names[kind].in_options, totals->of_kind[kind]);
    write_amount(record, "suppressed", totals->suppressed);
    report_file_commit(record);
}

/* ---- Searches ---- */

void leak_check(const LeakQuery *query) {
    const LeakSearch *search = leak_search_run(query->heuristics, ALL_LEAK_KINDS);
    LeakSummary now = {0};
    report_records(search, query, &now.totals);
    if (query->tree_file != NULL)
        leak_tree_write(search, query->tree_file);
    VG_(memcpy)(now.by_heuristic, search->by_heuristic, sizeof now.by_heuristic);
    write_totals(&now.totals);
    if (prints_summaries() || query->is_from_gdb)
        print_leak_summary(&now, query, search->inventory.n_blocks);
    last = now;
}

static void print_heap_summary_alone(void) {
    Inventory inventory;
    inventory_take(&inventory);
    print_heap_summary(&inventory);
    inventory_free(&inventory);
}

void leak_check_at_exit(void) {
    if (prints_summaries())
        print_heap_summary_alone();
    if (leak_options.at_exit == LEAK_CHECK_NO)
        return;
    counts_begin_scope(NULL); /* the test that ran last need not be the one that lost the blocks */
    LeakQuery query = leak_query_for(MAIN_THREAD, leak_options.at_exit, CHANGES_ANY);
    if (leak_options.writes_tree) {
        query.tree_file = leak_options.tree_file;
        query.shown = 0;
    }
    leak_check(&query);
}

/* A running program rightly has blocks of the two milder kinds, and more of them after each test. */
void leak_check_for_scope(ThreadId tid) {
    LeakQuery query = leak_query_for(tid, leak_options.at_exit, CHANGES_ADDED);
    query.shown = 0;
    query.errors &= 1 << LEAK_DEFINITE | 1 << LEAK_INDIRECT;
    if (query.errors != 0)
        report_records(leak_search_run(query.heuristics, query.errors), &query, NULL);
}
