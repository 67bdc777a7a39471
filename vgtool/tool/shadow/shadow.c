#include "shadow/shadow.h"

#include "pub_tool_libcassert.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_vki.h"
#include "pub_tool_xarray.h"

#include "base/bytes.h"
#include "vgcore/core.h"

enum {
    /* From these sizes on, changing the mapping is cheaper than writing the shadow. */
    REMAP_MIN_BYTES = 4 << 20,
    RESET_MIN_BYTES = 64 << 10,
    /* Fresh shadow is a private view of one file of ones. Each piece takes one of the kernel's 65,530 mappings. */
    ONES_FILE_BYTES = 8 << 20,
    /* Guards read a little past an address that the client could read. */
    MARGIN_BYTES = 1 << 16,
};

static XArray *chunks; /* of Addr */

UWord shadow_init(void) {
    static const struct {
        Addr start;
        SizeT size;
    } arrays[] = {
        {SHADOW_BITS_BASE, SHADOW_CLIENT_LIMIT},
        {SHADOW_FLAGS_BASE, SHADOW_CLIENT_LIMIT / SHADOW_SLOT_BYTES},
        {SHADOW_CHUNKS_BASE, SHADOW_CLIENT_LIMIT / SHADOW_CHUNK_BYTES},
        {SHADOW_ORIGINS_BASE, SHADOW_CLIENT_LIMIT / SHADOW_SLOT_BYTES * sizeof(ULong)},
    };
    core_claim_addresses_from(SHADOW_CLIENT_LIMIT);
    chunks = VG_(newXA)(VG_(malloc), "undefgrind.chunks", VG_(free), sizeof(Addr));
    for (UInt i = 0; i < sizeof arrays / sizeof *arrays; i++) {
        UWord error = core_map_claimed(VG_PGROUNDDN(arrays[i].start) - MARGIN_BYTES,
                                       arrays[i].size + 2UL * MARGIN_BYTES, -1, False);
        if (error != 0)
            return error;
    }
    return 0;
}

static inline SizeT prefix_of(const UChar *bits, SizeT size, ULong word) {
    SizeT i = 0;
    for (; i + 32 <= size; i += 32) {
        Bytes16 differs = (*(const Bytes16 *)(bits + i) ^ word) | (*(const Bytes16 *)(bits + i + 16) ^ word);
        if (differs[0] | differs[1])
            break;
    }
    while (i + 8 <= size && *(const Bytes8 *)(bits + i) == word)
        i += 8;
    while (i < size && bits[i] == (UChar)word)
        i++;
    return i;
}

/* Reading a page that was never written costs no memory. */
static void fill_edge(Addr start, Addr end, UChar byte) {
    if (byte != 0 || prefix_of((const UChar *)start, end - start, 0) < end - start)
        bytes_fill((void *)start, byte, end - start);
}

/* Fills the shadow by mapping over its whole pages, from `fd` or with zeros, and by writing what is left. */
static void remap(const UChar *shadow, SizeT size, UChar byte, Int fd) {
    Addr bits = (Addr)shadow;
    Addr start = VG_PGROUNDUP(bits);
    Addr end = VG_PGROUNDDN(bits + size);
    fill_edge(bits, start, byte);
    while (start < end) {
        SizeT piece = fd >= 0 && end - start > ONES_FILE_BYTES ? ONES_FILE_BYTES : end - start;
        if (core_map_claimed(start, piece, fd, True) != 0)
            break;
        start += piece;
    }
    fill_edge(start, bits + size, byte);
}

void shadow_mark_defined(Addr a, SizeT size) {
    if (size >= REMAP_MIN_BYTES)
        remap(shadow_bits(a), size, 0, -1);
    else
        bytes_fill(shadow_bits(a), 0, size);
}

static void release_chunk(Addr chunk) {
    enum { SLOTS = SHADOW_CHUNK_BYTES / SHADOW_SLOT_BYTES };
    core_release_pages((Addr)shadow_flags(chunk), SLOTS);
    core_release_pages((Addr)shadow_origin_slot(chunk), SLOTS * sizeof(ULong));
}

static void void_origins_in_chunk(Addr a, Addr end) {
    for (; a < end && a % SHADOW_SLOT_BYTES != 0; a++)
        *shadow_flags(a) &= SHADOW_FLAG_STORED ^ 1 << a % SHADOW_SLOT_BYTES;
    for (; end > a && end % SHADOW_SLOT_BYTES != 0; end--)
        *shadow_flags(end - 1) &= SHADOW_FLAG_STORED ^ 1 << (end - 1) % SHADOW_SLOT_BYTES;
    bytes_fill(shadow_flags(a), 0, (end - a) / SHADOW_SLOT_BYTES);
}

static void void_origins(Addr a, SizeT size) {
    for (Addr end = a + size; a < end;) {
        Addr next = VG_ROUNDDN(a, SHADOW_CHUNK_BYTES) + SHADOW_CHUNK_BYTES;
        if (shadow_chunk_has_origins(a)) {
            if (size >= REMAP_MIN_BYTES && a % SHADOW_CHUNK_BYTES == 0 && next <= end)
                release_chunk(a);
            else
                void_origins_in_chunk(a, next < end ? next : end);
        }
        a = next;
    }
}

void shadow_reset_pages(Addr a, SizeT size) {
    if (size >= RESET_MIN_BYTES)
        remap(shadow_bits(a), size, 0, -1);
    else if (shadow_defined_prefix(a, size) < size)
        bytes_fill(shadow_bits(a), 0, size);
    for (Word i = 0; size >= SHADOW_CHUNK_BYTES && i < VG_(sizeXA)(chunks); i++) {
        Addr chunk = *(Addr *)VG_(indexXA)(chunks, i);
        if (chunk >= a && chunk + SHADOW_CHUNK_BYTES <= a + size)
            release_chunk(chunk);
    }
}

static Int ones_file(void) {
    static Bool tried;
    static Int fd;
    if (!tried)
        fd = core_filled_file(0xFF, ONES_FILE_BYTES);
    tried = True;
    return fd;
}

inline void shadow_array_fill(UChar *shadow, SizeT size, UChar byte) {
    if (size >= REMAP_MIN_BYTES && (byte == 0 || ones_file() >= 0))
        remap(shadow, size, byte, byte == 0 ? -1 : ones_file());
    else
        bytes_fill(shadow, byte, size);
}

void shadow_mark_fresh(Addr a, SizeT size) {
    shadow_array_fill(shadow_bits(a), size, 0xFF);
    void_origins(a, size);
}

void shadow_prefer_huge_pages(Addr a, SizeT size) {
    core_prefer_huge_pages((Addr)shadow_bits(a), size);
}

SizeT shadow_defined_prefix(Addr a, SizeT size) {
    return prefix_of(shadow_bits(a), size, 0);
}

SizeT shadow_undefined_prefix(Addr a, SizeT size) {
    return prefix_of(shadow_bits(a), size, ~0ULL);
}

void shadow_add_chunk(Addr a) {
    tl_assert(!shadow_chunk_has_origins(a));
    Addr chunk = VG_ROUNDDN(a, SHADOW_CHUNK_BYTES);
    ((UChar *)SHADOW_CHUNKS_BASE)[a / SHADOW_CHUNK_BYTES] = True;
    VG_(addToXA)(chunks, &chunk);
}

static Bool visit_chunk(Addr chunk, void (*visit)(ULong origin)) {
    Bool any = False;
    for (Addr group = chunk; group < chunk + SHADOW_CHUNK_BYTES; group += 8UL * SHADOW_SLOT_BYTES) {
        if (*(const ULong *)shadow_flags(group) == 0)
            continue;
        for (Addr a = group; a < group + 8UL * SHADOW_SLOT_BYTES; a += SHADOW_SLOT_BYTES) {
            if (!(*shadow_flags(a) & (SHADOW_FLAG_STORED | SHADOW_FLAG_STAMP)))
                continue;
            if (*(const UInt *)shadow_bits(a) == 0) {
                *shadow_flags(a) = 0;
            } else {
                if (*shadow_flags(a) != SHADOW_FLAG_STAMP)
                    visit(*shadow_origin_slot(a));
                any = True;
            }
        }
    }
    return any;
}

SizeT shadow_visit_origins(void (*visit)(ULong origin)) {
    Word kept = 0;
    for (Word i = 0; i < VG_(sizeXA)(chunks); i++) {
        Addr chunk = *(Addr *)VG_(indexXA)(chunks, i);
        if (visit_chunk(chunk, visit)) {
            *(Addr *)VG_(indexXA)(chunks, kept++) = chunk;
        } else {
            release_chunk(chunk);
            ((UChar *)SHADOW_CHUNKS_BASE)[chunk / SHADOW_CHUNK_BYTES] = False;
        }
    }
    VG_(dropTailXA)(chunks, VG_(sizeXA)(chunks) - kept);
    return kept;
}
