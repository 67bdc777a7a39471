#include "report/verdict.h"

#include "origin/hash.h"
#include "pub_tool_hashtable.h"
#include "pub_tool_mallocfree.h"

static VgHashTable *verdicts;

/* In front of the core's table, whose every look-up divides. */
enum { RECENT_VERDICTS = 256 };
static Verdict *recent[RECENT_VERDICTS];

static Verdict *look_up(UWord key) {
    Verdict **slot = &recent[key % RECENT_VERDICTS];
    if (LIKELY(*slot != NULL && (*slot)->key == key))
        return *slot;
    if (verdicts == NULL)
        verdicts = VG_(HT_construct)("report.verdicts");
    return *slot = VG_(HT_lookup)(verdicts, key);
}

static Verdict *remember(UWord key, Suppression *suppression, const Culprit *culprit) {
    Verdict *verdict = VG_(malloc)("report.verdict", sizeof *verdict);
    *verdict = (Verdict){.key = key, .suppression = suppression, .culprit = culprit};
    VG_(HT_add_node)(verdicts, verdict);
    return verdict;
}

Verdict *verdict_on_use(const Use *use) {
    UWord key = hash_add((UWord)use->where, (ULong)use->kind << 56 | (ULong)use->value_size << 48);
    if (use->parameter != NULL)
        key = hash_string(key, use->parameter);
    Verdict *verdict = look_up(key);
    return verdict != NULL ? verdict : remember(key, suppression_for_use(use), NULL);
}

Verdict *verdict_on_origin(const Verdict *on_use, const Use *use, Origin origin) {
    Place place;
    place.source = origin_source(origin, &place.bit_offset);
    if (place.source != NULL && place.source->object.kind == OBJECT_UNKNOWN)
        place.source = NULL;
    UWord blamed = culprit_key(use, place), key = hash_add(on_use->key, blamed);
    Verdict *verdict = look_up(key);
    if (LIKELY(verdict != NULL))
        return verdict;
    const Culprit *culprit = culprit_find(blamed, use, place);
    return remember(key, suppression_for_culprit(use, culprit), culprit);
}

void verdicts_forget(void) {
    if (verdicts != NULL)
        VG_(HT_destruct)(verdicts, VG_(free));
    verdicts = NULL;
    VG_(memset)(recent, 0, sizeof recent);
}
