/* For --check=bounds: a map with one bit for each byte of the client's memory, set where an access may be invalid.

   It is a filter that generated code can test. A clear bit means that the access is valid. A set bit may be out of
   date, so memory/bounds.h confirms it. Nothing here may be called while the check is off, when there is no map. */
#ifndef UNDEFGRIND_SHADOW_FORBIDDEN_H
#define UNDEFGRIND_SHADOW_FORBIDDEN_H

#include "base/bytes.h"
#include "shadow/shadow.h"

#define FORBIDDEN_MAP_BASE (4 * SHADOW_BITS_BASE) /* the register that gives the other arrays gives this one too */

/* One word of the map holds the bits of this many bytes, wherever they start. */
enum { FORBIDDEN_WORD_BYTES = 57 };

/* Reserves the map. Returns 0, or an errno value. */
UWord forbidden_init(void);

static inline UChar *forbidden_map(Addr a) {
    return (UChar *)(a / 8 + FORBIDDEN_MAP_BASE);
}

/* Bit i is that of the byte at a + i. `size` is at most FORBIDDEN_WORD_BYTES. */
static inline ULong forbidden_bits(Addr a, SizeT size) {
    return *(const Bytes8 *)forbidden_map(a) >> a % 8 & ((1ULL << size) - 1);
}

/* The distance to the first byte whose bit is set, or `size` if there is none. */
static inline SizeT forbidden_clear_prefix(Addr a, SizeT size) {
    enum { STEP = FORBIDDEN_WORD_BYTES / 8 * 8 };
    SizeT done = 0;
    while (size - done > STEP && forbidden_bits(a + done, STEP) == 0)
        done += STEP;
    ULong bits = forbidden_bits(a + done, size - done < STEP ? size - done : STEP);
    return bits != 0 ? done + __builtin_ctzll(bits) : size;
}

/* A large range costs no memory. */
void forbidden_set(Addr a, SizeT size, Bool is_forbidden);

#endif
