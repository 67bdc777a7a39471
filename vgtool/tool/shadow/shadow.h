/* Definedness of memory: one shadow bit for each bit, 1 = undefined, at a fixed distance from the client's byte.

   The client gets the addresses below SHADOW_CLIENT_LIMIT. Three arrays mirror them:
     bits     one byte for each byte
     origins  one Origin for each aligned 4 bytes (a slot)
     flags    one byte for each slot: which of its bytes have their origin in `origins`
   An undefined byte whose flag is clear is fresh: it was never written, and its origin is whatever object owns the
   address when it is read. */
#ifndef UNDEFGRIND_SHADOW_SHADOW_H
#define UNDEFGRIND_SHADOW_SHADOW_H

#include "pub_tool_basics.h"

#define SHADOW_TIB (1ULL << 40)
#define SHADOW_CLIENT_LIMIT (8 * SHADOW_TIB)
/* A processor looks only at an address's low 12 or 28 bits to predict which store a load depends on, and where it
   lies in the cache. Without the skew it would mistake a byte and its shadow for each other at every access. */
#define SHADOW_SKEW 0x1235800
#define SHADOW_BITS_BASE (16 * SHADOW_TIB + SHADOW_SKEW)
#define SHADOW_FLAGS_BASE (2 * SHADOW_BITS_BASE) /* so that one register, scaled, gives both */
#define SHADOW_ORIGINS_BASE (48 * SHADOW_TIB)

enum {
    SHADOW_SLOT_BYTES = 4,
    SHADOW_FLAG_STORED = 0x0F, /* bit i: byte i of the slot has a stored origin */
    SHADOW_FLAG_SERIAL = 0x10, /* no byte has; the origin slot holds the serial number of this fresh stack word */
    SHADOW_FLAG_STAMP = 0x20,  /* no byte has; the origin slot holds a stamp: see shadow/stamp.h */
};

static inline UChar *shadow_bits(Addr a) {
    return (UChar *)(a + SHADOW_BITS_BASE);
}

static inline UChar *shadow_flags(Addr a) {
    return (UChar *)(a / SHADOW_SLOT_BYTES + SHADOW_FLAGS_BASE);
}

static inline ULong *shadow_origin_slot(Addr a) {
    return (ULong *)SHADOW_ORIGINS_BASE + a / SHADOW_SLOT_BYTES;
}

/* Whether the whole range has shadow. Every other function here requires it. */
static inline Bool shadow_covers(Addr a, SizeT size) {
    return a < SHADOW_CLIENT_LIMIT && size <= SHADOW_CLIENT_LIMIT - a;
}

/* Reserves the arrays. Returns 0, or the errno value that says why there is no room. */
UWord shadow_init(void);

void shadow_mark_defined(Addr a, SizeT size);

/* The same for whole pages that were just mapped or unmapped. Gives their shadow's memory back. */
void shadow_reset_pages(Addr a, SizeT size);

/* Makes the range undefined and fresh. A large range costs no memory until it is written. */
void shadow_mark_fresh(Addr a, SizeT size);

/* Fills a part of any shadow array with 0 or 0xFF. A large part costs no memory until it is written. */
void shadow_array_fill(UChar *shadow, SizeT size, UChar byte);

/* Asks for huge pages for the bits of the range, which saves misses of the TLB. Use it only where all of the range is
   going to be written, since it wastes memory elsewhere. */
void shadow_prefer_huge_pages(Addr a, SizeT size);

/* The distance to the first byte with an undefined bit, or `size` if there is none. */
SizeT shadow_defined_prefix(Addr a, SizeT size);

/* The distance to the first byte with a defined bit, or `size` if there is none. */
SizeT shadow_undefined_prefix(Addr a, SizeT size);

/* Memory is divided into chunks, and only those that were noted here may hold stored origins. */
enum { SHADOW_CHUNK_BYTES = 1 << 16 };
#define SHADOW_CHUNKS_BASE (40 * SHADOW_TIB)

static inline Bool shadow_chunk_has_origins(Addr a) {
    return ((const UChar *)SHADOW_CHUNKS_BASE)[a / SHADOW_CHUNK_BYTES];
}

void shadow_add_chunk(Addr a);

/* Call before setting a flag for the byte at `a`. */
static inline void shadow_note_origin(Addr a) {
    if (UNLIKELY(!shadow_chunk_has_origins(a)))
        shadow_add_chunk(a);
}

/* Visits the stored origin of each slot that has undefined bits, and forgets all others.
   Returns the number of chunks that still hold some. */
SizeT shadow_visit_origins(void (*visit)(ULong origin));

#endif
