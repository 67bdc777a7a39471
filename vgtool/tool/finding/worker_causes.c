#include "finding/worker_causes.h"

#include "base/buffer.h"
#include "vgcore/shared_memory.h"

enum { N_SLOTS = 1 << 14, MAX_PROBES = 64 };

static ULong *claims; /* a hash table; 0 is an empty slot */

void worker_causes_share(void) {
    if (claims == NULL)
        claims = shared_memory_allocate(N_SLOTS * sizeof *claims);
}

Bool worker_causes_claim(ULong cause, const HChar *test) {
    ULong key = hash_string(hash_word(HASH_START, cause), test) | 1;
    for (UInt i = 0; claims != NULL && i < MAX_PROBES; i++) {
        ULong earlier = __sync_val_compare_and_swap(&claims[(key / 2 + i) % N_SLOTS], 0, key);
        if (earlier == 0 || earlier == key)
            return earlier == 0;
    }
    return True;
}
