#include "memory/ended_tensors.h"

#include "pub_tool_mallocfree.h"

#include "memory/blocks.h"
#include "memory/owner.h"

enum { MOST_ENDED = 4096 };

typedef struct {
    Span tensor, block;
    const Trace *tensor_born, *block_born;
    Tag *tag;
} EndedTensor;

/* A ring, in which the newest takes the place of the oldest. */
static EndedTensor *ended;
static ULong n_ended;

static Span span_of(const Object *object) {
    return (Span){object->start, object->start + object->size};
}

/* A framework may end a tensor just before it frees the block. A part of a block that lives on may be used anew. */
void ended_tensors_add(const Object *tensor) {
    Object block;
    if (!blocks_object_at(tensor->start, &block) || (block.kind != OBJECT_FREED && block.size != tensor->size))
        return;
    if (ended == NULL)
        ended = VG_(calloc)("undefgrind.ended_tensors", MOST_ENDED, sizeof *ended);
    EndedTensor *entry = &ended[n_ended++ % MOST_ENDED];
    tag_release(entry->tag);
    *entry = (EndedTensor){span_of(tensor), span_of(&block), tensor->born, block.born, tag_retain(tensor->tag)};
}

void ended_tensors_find(Addr a, Object *block) {
    for (ULong age = 1; age <= n_ended && age <= MOST_ENDED; age++) {
        const EndedTensor *entry = &ended[(n_ended - age) % MOST_ENDED];
        if (span_holds(entry->tensor, a) && entry->block_born == block->born && entry->block.start == block->start &&
            entry->block.end == block->start + block->size) {
            block->start = entry->tensor.start;
            block->size = entry->tensor.end - entry->tensor.start;
            block->born = entry->tensor_born;
            block->tag = entry->tag;
            return;
        }
    }
}
