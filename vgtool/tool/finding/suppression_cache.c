#include "finding/suppression_cache.h"

#include "pub_tool_hashtable.h"
#include "pub_tool_mallocfree.h"

#include "base/cache.h"
#include "base/hash.h"

static VgHashTable *matches;

/* In front of the core's table, whose every look-up divides. */
enum { RECENT_MATCHES = 256 };
static struct {
    UWord key;
    SuppressionMatch *match; /* NULL if there was none yet */
} recent[RECENT_MATCHES];

static SuppressionMatch *look_up(UWord key) {
    __typeof__(*recent) *cached;
    if (CACHE_FIND(recent, key, &cached) && cached->match != NULL)
        return cached->match;
    if (matches == NULL)
        matches = VG_(HT_construct)("finding.matches");
    return cached->match = VG_(HT_lookup)(matches, key);
}

static SuppressionMatch *remember(UWord key, Suppression *suppression, const CauseSite *cause_site) {
    SuppressionMatch *match = VG_(malloc)("finding.match", sizeof *match);
    *match = (SuppressionMatch){.key = key, .suppression = suppression, .cause_site = cause_site};
    VG_(HT_add_node)(matches, match);
    return match;
}

SuppressionMatch *suppression_cache_for_use(const Use *use) {
    UWord key = hash_add((UWord)use->where, (ULong)use->kind << 56 | (ULong)use->value_size << 48);
    if (use->parameter != NULL)
        key = hash_string(key, use->parameter);
    SuppressionMatch *match = look_up(key);
    return match != NULL ? match : remember(key, suppression_for_use(use), NULL);
}

SuppressionMatch *suppression_cache_for_origin(const SuppressionMatch *on_use, const Use *use, Origin origin) {
    Place place;
    place.source = origin_source(origin, &place.bit_offset);
    if (place.source != NULL && place.source->object.kind == OBJECT_UNKNOWN)
        place.source = NULL;
    UWord blamed = cause_site_key(use, place), key = hash_add(on_use->key, blamed);
    SuppressionMatch *match = look_up(key);
    if (LIKELY(match != NULL))
        return match;
    const CauseSite *cause_site = cause_site_find(blamed, use, place);
    return remember(key, suppression_for_cause_site(use, cause_site), cause_site);
}

void suppression_cache_clear(void) {
    if (matches != NULL)
        VG_(HT_destruct)(matches, VG_(free));
    matches = NULL;
    CACHE_CLEAR(recent);
}
