/* What the preload needs to know about amd64. A port has a header of this name in a folder of its own. */
#ifndef UNDEFGRIND_PRELOAD_AMD64_PORT_H
#define UNDEFGRIND_PRELOAD_AMD64_PORT_H

#include <emmintrin.h>

#define SONAME_LOADER VG_Z_LD_LINUX_X86_64_SO_2

/* Whether either byte is among the 16 at an aligned address. One match must decide this for the tool's rules, whatever
   the other lanes hold. */
static inline __attribute__((always_inline)) int vector_holds(const void *aligned, unsigned char a, unsigned char b) {
    __m128i bytes = _mm_load_si128(aligned);
    return _mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(a)) | _mm_cmpeq_epi8(bytes, _mm_set1_epi8(b))) != 0;
}

#endif
