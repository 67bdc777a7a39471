/* The blocks of a client's own allocator, as it describes them with MALLOCLIKE and MEMPOOL requests. */
#include "pub_tool_basics.h"
#include "pub_tool_hashtable.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_mallocfree.h"

#include "valgrind.h"

#include "events/events.h"
#include "events/leaks.h"
#include "finding/report.h"
#include "memory/blocks.h"
#include "memory/owner.h"
#include "shadow/shadow.h"
#include "vgcore/client.h"

typedef struct Chunk {
    struct Chunk *next;
    Addr start;
    SizeT size;
    UInt red_zone; /* in bytes, on each side */
    const Trace *born;
} Chunk;

typedef struct Pool {
    struct Pool *next;
    Addr anchor;
    VgHashTable *chunks;
    UInt red_zone;
    Bool is_zeroed;
    Bool frees_inner_blocks; /* those of MALLOCLIKE that lie in a chunk */
} Pool;

static VgHashTable *pools;
static VgHashTable *blocks; /* of MALLOCLIKE */

static void lay(ThreadId tid, const Chunk *chunk, const Trace *freed) {
    ObjectKind kind = freed != NULL ? OBJECT_FREED : OBJECT_POOL;
    region_add(tid, &(Object){kind, chunk->start, chunk->size, .born = chunk->born, .freed = freed});
}

/* Memcheck's heap has room for a red zone beside each block. Here that would be the next block, so it is left out. */
static void forbid_red_zones(ThreadId tid, const Chunk *chunk) {
    if (chunk->red_zone == 0)
        return;
    Addr end = chunk->start + chunk->size;
    Span zones[] = {{chunk->start - chunk->red_zone, chunk->start}, {end, end + chunk->red_zone}};
    Object block;
    Span room =
        blocks_object_at(chunk->start, &block) ? (Span){block.start, block.start + block.size} : (Span){0, ~0UL};
    for (UInt i = 0; i < 2; i++) {
        Span zone = span_overlap(zones[i], room);
        if (zone.start < zone.end && client_is_mapped(zone.start, zone.end - zone.start))
            request_forbid(tid, zone.start, zone.end - zone.start);
    }
}

static void add_chunk(ThreadId tid, VgHashTable *table, Chunk given, Bool is_zeroed) {
    if (!request_range_is_mapped("a custom allocator's block", given.start, given.size))
        return;
    Chunk *chunk = VG_(malloc)("undefgrind.chunk", sizeof *chunk);
    *chunk = given;
    chunk->born = trace_of_thread(tid);
    VG_(HT_add_node)(table, chunk);
    blocks_usage.blocks++;
    blocks_usage.bytes += chunk->size;
    lay(tid, chunk, NULL);
    if (chunk->size != 0)
        (is_zeroed ? shadow_mark_defined : shadow_mark_fresh)(chunk->start, chunk->size);
    forbid_red_zones(tid, chunk);
}

static void mark_freed(ThreadId tid, const Chunk *chunk, Span part) {
    if (part.start >= part.end || !client_is_mapped(part.start, part.end - part.start))
        return;
    lay(tid, &(Chunk){.start = part.start, .size = part.end - part.start, .born = chunk->born}, trace_of_thread(tid));
    shadow_mark_fresh(part.start, part.end - part.start);
}

static Span span_of(const Chunk *chunk) {
    return (Span){chunk->start, chunk->start + chunk->size};
}

static void end_chunk(ThreadId tid, Chunk *chunk) {
    mark_freed(tid, chunk, span_of(chunk));
    forbid_red_zones(tid, chunk);
    VG_(free)(chunk);
}

static void end_blocks_inside(ThreadId tid, Span span) {
    VG_(HT_ResetIter)(blocks);
    for (Chunk *chunk; (chunk = VG_(HT_Next)(blocks)) != NULL;) {
        if (span_holds(span, chunk->start) && span_of(chunk).end <= span.end) {
            VG_(HT_remove_at_Iter)(blocks);
            end_chunk(tid, chunk);
        }
    }
}

/* Ends the chunks that lie outside the span, and cuts to it those that lie partly outside. */
static void trim_pool(ThreadId tid, Pool *pool, Span span) {
    Chunk *cut_chunks = NULL;
    VG_(HT_ResetIter)(pool->chunks);
    for (Chunk *chunk; (chunk = VG_(HT_Next)(pool->chunks)) != NULL;) {
        Span whole = span_of(chunk);
        if (span_holds(span, whole.start) && whole.end <= span.end)
            continue;
        VG_(HT_remove_at_Iter)(pool->chunks);
        Span kept = span_overlap(span, whole);
        if (kept.start >= kept.end) {
            end_chunk(tid, chunk);
            continue;
        }
        mark_freed(tid, chunk, (Span){whole.start, kept.start});
        mark_freed(tid, chunk, (Span){kept.end, whole.end});
        *chunk = (Chunk){cut_chunks, kept.start, kept.end - kept.start, chunk->red_zone, chunk->born};
        cut_chunks = chunk;
    }
    /* Their keys may have changed, and nothing may be added to a table while it is walked. */
    for (Chunk *next; cut_chunks != NULL; cut_chunks = next) {
        next = cut_chunks->next;
        VG_(HT_add_node)(pool->chunks, cut_chunks);
    }
}

/* Takes the chunk out of its table. With none, reports an invalid free and returns NULL. */
static Chunk *take_chunk(ThreadId tid, VgHashTable *table, Addr start) {
    Chunk *chunk = VG_(HT_remove)(table, start);
    if (chunk == NULL)
        report_invalid_free(tid, trace_of_thread(tid), start);
    return chunk;
}

static void free_pool_chunk(ThreadId tid, Pool *pool, Addr start) {
    Chunk *chunk = take_chunk(tid, pool->chunks, start);
    if (chunk == NULL)
        return;
    if (pool->frees_inner_blocks)
        end_blocks_inside(tid, span_of(chunk));
    end_chunk(tid, chunk);
}

static void free_block(ThreadId tid, Addr start, UInt red_zone) {
    Chunk *chunk = take_chunk(tid, blocks, start);
    if (chunk == NULL)
        return;
    chunk->red_zone = red_zone;
    end_chunk(tid, chunk);
}

/* Returns NULL if there is no such chunk. Changes no definedness. */
static Chunk *change_chunk(ThreadId tid, VgHashTable *table, Addr old_start, Addr start, SizeT size) {
    if (!request_range_is_mapped("a custom allocator's block", start, size))
        return NULL;
    Chunk *chunk = take_chunk(tid, table, old_start);
    if (chunk == NULL)
        return NULL;
    chunk->start = start;
    chunk->size = size;
    VG_(HT_add_node)(table, chunk);
    lay(tid, chunk, NULL);
    return chunk;
}

static void resize_block(ThreadId tid, Addr start, SizeT old_size, SizeT size, UInt red_zone) {
    Chunk *chunk = VG_(HT_lookup)(blocks, start);
    if (chunk != NULL && (chunk->size != old_size || size == 0)) {
        report_invalid_free(tid, trace_of_thread(tid), start);
        return;
    }
    if ((chunk != NULL && size == old_size) || change_chunk(tid, blocks, start, start, size) == NULL)
        return;
    if (size > old_size) {
        shadow_mark_fresh(start + old_size, size - old_size);
    } else if (client_is_mapped(start, old_size)) {
        region_set_mark(start + size, old_size - size, MARK_NO_ACCESS);
        shadow_mark_fresh(start + size, old_size - size);
    }
    forbid_red_zones(tid, &(Chunk){.start = start, .size = size, .red_zone = red_zone});
}

static void create_pool(Addr anchor, UInt red_zone, Bool is_zeroed, UWord flags) {
    if (VG_(HT_lookup)(pools, anchor) != NULL)
        request_warn("Warning: CREATE_MEMPOOL: there is a pool at 0x%lx already\n", anchor);
    Pool *pool = VG_(malloc)("undefgrind.pool", sizeof *pool);
    *pool = (Pool){.anchor = anchor,
                   .chunks = VG_(HT_construct)("undefgrind.chunks"),
                   .red_zone = red_zone,
                   .is_zeroed = is_zeroed,
                   .frees_inner_blocks = (flags & VALGRIND_MEMPOOL_AUTO_FREE) != 0};
    VG_(HT_add_node)(pools, pool);
}

static void destroy_pool(ThreadId tid, Pool *pool) {
    trim_pool(tid, pool, (Span){0, 0});
    VG_(HT_destruct)(pool->chunks, VG_(free));
    VG_(free)(VG_(HT_remove)(pools, pool->anchor));
}

static void handle_pool_request(ThreadId tid, Pool *pool, const UWord *arguments) {
    switch (arguments[0]) {
    case VG_USERREQ__DESTROY_MEMPOOL:
        destroy_pool(tid, pool);
        break;
    case VG_USERREQ__MEMPOOL_ALLOC:
        add_chunk(tid, pool->chunks, (Chunk){NULL, arguments[2], arguments[3], pool->red_zone, NULL}, pool->is_zeroed);
        break;
    case VG_USERREQ__MEMPOOL_FREE:
        free_pool_chunk(tid, pool, arguments[2]);
        break;
    case VG_USERREQ__MEMPOOL_TRIM:
        trim_pool(tid, pool, (Span){arguments[2], arguments[2] + VG_MIN(arguments[3], ~arguments[2])});
        break;
    case VG_USERREQ__MEMPOOL_CHANGE:
        change_chunk(tid, pool->chunks, arguments[2], arguments[3], arguments[4]);
        break;
    default:
        VG_(HT_remove)(pools, pool->anchor);
        pool->anchor = arguments[2];
        VG_(HT_add_node)(pools, pool);
    }
}

static void visit_table(VgHashTable *table, ObjectVisitor visit) {
    VG_(HT_ResetIter)(table);
    for (const Chunk *chunk; (chunk = VG_(HT_Next)(table)) != NULL;)
        visit(&(Object){OBJECT_POOL, chunk->start, chunk->size, .born = chunk->born});
}

void chunks_visit_live(ObjectVisitor visit) {
    if (pools == NULL)
        return;
    visit_table(blocks, visit);
    VG_(HT_ResetIter)(pools);
    for (const Pool *pool; (pool = VG_(HT_Next)(pools)) != NULL;)
        visit_table(pool->chunks, visit);
}

Bool chunks_handle_request(ThreadId tid, const UWord *arguments, UWord *result) {
    if (pools == NULL) {
        pools = VG_(HT_construct)("undefgrind.pools");
        blocks = VG_(HT_construct)("undefgrind.chunks");
    }
    *result = 0;
    Pool *pool = VG_(HT_lookup)(pools, arguments[1]);
    switch (arguments[0]) {
    case VG_USERREQ__MALLOCLIKE_BLOCK:
        if (arguments[1] != 0)
            add_chunk(tid, blocks, (Chunk){NULL, arguments[1], arguments[2], arguments[3], NULL},
                      (Int)arguments[4] != 0);
        return True;
    case VG_USERREQ__RESIZEINPLACE_BLOCK:
        if (arguments[1] != 0)
            resize_block(tid, arguments[1], arguments[2], arguments[3], arguments[4]);
        return True;
    case VG_USERREQ__FREELIKE_BLOCK:
        if (arguments[1] != 0)
            free_block(tid, arguments[1], arguments[2]);
        return True;
    case VG_USERREQ__CREATE_MEMPOOL:
        create_pool(arguments[1], arguments[2], (Int)arguments[3] != 0, arguments[4]);
        return True;
    case VG_USERREQ__MEMPOOL_EXISTS:
        *result = pool != NULL;
        return True;
    case VG_USERREQ__DESTROY_MEMPOOL:
    case VG_USERREQ__MEMPOOL_ALLOC:
    case VG_USERREQ__MEMPOOL_FREE:
    case VG_USERREQ__MEMPOOL_TRIM:
    case VG_USERREQ__MEMPOOL_CHANGE:
    case VG_USERREQ__MOVE_MEMPOOL:
        if (pool != NULL)
            handle_pool_request(tid, pool, arguments);
        else
            request_warn("Warning: a MEMPOOL request was ignored: there is no pool at 0x%lx\n", arguments[1]);
        return True;
    default:
        return False;
    }
}
