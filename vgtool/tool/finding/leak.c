#include "finding/leak.h"

#include "pub_tool_mallocfree.h"
#include "pub_tool_wordfm.h"

#include "finding/counts.h"
#include "finding/identity.h"
#include "leaks/python_object.h"
#include "naming/frame_kind.h"

static Object object_of(const LiveBlock *block) {
    return (Object){block->is_chunk ? OBJECT_POOL : OBJECT_HEAP, block->start, block->size, .born = block->born};
}

static BlockName name_block(const LiveBlock *block) {
    BlockName named = {.block = block, .certain = True};
    if (block == NULL || block->size == 0 || (named.tensor = live_block_tensor(block)) != NULL)
        return named;
    const HChar *class = python_object_class(block);
    if (class != NULL)
        return (BlockName){block, .type = class, .is_whole = True, .certain = True, .is_python_object = True};
    Object object = object_of(block);
    const Object *region = region_at(block->start);
    if (region != NULL && region->start == block->start && region->size == block->size) {
        object.label = region->label;
        object.type = region->type;
    }
    WholeName name = naming_describe_block(&object);
    return (BlockName){block, NULL, name.type, name.variable, name.is_whole, .certain = name.certain};
}

static void describe(Leak *leak) {
    const LossRecord *record = leak->record;
    leak->name = name_block(record->example);
    leak->held_name = name_block(record->held_example);
    const Tensor *own = leak->name.tensor;
    Bool is_wrapper = own == NULL && (leak->name.type == NULL || leak->name.is_python_object);
    leak->tensor = is_wrapper ? leak->held_name.tensor : own;
    /* An array's data need not be lost with it: a view or a stale pointer may still lead there. */
    if (leak->tensor == NULL && leak->name.is_python_object)
        leak->tensor = python_object_tensor(leak->name.block);
    Bool is_from_python = own != NULL && own->born->python != NULL;
    const Trace *site = is_from_python ? own->born : record->born;
    Bool certain;
    leak->cause_site = (CauseSite){
        .cause = cause_of(identity_of_leak(leak_kind_names[record->kind].in_records, site, is_from_python)),
        .kind = OBJECT_HEAP,
        .type = leak->name.type,
        .variable = leak->name.variable,
        .tensor_name = leak->tensor != NULL ? tensor_name(leak->tensor, &certain) : NULL,
        .born = site,
        .born_frames = frames_of(site),
    };
}

/* Names and inlined calls come from the describer. A program may have thousands of records that nobody will see, and
   for those it is asked only if the user's own entries could change the totals of what is lost. */
static Suppression *find_suppression(Leak *leak) {
    const LossRecord *record = leak->record;
    Suppression *entry = suppression_for_leak(record->kind, record->born, NULL);
    Bool needs_names =
        leak->is_shown || leak->is_error || (record->kind != LEAK_REACHABLE && suppressions_have_leaks(record->kind));
    if (entry != NULL || !needs_names)
        return entry;
    describe(leak);
    return suppression_for_leak(record->kind, record->born, &leak->cause_site);
}

static void count_suppressed(Suppression *entry, Bool is_error) {
    entry->uses++;
    entry->contexts += is_error;
    finding_counts.suppressed += is_error;
}

static void sum_causes(XArray *leaks) {
    WordFM *largest = VG_(newFM)(VG_(malloc), "report.leak_causes", VG_(free), NULL);
    for (Word i = 0; i < VG_(sizeXA)(leaks); i++) {
        Leak *leak = VG_(indexXA)(leaks, i), *first = leak;
        if (!leak->is_error)
            continue;
        if (!VG_(lookupFM)(largest, NULL, (UWord *)&first, (UWord)leak->cause_site.cause))
            VG_(addToFM)(largest, (UWord)leak->cause_site.cause, (UWord)leak);
        leak_amount_add(&first->of_cause, leak->record->now);
    }
    VG_(deleteFM)(largest, NULL, NULL);
}

XArray *leaks_select(const LeakSearch *search, const LeakQuery *query, LeakTotals *totals) {
    XArray *leaks = VG_(newXA)(VG_(malloc), "report.leaks", VG_(free), sizeof(Leak));
    UInt n_records = VG_(sizeXA)(search->records), n_shown = 0;
    for (UInt number = n_records; number > 0; number--) {
        LossRecord *record = leak_search_record(search, number - 1);
        Bool is_wanted = loss_record_has(record, query->changes);
        Bool has_room = query->most_shown == 0 || n_shown < query->most_shown;
        Leak leak = {record,
                     number,
                     n_records,
                     query->changes,
                     .is_shown = is_wanted && has_room && leak_set_has(query->shown, record->kind),
                     .is_error = is_wanted && record->now.blocks > 0 && leak_set_has(query->errors, record->kind)};
        Bool is_selected = leak.is_shown || leak.is_error;
        if (!is_selected && (totals == NULL || record->now.blocks == 0))
            continue;
        Suppression *entry = find_suppression(&leak);
        record->is_suppressed = entry != NULL;
        if (totals != NULL)
            leak_amount_add(entry != NULL ? &totals->suppressed : &totals->of_kind[record->kind], record->now);
        if (entry != NULL) {
            count_suppressed(entry, leak.is_error);
        } else if (is_selected) {
            VG_(addToXA)(leaks, &leak);
            n_shown += leak.is_shown;
        }
    }
    sum_causes(leaks);
    return leaks;
}

static void set_origin(Finding *finding, const Leak *leak) {
    const Tensor *tensor = finding->tensor = leak->tensor;
    if (tensor != NULL) {
        finding->object = (Object){OBJECT_TENSOR, tensor->start, tensor->size, .born = tensor->born};
        finding->tensor_name = tensor_name(tensor, &finding->certain);
    } else if (leak->name.block != NULL) {
        finding->object = object_of(leak->name.block);
        finding->certain = leak->name.certain;
    }
    if (leak->name.block != NULL && leak->name.tensor == NULL) {
        finding->name = VG_(calloc)("report.leak_name", 1, sizeof(Name));
        finding->name->type = leak->name.type;
        finding->name->variable = leak->name.variable;
    }
    finding->born = frames_of(finding->object.born);
    finding->size_bytes = finding->object.size;
}

static void count_error(const Leak *leak, Finding *finding) {
    Cause *cause = leak->cause_site.cause;
    Bool is_news = leak->of_cause.blocks > 0 && cause->scope != finding_counts.scope;
    Bool is_new = is_news && cause->scope == 0;
    cause->uses++;
    finding_counts.uses++;
    if (is_new)
        VG_(addToXA)(finding_counts.findings, &cause);
    else
        finding_counts.further_contexts++;
    if (is_news) {
        cause->scope = finding_counts.scope;
        finding_counts.scope_causes++;
        finding_sink->on_finding(&leak->cause_site, finding, is_new);
    }
}

Finding *leak_report(ThreadId tid, const Leak *leak, Buffer *suppression) {
    const LossRecord *record = leak->record;
    Occurrence seen = {.tid = tid, .address = record->example != NULL ? record->example->start : 0};
    Finding *finding = finding_new(&(Use){.kind = FINDING_LEAK, .where = record->born}, &seen);
    finding->leak = leak;
    finding->fingerprints = &leak->cause_site.cause->fingerprints;
    finding->test = finding_counts.scope_name;
    buffer_clear(suppression);
    suppression_generate_for_leak(suppression, record->kind, &leak->cause_site);
    finding->suppression = buffer_string(suppression);
    set_origin(finding, leak);
    if (leak->is_error)
        count_error(leak, finding);
    return finding;
}
