#include "leaks/records.h"

#include "pub_tool_hashtable.h"
#include "pub_tool_mallocfree.h"

#include "base/hash.h"
#include "leaks/options.h"
#include "leaks/search.h"

static VgHashTable *records;
static LeakSearch last;

/* Not the trace's own hash: that changes when a library is unloaded. */
static UWord key_of(const LiveBlock *block) {
    const Trace *born = block->born;
    UWord key = hash_add(0, block->kind);
    for (UInt i = 0; i < VG_MIN(born->depth, leak_options.resolution); i++)
        key = hash_add(key, born->ips[i]);
    if (leak_options.resolution != RESOLUTION_HIGH)
        return key;
    /* A framework may put a tensor into a block that it has kept from an earlier one. */
    const Tensor *tensor = live_block_tensor(block);
    return hash_add(hash_add(key, (UWord)born->python), tensor != NULL ? (UWord)tensor->born->python : 0);
}

static void add_block(LeakSearch *search, const LiveBlock *block) {
    UWord key = key_of(block);
    LossRecord *record = VG_(HT_lookup)(records, key);
    if (record == NULL) {
        record = VG_(malloc)("leaks.record", sizeof *record);
        *record = (LossRecord){.key = key, .kind = block->kind};
        VG_(HT_add_node)(records, record);
    }
    if (record->now.blocks == 0 || block->age < record->age) {
        record->born = block->born;
        record->age = block->age;
    }
    if (record->example == NULL || block->size > record->example->size)
        record->example = block;
    if (live_block_says_more(block->best_held, record->held_example))
        record->held_example = block->best_held;

    LeakAmount amount = {1, block->size, block->held_bytes};
    leak_amount_add(&record->now, amount);
    leak_amount_add(&search->in_use, amount);
    if (block->heuristic != NO_HEURISTIC)
        leak_amount_add(&search->by_heuristic[block->heuristic], amount);
}

static void begin_records(LeakKindSet kinds) {
    if (records == NULL)
        records = VG_(HT_construct)("leaks.records");
    VG_(HT_ResetIter)(records);
    for (LossRecord *record; (record = VG_(HT_Next)(records)) != NULL;) {
        if (!leak_set_has(kinds, record->kind))
            continue;
        record->before = record->now;
        record->now = (LeakAmount){0};
        record->example = record->held_example = NULL;
        if (record->before.blocks == 0) {
            VG_(HT_remove_at_Iter)(records);
            VG_(free)(record);
        }
    }
}

static Int compare_numbers(ULong a, ULong b) {
    return a < b ? -1 : a > b;
}

static Int compare_records(const void *first, const void *second) {
    const LossRecord *a = *(LossRecord *const *)first, *b = *(LossRecord *const *)second;
    return compare_numbers(a->now.bytes + a->now.held_bytes, b->now.bytes + b->now.held_bytes)
               ?: compare_numbers(a->kind, b->kind)
               ?: compare_numbers(a->now.blocks, b->now.blocks) ?: compare_numbers(a->age, b->age);
}

const LeakSearch *leak_search_run(HeuristicSet heuristics, LeakKindSet kinds) {
    LeakSearch *search = &last;
    if (search->records != NULL) {
        VG_(deleteXA)(search->records);
        inventory_free(&search->inventory);
    }
    *search = (LeakSearch){.records = VG_(newXA)(VG_(malloc), "leaks.order", VG_(free), sizeof(LossRecord *))};
    inventory_take(&search->inventory);
    search_classify(&search->inventory, heuristics);
    begin_records(kinds);
    for (SizeT i = 0; i < search->inventory.n_blocks; i++) {
        if (leak_set_has(kinds, search->inventory.blocks[i].kind))
            add_block(search, &search->inventory.blocks[i]);
    }
    VG_(HT_ResetIter)(records);
    for (LossRecord *record; (record = VG_(HT_Next)(records)) != NULL;) {
        if (leak_set_has(kinds, record->kind))
            VG_(addToXA)(search->records, &record);
    }
    VG_(setCmpFnXA)(search->records, compare_records);
    VG_(sortXA)(search->records);
    return search;
}

const LeakSearch *leak_search_last(void) {
    return last.records != NULL ? &last : NULL;
}

const LossRecord *loss_record_of(const LiveBlock *block) {
    return VG_(HT_lookup)(records, key_of(block));
}

Bool loss_record_has(const LossRecord *record, LeakChanges changes) {
    LeakAmount now = record->now, before = record->before;
    switch (changes) {
    case CHANGES_ADDED:
        return now.blocks > before.blocks || now.bytes > before.bytes || now.held_bytes > before.held_bytes;
    case CHANGES_CHANGED:
        return now.blocks != before.blocks || now.bytes != before.bytes || now.held_bytes != before.held_bytes;
    case CHANGES_NEW:
        return now.blocks > 0 && before.blocks == 0;
    default:
        return now.blocks > 0;
    }
}
