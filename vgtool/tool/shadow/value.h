/* The shadow of one value: which of its bits are undefined, and where those came from. */
#ifndef UNDEFGRIND_SHADOW_VALUE_H
#define UNDEFGRIND_SHADOW_VALUE_H

#include "pub_tool_basics.h"

/* Where the undefined bits of 4 bytes came from. Shadow only stores and copies it: origin/origin.h gives it meaning. */
typedef struct {
    ULong raw;
} Origin;

enum { VALUE_MAX_BYTES = 32, VALUE_MAX_SLOTS = 8 };

/* The bits of one value, least significant first. */
typedef union {
    UChar u8[32];
    UShort u16[16];
    UInt u32[8];
    ULong u64[4];
} __attribute__((aligned(16))) Bits;

/* origin[i] is for bytes 4i to 4i + 3, and means something only if one of them has an undefined bit. */
typedef struct {
    Bits undefined;
    Origin origin[VALUE_MAX_SLOTS];
} Shadow;

#endif
