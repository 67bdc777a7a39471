/* A cache of recent results: an array of entries in which each key has one place, so that a new key evicts an old one.

   An entry is a struct with a member `UWord key`, and the array's length is a power of two. A key is an address, or a
   hash from base/hash.h. An empty entry is all zero, so the key 0 finds an entry of zeros.

       static Layout layouts[1024];
       Layout *layout;
       if (!CACHE_FIND(layouts, ip, &layout))
           layout->frame_bytes = measure_frame(ip); */
#ifndef UNDEFGRIND_BASE_CACHE_H
#define UNDEFGRIND_BASE_CACHE_H

#include "base/bytes.h"

/* Mixes the key, so that addresses with equal low bits get different places. */
static inline UWord cache_index(UWord key, UWord length) {
    return key * 0x9E3779B97F4A7C15ULL >> (64 - __builtin_ctzl(length));
}

static inline Bool cache_take_key(UWord *held, UWord key) {
    if (LIKELY(*held == key))
        return True;
    *held = key;
    return False;
}

/* The entry that holds the key if any does. */
#define CACHE_PLACE(cache, wanted) (&(cache)[cache_index(wanted, sizeof(cache) / sizeof *(cache))])

/* Points *entry at the key's place, and says whether the key was there. If not, it is now, and the caller must set all
   of the entry's other members. */
#define CACHE_FIND(cache, wanted, entry) cache_take_key(&(*(entry) = CACHE_PLACE(cache, wanted))->key, wanted)

#define CACHE_CLEAR(cache) bytes_fill(cache, 0, sizeof(cache))

#endif
