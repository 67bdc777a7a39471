#include "codegen/path_index.h"

#include "pub_tool_mallocfree.h"
#include "pub_tool_oset.h"

#include "vgcore/core.h"

typedef struct PathPart {
    Addr start, end;
    BlockProfile *path;
    struct PathPart *next; /* of the same path */
} PathPart;

/* In the order of their starts. */
static OSet *parts;

static Word compare(const void *key, const void *element) {
    const PathPart *left = key;
    const PathPart *right = element;
    if (left->start != right->start)
        return left->start < right->start ? -1 : 1;
    return (Addr)left->path < (Addr)right->path ? -1 : left->path != right->path;
}

void path_index_add(BlockProfile *path, const BasicBlock *part) {
    if (parts == NULL)
        parts = VG_(OSetGen_Create_With_Pool)(0, compare, VG_(malloc), "undefgrind.paths", VG_(free), 1000,
                                              sizeof(PathPart));
    PathPart added = {part->start, part->end, path, path->parts};
    if (VG_(OSetGen_Contains)(parts, &added))
        return;
    path->parts = VG_(OSetGen_AllocNode)(parts, sizeof added);
    *path->parts = added;
    VG_(OSetGen_Insert)(parts, path->parts);
}

void path_index_remove(BlockProfile *path) {
    while (path->parts != NULL) {
        PathPart *part = path->parts;
        path->parts = part->next;
        VG_(OSetGen_FreeNode)(parts, VG_(OSetGen_Remove)(parts, part));
    }
}

static BlockProfile *first_path_in(Addr start, SizeT size) {
    PathPart lowest = {.start = start > BASIC_BLOCK_MOST_BYTES ? start - BASIC_BLOCK_MOST_BYTES : 0};
    VG_(OSetGen_ResetIterAt)(parts, &lowest);
    for (const PathPart *part; (part = VG_(OSetGen_Next)(parts)) != NULL;)
        if (part->end > start)
            return part->start <= start || part->start - start < size ? part->path : NULL;
    return NULL;
}

void path_index_discard(Addr start, SizeT size) {
    for (BlockProfile *path; parts != NULL && size != 0 && (path = first_path_in(start, size)) != NULL;) {
        path_index_remove(path);
        core_discard_first_blocks(path->ip);
    }
}
