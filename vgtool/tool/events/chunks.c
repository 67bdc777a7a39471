/* The blocks of a client's own allocator, as it describes them with MALLOCLIKE and MEMPOOL requests. */
#include "pub_tool_basics.h"
#include "pub_tool_hashtable.h"
#include "pub_tool_mallocfree.h"

#include "valgrind.h"

#include "events/events.h"
#include "finding/report.h"
#include "memory/owner.h"
#include "shadow/shadow.h"
#include "vgcore/client.h"

typedef struct Chunk {
    struct Chunk *next;
    Addr start;
    SizeT size;
    const Trace *born;
} Chunk;

typedef struct Pool {
    struct Pool *next;
    Addr anchor;
    VgHashTable *chunks;
    Bool is_zeroed;
    Bool frees_inner_blocks; /* those of MALLOCLIKE that lie in a chunk */
} Pool;

static VgHashTable *pools;
static VgHashTable *blocks; /* of MALLOCLIKE */

static void lay(ThreadId tid, const Chunk *chunk, const Trace *freed) {
    ObjectKind kind = freed != NULL ? OBJECT_FREED : OBJECT_POOL;
    region_add(tid, &(Object){kind, chunk->start, chunk->size, .born = chunk->born, .freed = freed});
}

static void add_chunk(ThreadId tid, VgHashTable *table, Addr start, SizeT size, Bool is_zeroed) {
    if (!request_range_is_mapped("a custom allocator's block", start, size))
        return;
    Chunk *chunk = VG_(malloc)("undefgrind.chunk", sizeof *chunk);
    *chunk = (Chunk){.start = start, .size = size, .born = trace_of_thread(tid)};
    VG_(HT_add_node)(table, chunk);
    lay(tid, chunk, NULL);
    (is_zeroed ? shadow_mark_defined : shadow_mark_fresh)(start, size);
}

static void end_chunk(ThreadId tid, Chunk *chunk) {
    if (client_is_mapped(chunk->start, chunk->size)) {
        lay(tid, chunk, trace_of_thread(tid));
        shadow_mark_fresh(chunk->start, chunk->size);
    }
    VG_(free)(chunk);
}

/* Ends the chunks that start inside the span, or those that lie outside it. */
static void end_chunks(ThreadId tid, VgHashTable *table, Span span, Bool inside) {
    VG_(HT_ResetIter)(table);
    for (Chunk *chunk; (chunk = VG_(HT_Next)(table)) != NULL;) {
        Span kept = span_overlap(span, (Span){chunk->start, chunk->start + chunk->size});
        if (inside ? span_holds(span, chunk->start) : kept.start >= kept.end) {
            VG_(HT_remove_at_Iter)(table);
            end_chunk(tid, chunk);
        }
    }
}

static void free_chunk(ThreadId tid, VgHashTable *table, Addr start, Bool with_inner_blocks) {
    Chunk *chunk = table != NULL ? VG_(HT_remove)(table, start) : NULL;
    if (chunk == NULL) {
        report_invalid_free(tid, trace_of_thread(tid), start);
        return;
    }
    if (with_inner_blocks)
        end_chunks(tid, blocks, (Span){start, start + chunk->size}, True);
    end_chunk(tid, chunk);
}

/* Returns NULL if there is no such chunk. Changes no definedness. */
static Chunk *change_chunk(ThreadId tid, VgHashTable *table, Addr old_start, Addr start, SizeT size) {
    if (!request_range_is_mapped("a custom allocator's block", start, size))
        return NULL;
    Chunk *chunk = table != NULL ? VG_(HT_remove)(table, old_start) : NULL;
    if (chunk == NULL) {
        report_invalid_free(tid, trace_of_thread(tid), old_start);
        return NULL;
    }
    chunk->start = start;
    chunk->size = size;
    VG_(HT_add_node)(table, chunk);
    lay(tid, chunk, NULL);
    return chunk;
}

static void resize_block(ThreadId tid, Addr start, SizeT old_size, SizeT size) {
    const Chunk *chunk = VG_(HT_lookup)(blocks, start);
    if (chunk != NULL && chunk->size != old_size) {
        report_invalid_free(tid, trace_of_thread(tid), start);
        return;
    }
    SizeT kept = size < old_size ? size : old_size;
    if (change_chunk(tid, blocks, start, start, size) != NULL && client_is_mapped(start, old_size))
        shadow_mark_fresh(start + kept, size + old_size - 2 * kept);
}

static void create_pool(Addr anchor, Bool is_zeroed, UWord flags) {
    Pool *pool = VG_(malloc)("undefgrind.pool", sizeof *pool);
    *pool = (Pool){NULL, anchor, VG_(HT_construct)("undefgrind.chunks"), is_zeroed, flags & VALGRIND_MEMPOOL_AUTO_FREE};
    VG_(HT_add_node)(pools, pool);
}

static void destroy_pool(ThreadId tid, Pool *pool) {
    end_chunks(tid, pool->chunks, (Span){0, 0}, False);
    VG_(HT_destruct)(pool->chunks, VG_(free));
    VG_(free)(VG_(HT_remove)(pools, pool->anchor));
}

static void handle_pool_request(ThreadId tid, Pool *pool, const UWord *arguments) {
    switch (arguments[0]) {
    case VG_USERREQ__DESTROY_MEMPOOL:
        destroy_pool(tid, pool);
        break;
    case VG_USERREQ__MEMPOOL_ALLOC:
        add_chunk(tid, pool->chunks, arguments[2], arguments[3], pool->is_zeroed);
        break;
    case VG_USERREQ__MEMPOOL_FREE:
        free_chunk(tid, pool->chunks, arguments[2], pool->frees_inner_blocks);
        break;
    case VG_USERREQ__MEMPOOL_TRIM:
        end_chunks(tid, pool->chunks, (Span){arguments[2], arguments[2] + arguments[3]}, False);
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

Bool chunks_handle_request(ThreadId tid, const UWord *arguments, UWord *result) {
    if (pools == NULL) {
        pools = VG_(HT_construct)("undefgrind.pools");
        blocks = VG_(HT_construct)("undefgrind.chunks");
    }
    *result = 0;
    Pool *pool = VG_(HT_lookup)(pools, arguments[1]);
    switch (arguments[0]) {
    case VG_USERREQ__MALLOCLIKE_BLOCK:
        add_chunk(tid, blocks, arguments[1], arguments[2], (Int)arguments[4] != 0);
        return True;
    case VG_USERREQ__RESIZEINPLACE_BLOCK:
        resize_block(tid, arguments[1], arguments[2], arguments[3]);
        return True;
    case VG_USERREQ__FREELIKE_BLOCK:
        free_chunk(tid, blocks, arguments[1], False);
        return True;
    case VG_USERREQ__CREATE_MEMPOOL:
        create_pool(arguments[1], (Int)arguments[3] != 0, arguments[4]);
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
        return True;
    default:
        return False;
    }
}
