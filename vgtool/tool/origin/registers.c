/* Reads and writes the shadow of registers, with its origins. */
#include "origin/flow.h"

#include "base/bytes.h"
#include "shadow/thread.h"

void registers_read(ThreadId tid, UInt offset, UInt size, Shadow *out) {
    const RegisterFile *file = &thread_get(tid)->registers;
    out->undefined = (Bits){{0}};
    bytes_move(out->undefined.u8, file->undefined + offset, size);
    for (UInt slot = 0; 4 * slot < size; slot++) {
        if (offset % 4 == 0) {
            out->origin[slot] = file->origin[offset / 4 + slot];
            continue;
        }
        Origin bytes[4];
        for (UInt i = 0, at = offset + 4 * slot; i < 4; i++, at++)
            bytes[i] = out->undefined.u8[4 * slot + i] ? origin_of_byte(file->origin[at / 4], at % 4) : ORIGIN_UNKNOWN;
        out->origin[slot] = origin_pack(bytes, out->undefined.u32[slot]);
    }
}

/* Writes bytes [from, to) of one slot from `in`, whose first byte lies at `offset`. */
static void write_part(RegisterFile *file, UInt from, UInt to, UInt offset, const Shadow *in) {
    UInt first = from / 4 * 4;
    Origin bytes[4];
    for (UInt at = first; at < first + 4; at++) {
        Bool is_new = at >= from && at < to;
        if (is_new)
            file->undefined[at] = in->undefined.u8[at - offset];
        if (file->undefined[at] == 0)
            bytes[at % 4] = ORIGIN_UNKNOWN;
        else if (is_new)
            bytes[at % 4] = origin_of_byte(in->origin[(at - offset) / 4], (at - offset) % 4);
        else
            bytes[at % 4] = origin_of_byte(file->origin[at / 4], at % 4);
    }
    file->origin[first / 4] = origin_pack(bytes, *(const UInt *)(file->undefined + first));
}

void registers_write(ThreadId tid, UInt offset, UInt size, const Shadow *in) {
    Thread *thread = thread_get(tid);
    RegisterFile *file = &thread->registers;
    for (UInt at = offset, next; at < offset + size; at = next) {
        next = at / 4 * 4 + 4 < offset + size ? at / 4 * 4 + 4 : offset + size;
        if (arch_units_in(at, 1) == 0)
            continue;
        if (offset % 4 == 0 && next == at + 4) {
            *(UInt *)(file->undefined + at) = in->undefined.u32[(at - offset) / 4];
            file->origin[at / 4] = in->origin[(at - offset) / 4];
        } else {
            write_part(file, at, next, offset, in);
        }
    }
    registers_recount(thread, arch_units_in(offset, size));
}
