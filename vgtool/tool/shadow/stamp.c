#include "shadow/stamp.h"

#include "pub_tool_libcbase.h"

#include "base/bytes.h"

/* The flags of those bytes outside [start, end) whose stored origins are in use. */
static UChar origins_beside(Addr slot, Addr start, Addr end) {
    UChar kept = 0;
    for (UInt i = 0; i < SHADOW_SLOT_BYTES; i++)
        kept |= (slot + i - start >= end - start && *shadow_bits(slot + i) != 0) << i;
    return kept & *shadow_flags(slot);
}

void shadow_stamp(Addr a, SizeT size, ULong stamp) {
    Addr end = a + size;
    bytes_fill(shadow_bits(a), 0xFF, size);
    for (Addr chunk = VG_ROUNDDN(a, SHADOW_CHUNK_BYTES); chunk < end; chunk += SHADOW_CHUNK_BYTES)
        shadow_note_origin(chunk);
    for (Addr slot = VG_ROUNDDN(a, SHADOW_SLOT_BYTES); slot < end; slot += SHADOW_SLOT_BYTES) {
        UChar kept = slot < a || slot + SHADOW_SLOT_BYTES > end ? origins_beside(slot, a, end) : 0;
        *shadow_flags(slot) = kept != 0 ? kept : SHADOW_FLAG_STAMP;
        if (kept == 0)
            *shadow_origin_slot(slot) = stamp;
    }
}

Bool shadow_is_untouched(Addr a, SizeT size) {
    if (shadow_undefined_prefix(a, size) < size)
        return False;
    for (Addr slot = VG_ROUNDDN(a, SHADOW_SLOT_BYTES); slot < a + size; slot += SHADOW_SLOT_BYTES) {
        if (*shadow_flags(slot) & (SHADOW_FLAG_STORED | SHADOW_FLAG_STAMP))
            return False;
    }
    return True;
}
