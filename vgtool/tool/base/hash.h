/* A 64-bit hash for the keys of tables. It mixes so well that tables take equal hashes to mean equal things. */
#ifndef UNDEFGRIND_BASE_HASH_H
#define UNDEFGRIND_BASE_HASH_H

#include "pub_tool_basics.h"

static inline ULong hash_add(ULong hash, ULong word) {
    __uint128_t product = (__uint128_t)(hash ^ word ^ 0xA0761D6478BD642FULL) * 0x9E3779B97F4A7C15ULL;
    return (ULong)product ^ (ULong)(product >> 64);
}

#endif
