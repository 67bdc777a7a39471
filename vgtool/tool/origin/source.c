/* Makes sources, and finds the one behind an origin. */
#include "origin/source.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_vki.h"

#include "base/cache.h"
#include "base/hash.h"
#include "memory/life_event.h"
#include "memory/neighbour.h"
#include "origin/fresh.h"
#include "origin/node.h"
#include "origin/snapshot.h"
#include "shadow/stamp.h"
#include "vgcore/client.h"

enum {
    /* The most of an object that a shared source stands for, and how far past that its snapshot looks. */
    SHARED_BYTES = 512,
    SHARED_MARGIN_BYTES = 256,
    SNAPSHOT_BYTES = 32 << 10,
    TENSOR_SNAPSHOT_BYTES = 64 << 20,
};
#define UNSHARED_BYTES (1ULL << (ORIGIN_POSITION_BITS - 4))
_Static_assert(8 * SHARED_BYTES + 2 * POSITION_BIAS <= 1 << SERIAL_SHIFT, "a shared position leaves the serial alone");

/* The part of an object that one source stands for, and the part that its snapshot covers. */
typedef struct {
    Span span, snapshot;
    Bool is_shared;
    Placement placement;
} Window;

static Span widened(Span span, SizeT bytes) {
    return (Span){span.start > bytes ? span.start - bytes : 0, span.end + bytes};
}

/* Writes member by member: a returned struct would be copied by wide loads that wait for its narrow stores. */
static void find_window(const Object *object, Addr a, Window *window) {
    Span whole = {object->start, object->start + object->size};
    window->placement = (Placement){SIDE_INSIDE};
    window->is_shared = True;
    if (object->kind == OBJECT_STACK || object->event != NULL) {
        Addr end = whole.end - (whole.end - 1 - a) / SHARED_BYTES * SHARED_BYTES;
        window->span = span_overlap(whole, (Span){end - SHARED_BYTES, end});
        window->snapshot = span_overlap(whole, widened(window->span, SHARED_MARGIN_BYTES));
    } else if (object->size <= SHARED_BYTES && object->tag == NULL) {
        window->span = window->snapshot = whole;
    } else {
        Addr start = whole.start + VG_ROUNDDN(a - whole.start, UNSHARED_BYTES);
        SizeT reach = object->tag != NULL ? TENSOR_SNAPSHOT_BYTES : SNAPSHOT_BYTES;
        window->span = span_overlap(whole, (Span){start, start + UNSHARED_BYTES});
        window->snapshot = object->size <= reach ? whole : span_overlap(whole, widened((Span){a, a + 1}, reach / 2));
        window->is_shared = False;
    }
}

/* Puts an address between heap blocks down to the nearest. Returns False, and changes nothing, for any other. */
static Bool window_outside_block(Addr a, Owner *owner, Window *window) {
    Neighbour near;
    if ((owner->object.kind != OBJECT_UNKNOWN && owner->object.size != 0) || !neighbour_in_heap(a, &near))
        return False;
    Addr start = VG_ROUNDDN(a, VALUE_MAX_BYTES);
    Span span = span_overlap(near.gap, (Span){start, start + VALUE_MAX_BYTES});
    region_around(a, &owner->visible);
    owner->object = near.object;
    *window = (Window){span, {a, a}, near.object.tag == NULL, near.placement};
    return True;
}

/* By the page's address. */
typedef struct {
    UWord key;
    Bool is_file;
} PageKind;

static PageKind page_kinds[256];

Bool source_points_into_file(UWord word) {
    PageKind *page;
    if (word < VKI_PAGE_SIZE || !shadow_covers(word, 1) || word % sizeof(Addr) != 0)
        return False;
    if (!CACHE_FIND(page_kinds, VG_PGROUNDDN(word), &page)) {
        const NSegment *segment = VG_(am_find_nsegment)(word);
        page->is_file = segment != NULL && segment->kind == SkFileC;
    }
    return page->is_file;
}

void sources_forget_mappings(void) {
    CACHE_CLEAR(page_kinds);
}

static UWord first_word(const Object *object) {
    UWord word;
    if (object->kind == OBJECT_STACK || object->size < sizeof word || *(const Bytes8 *)shadow_bits(object->start) != 0)
        return 0;
    return client_read(&word, object->start, sizeof word) && source_points_into_file(word) ? word : 0;
}

Source source_of_unread(const Object *object) {
    return (Source){.object = *object, .first_word = first_word(object)};
}

static ULong hash_shadow(ULong hash, Span span) {
    Addr a = span.start;
    /* A sum, so that no step waits for the one before. The salt stands for the position. */
    for (ULong salt = 0; a + 16 <= span.end; a += 16, salt += 0xD1B54A32D192ED03ULL)
        hash += hash_add(hash_add(salt, *(const Bytes8 *)shadow_bits(a + 8)), *(const Bytes8 *)shadow_bits(a));
    for (; a + 8 <= span.end; a += 8)
        hash = hash_add(hash, *(const Bytes8 *)shadow_bits(a));
    return hash_add(hash, *(const Bytes8 *)shadow_bits(a) & ((1ULL << 8 * (span.end - a)) - 1));
}

/* Hashes all that a report would show of the object. Objects with equal hashes can share a source. */
static ULong hash_appearance(const Owner *owner, const Window *window) {
    const Object *object = &owner->object;
    ULong hash = hash_add(object->kind + (UWord)object->event, object->size);
    if (object->kind == OBJECT_STACK) {
        ULong fp = (ULong)object->frame.fp < (ULong)object->frame.cfa ? (ULong)object->frame.fp : 0;
        hash = hash_add(hash_add(hash, owner->frame_ip), object->frame.cfa ^ object->frame.sp << 24 ^ fp << 40);
    } else {
        hash = hash_add(hash_add(hash_add(hash, (UWord)object->born), (UWord)object->freed), first_word(object));
        hash = hash_add(hash, (UWord)object->label * 3 + (UWord)object->type);
    }
    return hash_shadow(hash, window->snapshot);
}

/* It starts on a word, if the object allows. */
static ByteSample take_sample(const Object *object, Addr a, ReadAccess access) {
    enum { PATTERN_MARGIN_BYTES = 32 };
    ByteSample sample = {.access_start = (Long)(access.span.start - object->start),
                         .access_size = access.span.end - access.span.start,
                         .access_is_range = access.is_range};
    Span whole = {VG_ROUNDUP(object->start, sizeof(UWord)), object->start + object->size};
    Addr start = VG_ROUNDDN(a, sizeof(UWord)) - SAMPLE_BYTES_BEFORE;
    Span span = span_overlap(whole, (Span){start, start + SAMPLE_MAX_BYTES});
    if (object->tag != NULL || object->kind == OBJECT_UNKNOWN || !span_holds(span, a) ||
        !client_is_readable(span.start, span.end - span.start))
        return sample;
    sample.start = (Long)(span.start - object->start);
    sample.size = span.end - span.start;
    sample.bytes = VG_(malloc)("undefgrind.sample", sample.size);
    bytes_move(sample.bytes, (const void *)span.start, sample.size);
    for (UInt word = 0; word < sample.size / sizeof(UWord); word++)
        sample.defined_words |= (ULong)(*(const Bytes8 *)shadow_bits(span.start + word * sizeof(UWord)) == 0) << word;
    sample.pattern = hash_shadow(0, span_overlap(span, widened((Span){a, a}, PATTERN_MARGIN_BYTES)));
    return sample;
}

static ReadNode *add_source(UWord hash, const Owner *owner, const Window *window, const Trace *trace, Addr a,
                            ReadAccess access) {
    ReadNode *read = node_add_read(hash);
    if (read == NULL)
        return NULL;
    Addr start = owner->object.start;
    Source *source = &read->source;
    source->object = owner->object;
    if (owner->frame_ip != 0)
        source->object.born = trace_of_ip(owner->frame_ip);
    Tag *tag = tag_retain(source->object.tag);
    if (tag != NULL && tag->on_unwritten_read != NULL)
        tag->on_unwritten_read(tag);
    source->first_word = first_word(&owner->object);
    source->read = trace;
    source->placement = window->placement;
    if (window->placement.side == SIDE_INSIDE) {
        source->unwritten =
            snapshot_take(start, window->snapshot.start - start, window->snapshot.end - start, a - start);
        source->sample = take_sample(&owner->object, a, access);
    }
    read->base = window->span.start - start;
    read->is_shared = window->is_shared;
    return read;
}

/* Returns a hash of what a report would show of the host. */
static ULong find_host(ThreadId tid, const Object *guest, Object *host) {
    object_at(tid, guest->start, host);
    if (host->kind == OBJECT_UNKNOWN || host->tag != NULL || guest->start + guest->size > host->start + host->size)
        *host = (Object){.kind = OBJECT_UNKNOWN};
    return hash_add(hash_add((UWord)host->born, host->size), guest->start - host->start);
}

void fresh_at(ThreadId tid, Addr a, ReadAccess access, const Trace *read, Fresh *fresh) {
    Owner owner;
    if (!life_event_owner(a, &owner))
        owner_at(tid, a, &owner);
    const Object *object = &owner.object;
    Window window;
    if (LIKELY(!window_outside_block(a, &owner, &window)))
        find_window(object, a, &window);
    ULong hash = window.is_shared ? hash_appearance(&owner, &window) : hash_add(0, object->instance);
    hash = hash_add(hash_add(hash, (UWord)read + object->mark + ((UWord)window.placement.is_certain << 60)),
                    window.span.start - object->start);
    Object host;
    if (UNLIKELY(object->kind == OBJECT_LIFETIME))
        hash = hash_add(hash, find_host(tid, object, &host));
    const Node *node = node_find(hash);
    if (node == NULL) {
        ReadNode *added = add_source(hash, &owner, &window, read, a, access);
        if (added != NULL && object->kind == OBJECT_LIFETIME) {
            added->source.host = VG_(malloc)("undefgrind.host", sizeof host);
            *added->source.host = host;
        }
        node = (const Node *)added;
    }
    fresh->stamp = shadow_stamp_at(a);
    fresh->span = span_overlap(window.span, owner.visible);
    fresh->is_frame = object->kind == OBJECT_STACK || object->kind == OBJECT_UNKNOWN || object->event != NULL;
    fresh->base = origin_with_node((Origin){POSITION_BIAS}, node != NULL ? node->id : ORIGIN_NODE_UNKNOWN).raw;
    fresh->base -= 8 * window.span.start;
    if (window.is_shared && !fresh->is_frame)
        fresh->base += object->instance << SERIAL_SHIFT & SERIAL_MASK;
}

/* May lie a little outside the object. */
static Long bit_in_object(const ReadNode *read, Origin origin) {
    ULong position = origin.raw & (read->is_shared ? (1ULL << SERIAL_SHIFT) - 1 : ORIGIN_POSITION_MASK);
    return (Long)(8 * read->base + position) - POSITION_BIAS;
}

static const ReadNode *read_node_of(Origin origin) {
    const Node *node = origin_is_mixed(origin) ? NULL : nodes[origin_node(origin)];
    return node != NULL ? node->read : NULL;
}

const Source *origin_source(Origin origin, ULong *bit_offset) {
    const ReadNode *read = read_node_of(origin);
    if (read == NULL)
        return NULL;
    Long bit = bit_in_object(read, origin);
    Long last = VG_MAX(8 * (Long)read->source.object.size - 1, 0);
    *bit_offset = bit < 0 ? 0 : bit > last ? last : bit;
    return &read->source;
}

Long origin_byte_in_object(Origin origin) {
    return bit_in_object(read_node_of(origin), origin) >> 3;
}

Bool origin_explain(Origin origin, Provenance *provenance) {
    provenance->source = origin_source(origin, &provenance->bit_offset);
    if (provenance->source == NULL)
        return False;
    const Node *node = nodes[origin_node(origin)];
    provenance->n_copies = node->n_copies;
    provenance->copies_omitted = node->copies_omitted;
    provenance->times_zero = node->times_zero;
    for (; node->n_copies > 0; node = node->parent)
        provenance->copies[node->n_copies - 1] = node->copy;
    return True;
}

Bool origin_same_garbage(Origin a, Origin b) {
    if (origin_grain(a) != GRAIN_EXACT || origin_grain(b) != GRAIN_EXACT || ((a.raw ^ b.raw) & ORIGIN_POSITION_MASK))
        return False;
    const ReadNode *first = read_node_of(a);
    const ReadNode *second = read_node_of(b);
    if (first == NULL || second == NULL || first->is_shared != second->is_shared || first->base != second->base)
        return False;
    const Object *x = &first->source.object;
    const Object *y = &second->source.object;
    if (!first->is_shared)
        return x->instance == y->instance;
    return x->kind == y->kind && x->size == y->size && (x->kind == OBJECT_STACK || x->born == y->born);
}
