/* Does to shadow what memmove and realloc do to data: the functions of origin/flow.h for ranges of any length. */
#include "origin/quick.h"
#include "shadow/shadow.h"

typedef struct {
    ThreadId tid;
    Site reader, writer;
} Mover;

static void move_piece(Mover *mover, Addr to, Addr from, UInt size) {
    Shadow piece = {0};
    Bool is_full = size == VALUE_MAX_BYTES;
    if (!is_full || !quick_read(&mover->reader, from, VALUE_MAX_BYTES, &piece))
        site_load(&mover->reader, mover->tid, from, size, &piece);
    if (!is_full || piece.undefined.u32[0] == 0 || !quick_write(&mover->writer, to, VALUE_MAX_BYTES, &piece))
        site_write(&mover->writer, mover->tid, to, size, &piece);
}

/* Goes from the lowest address up, in pieces that are aligned to the target's slots. */
static void move_upward(Mover *mover, Addr to, Addr from, SizeT size) {
    for (SizeT done = 0; done < size;) {
        SizeT defined = shadow_defined_prefix(from + done, size - done);
        if (defined >= VALUE_MAX_BYTES) {
            defined -= (to + done + defined) % SHADOW_SLOT_BYTES;
            shadow_mark_defined(to + done, defined);
            done += defined;
        }
        UInt misalignment = (to + done) % SHADOW_SLOT_BYTES;
        SizeT piece = misalignment != 0 ? SHADOW_SLOT_BYTES - misalignment : VALUE_MAX_BYTES;
        piece = piece < size - done ? piece : size - done;
        move_piece(mover, to + done, from + done, piece);
        done += piece;
    }
}

static void move_downward(Mover *mover, Addr to, Addr from, SizeT size) {
    while (size > 0) {
        UInt misalignment = (to + size) % SHADOW_SLOT_BYTES;
        SizeT piece = misalignment != 0 ? misalignment : VALUE_MAX_BYTES;
        piece = piece < size ? piece : size;
        size -= piece;
        move_piece(mover, to + size, from + size, piece);
    }
}

static void move_undefined(ThreadId tid, Addr to, Addr from, SizeT size) {
    Mover mover = {tid, .reader.access = {{from, from + size}, .is_range = True}};
    site_epoch++;
    (to - from < size ? move_downward : move_upward)(&mover, to, from, size);
}

void flow_copy(ThreadId tid, Addr to, Addr from, SizeT size) {
    if (shadow_defined_prefix(from, size) == size)
        shadow_mark_defined(to, size);
    else if (to != from)
        move_undefined(tid, to, from, size);
}

void flow_move_block(ThreadId tid, Addr to, Addr from, SizeT size) {
    for (SizeT done = 0; done < size;) {
        SizeT piece = SHADOW_CHUNK_BYTES - (from + done) % SHADOW_CHUNK_BYTES;
        piece = piece < size - done ? piece : size - done;
        if (piece < SHADOW_CHUNK_BYTES || shadow_chunk_has_origins(from + done) ||
            shadow_undefined_prefix(from + done, piece) < piece)
            flow_copy(tid, to + done, from + done, piece);
        done += piece;
    }
}

void flow_hand_over(ThreadId tid, Addr a, SizeT size, Tag *into) {
    site_epoch++;
    Mover mover = {tid, .writer = {.epoch = site_epoch, .target = {a, a + size}, .into = into, .is_hand_over = True}};
    move_upward(&mover, a, a, size);
}
