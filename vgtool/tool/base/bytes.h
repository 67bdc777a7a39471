/* memset and memmove, about as fast as the C library's. The tool has no C library, and the core's versions are slow. */
#ifndef UNDEFGRIND_BASE_BYTES_H
#define UNDEFGRIND_BASE_BYTES_H

#include "pub_tool_basics.h"

/* For access at any alignment. */
typedef ULong Bytes16 __attribute__((vector_size(16), aligned(1)));
typedef ULong Bytes8 __attribute__((aligned(1)));
typedef UInt Bytes4 __attribute__((aligned(1)));
typedef UShort Bytes2 __attribute__((aligned(1)));

/* From this size on, the processor's own way beats a loop. Each port has these two in base/PORT/long_bytes.c. The
   ranges of a copy do not overlap. */
enum { BYTES_LONG = 1024 };
void long_bytes_fill(void *to, UChar byte, SizeT size);
void long_bytes_copy(void *to, const void *from, SizeT size);

static inline void bytes_fill(void *start, UChar byte, SizeT size) {
    UChar *to = start;
    ULong word = 0x0101010101010101ULL * byte;
    if (size >= BYTES_LONG) {
        long_bytes_fill(to, byte, size);
    } else if (size >= 16) {
        for (SizeT i = 0; i + 16 < size; i += 16)
            *(Bytes16 *)(to + i) = (Bytes16){word, word};
        *(Bytes16 *)(to + size - 16) = (Bytes16){word, word};
    } else if (size >= 8) {
        *(Bytes8 *)to = *(Bytes8 *)(to + size - 8) = word;
    } else if (size >= 4) {
        *(Bytes4 *)to = *(Bytes4 *)(to + size - 4) = (UInt)word;
    } else if (size > 0) {
        to[0] = to[size / 2] = to[size - 1] = byte;
    }
}

/* Reads both ends before it writes either, so the two may overlap each other and the target. */
#define BYTES_MOVE_ENDS(Type, to, from, size)                                                                          \
    do {                                                                                                               \
        Type first = *(const Type *)(from);                                                                            \
        Type last = *(const Type *)((from) + (size) - sizeof(Type));                                                   \
        *(Type *)(to) = first;                                                                                         \
        *(Type *)((to) + (size) - sizeof(Type)) = last;                                                                \
    } while (0)

static inline void bytes_move_long(UChar *to, const UChar *from, SizeT size) {
    if ((SizeT)(to - from) < size) {
        Bytes16 first = *(const Bytes16 *)from;
        for (SizeT end = size; end > 16; end -= 16)
            *(Bytes16 *)(to + end - 16) = *(const Bytes16 *)(from + end - 16);
        *(Bytes16 *)to = first;
    } else if (size >= BYTES_LONG && (SizeT)(from - to) >= size) {
        long_bytes_copy(to, from, size);
    } else {
        Bytes16 last = *(const Bytes16 *)(from + size - 16);
        for (SizeT i = 0; i + 16 < size; i += 16)
            *(Bytes16 *)(to + i) = *(const Bytes16 *)(from + i);
        *(Bytes16 *)(to + size - 16) = last;
    }
}

static inline void bytes_move(void *target, const void *source, SizeT size) {
    UChar *to = target;
    const UChar *from = source;
    if (size > 32)
        bytes_move_long(to, from, size);
    else if (size >= 16)
        BYTES_MOVE_ENDS(Bytes16, to, from, size);
    else if (size >= 8)
        BYTES_MOVE_ENDS(Bytes8, to, from, size);
    else if (size >= 4)
        BYTES_MOVE_ENDS(Bytes4, to, from, size);
    else if (size >= 2)
        BYTES_MOVE_ENDS(Bytes2, to, from, size);
    else if (size == 1)
        *to = *from;
}

#endif
