/* Does to shadow what memmove and realloc do to data: the functions of origin/flow.h for ranges of any length. */
#include "origin/quick.h"
#include "shadow/shadow.h"
#include "vgcore/translate.h"

typedef struct {
    ThreadId tid;
    Site reader, writer;
    Shadow piece;
} Mover;

static inline Bool is_defined(const Bits *undefined) {
    Bytes16 any = ((const Bytes16 *)undefined)[0] | ((const Bytes16 *)undefined)[1];
    return (any[0] | any[1]) == 0;
}

/* Returns whether the piece was defined. */
static Bool move_piece(Mover *mover, Addr to, Addr from, UInt size) {
    Shadow *piece = &mover->piece;
    Bool is_quick = size == VALUE_MAX_BYTES && translate_makes_fast_code;
    if (!is_quick || !quick_read(&mover->reader, from, VALUE_MAX_BYTES, piece))
        site_load(&mover->reader, mover->tid, from, size, piece);
    Bool was_defined = is_defined(&piece->undefined);
    if (was_defined)
        bytes_fill(shadow_bits(to), 0, size);
    else if (!is_quick || !(quick_write(&mover->writer, to, VALUE_MAX_BYTES, piece) ||
                            quick_write_further(&mover->writer, to, VALUE_MAX_BYTES, piece)))
        site_write(&mover->writer, mover->tid, to, size, piece);
    return was_defined;
}

/* Goes from the lowest address up, in pieces that are aligned to the target's slots. */
static void move_upward(Mover *mover, Addr to, Addr from, SizeT size) {
    Bool may_skip = True;
    for (SizeT done = 0; done < size;) {
        SizeT defined = may_skip ? shadow_defined_prefix(from + done, size - done) : 0;
        if (defined >= VALUE_MAX_BYTES) {
            defined -= (to + done + defined) % SHADOW_SLOT_BYTES;
            shadow_mark_defined(to + done, defined);
            done += defined;
        }
        UInt misalignment = (to + done) % SHADOW_SLOT_BYTES;
        SizeT piece = misalignment != 0 ? SHADOW_SLOT_BYTES - misalignment : VALUE_MAX_BYTES;
        piece = piece < size - done ? piece : size - done;
        may_skip = move_piece(mover, to + done, from + done, piece);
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
