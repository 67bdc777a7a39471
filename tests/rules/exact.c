/* Each function gets 32 unwritten bytes in rdi. The byte that it returns has just the given undefined bits. */
#include "assembly.h"

#include <stdio.h>
#include <stdlib.h>
#include <valgrind/memcheck.h>

#define UNDEFINED(bits, name, code)                                                                                    \
    FUNCTION(name, code "; ret") char name(void *block);                                                               \
    __attribute__((constructor)) static void check_##name(void) {                                                      \
        char result = name(malloc(32));                                                                                \
        unsigned char undefined = 0xaa;                                                                                \
        (void)VALGRIND_GET_VBITS(&result, &undefined, 1);                                                              \
        printf("%s %#x %#x\n", #name, bits, undefined);                                                                \
    }

/* clang-format off */
UNDEFINED(0x00, negative_times_positive, "mov rax, [rdi]; or rax, -256; mov ecx, 3; imul rcx; mov eax, edx")
UNDEFINED(0x00, negative_times_negative, "mov eax, [rdi]; or eax, -256; mov ecx, -3; imul ecx; mov eax, edx")
UNDEFINED(0xff, product_of_either_sign, "movsx rax, byte ptr [rdi]; mov ecx, 3; imul rcx; mov eax, edx")
UNDEFINED(0x03, negative_lane, "mov eax, [rdi]; or eax, -256; movd xmm0, eax; mov ecx, 1024; movd xmm1, ecx;"
                               "pmulhw xmm0, xmm1; movd eax, xmm0")
/* clang-format on */

int main(void) {
    return 0;
}
