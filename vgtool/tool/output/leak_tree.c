#include "output/leak_tree.h"

#include "pub_tool_libcassert.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_options.h"
#include "pub_tool_xtree.h"

#include "base/buffer.h"

/* Bytes for each kind of leak, the bytes that definitely lost blocks hold, and blocks for each kind. */
enum { HELD_BYTES = N_LEAK_KINDS, FIRST_BLOCKS, N_MEASURES = FIRST_BLOCKS + N_LEAK_KINDS };

/* Each measure as it is now, and how it differs from the last search. */
enum { NOW, INCREASE, DECREASE, N_VIEWS };

typedef struct {
    ULong columns[N_VIEWS][N_MEASURES];
} TreeRow;

static HChar *column_titles(void) {
    static const HChar *const views[N_VIEWS][2] = {{"", ""}, {"i", "increase in "}, {"d", "decrease in "}};
    static const HChar *const measures[N_MEASURES][2] = {
        {"RB", "reachable bytes"},
        {"PB", "possibly lost bytes"},
        {"IB", "indirectly lost bytes"},
        {"DB", "definitely lost bytes and what they hold"},
        {"DIB", "the part of DB that is held"},
        {"RBk", "reachable blocks"},
        {"PBk", "possibly lost blocks"},
        {"IBk", "indirectly lost blocks"},
        {"DBk", "definitely lost blocks"},
    };
    Buffer *out = buffer_new();
    for (UInt view = 0; view < N_VIEWS; view++) {
        for (UInt i = 0; i < N_MEASURES; i++)
            VG_(xaprintf)(out, "%s%s : %s%s,", views[view][0], measures[i][0], views[view][1], measures[i][1]);
    }
    return buffer_finish(out);
}

static void set_measure(TreeRow *row, UInt measure, ULong now, ULong before) {
    row->columns[NOW][measure] = now;
    row->columns[now > before ? INCREASE : DECREASE][measure] = now > before ? now - before : before - now;
}

static TreeRow row_of(const LossRecord *record) {
    TreeRow row = {0};
    LeakAmount now = record->now, before = record->before;
    set_measure(&row, record->kind, now.bytes + now.held_bytes, before.bytes + before.held_bytes);
    set_measure(&row, HELD_BYTES, now.held_bytes, before.held_bytes);
    set_measure(&row, FIRST_BLOCKS + record->kind, now.blocks, before.blocks);
    return row;
}

static void clear_row(void *row) {
    *(TreeRow *)row = (TreeRow){0};
}

static void add_row(void *sum, const void *row) {
    for (UInt view = 0; view < N_VIEWS; view++) {
        for (UInt i = 0; i < N_MEASURES; i++)
            ((TreeRow *)sum)->columns[view][i] += ((const TreeRow *)row)->columns[view][i];
    }
}

/* The core insists on having this. */
static void never_subtract(void *sum, const void *row) {
    (void)sum, (void)row;
    tl_assert(False);
}

static const HChar *row_text(const void *row) {
    static HChar text[sizeof " 18446744073709551615" * N_VIEWS * N_MEASURES];
    HChar *end = text;
    for (UInt view = 0; view < N_VIEWS; view++) {
        for (UInt i = 0; i < N_MEASURES; i++)
            end += VG_(sprintf)(end, " %llu", ((const TreeRow *)row)->columns[view][i]);
    }
    return text + 1;
}

void leak_tree_write(const LeakSearch *search, const HChar *pattern) {
    XTree *tree = VG_(XT_create)(VG_(malloc), "report.leak_tree", VG_(free), sizeof(TreeRow), clear_row, add_row,
                                 never_subtract, VG_(XT_filter_maybe_below_main));
    for (Word i = 0; i < VG_(sizeXA)(search->records); i++) {
        const LossRecord *record = leak_search_record(search, i);
        TreeRow row = row_of(record);
        if (!record->is_suppressed && record->now.blocks > 0)
            VG_(XT_add_to_ec)(tree, VG_(make_ExeContext_from_StackTrace)(record->born->ips, record->born->depth), &row);
    }
    HChar *path = VG_(expand_file_name)("--xtree-leak-file", pattern), *titles = column_titles();
    VG_(XT_callgrind_print)(tree, path, titles, row_text);
    if (VG_(clo_verbosity) > 0 && !VG_(clo_xml))
        VG_(umsg)("xtree leak report: %s\n", path);
    VG_(free)(path);
    VG_(free)(titles);
    VG_(XT_delete)(tree);
}
