/* Long fills and copies, by the string instructions. */
#include "base/bytes.h"

void long_bytes_fill(void *to, UChar byte, SizeT size) {
    __asm__ volatile("rep stosb" : "+D"(to), "+c"(size) : "a"(byte) : "memory");
}

void long_bytes_copy(void *to, const void *from, SizeT size) {
    __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(size) : : "memory");
}
