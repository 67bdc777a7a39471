/* Each function gets 32 unwritten bytes in rdi. The byte that it returns comes from the given offset in them. */
#include "assembly.h"

#include <stdlib.h>
#include <valgrind/memcheck.h>

#define FROM(offset, name, code)                                                                                       \
    FUNCTION(name, code "; ret") char name(void *block);                                                               \
    __attribute__((constructor)) static void check_##name(void) {                                                      \
        char result = name(malloc(32));                                                                                \
        (void)VALGRIND_CHECK_VALUE_IS_DEFINED(result);                                                                 \
    }

/* clang-format off */
FROM(3, shift_right, "mov rax, [rdi]; shr rax, 24")
FROM(5, shift_there_and_back, "mov rax, [rdi]; shl rax, 13; shr rax, 53")
FROM(2, signed_shift, "mov eax, [rdi]; sar eax, 16")
FROM(1, mask, "mov eax, [rdi]; and eax, 0x7f00; bswap eax; shr eax, 16")
FROM(7, rotation, "mov rax, [rdi]; rol rax, 8")
FROM(6, byte_swap, "mov rax, [rdi]; bswap rax; mov al, ah")
FROM(20, fields_packed_by_or, "movzx eax, byte ptr [rdi + 20]; shl eax, 8; or al, [rdi + 3]; shr eax, 8")
FROM(12, fields_packed_by_adding, "mov eax, [rdi + 12]; shl rax, 32; mov ecx, [rdi]; add rax, rcx; shr rax, 32")
FROM(9, sign_extension, "movsx rax, byte ptr [rdi + 9]; shr rax, 40")
FROM(18, interleaved_bytes, "movdqu xmm0, [rdi]; movdqu xmm1, [rdi + 16]; punpcklbw xmm0, xmm1; pextrb eax, xmm0, 5")
FROM(11, byte_shuffle, "movdqu xmm0, [rdi]; mov eax, 11; movd xmm1, eax; pshufb xmm0, xmm1; movd eax, xmm0")
FROM(5, widened_lane, "pmovsxbw xmm0, [rdi]; paddw xmm0, xmm0; pextrw eax, xmm0, 5")
FROM(22, narrowed_lane, "movdqu xmm0, [rdi]; movdqu xmm1, [rdi + 16]; packsswb xmm0, xmm1; pextrb eax, xmm0, 11")
FROM(7, sum_of_bytes, "movdqu xmm0, [rdi]; pcmpeqb xmm1, xmm1; paddb xmm1, xmm0; pextrb eax, xmm1, 7")
FROM(12, float_lane, "movups xmm0, [rdi]; mulps xmm0, xmm0; pextrb eax, xmm0, 14")
FROM(8, double_lane, "movupd xmm0, [rdi]; sqrtpd xmm0, xmm0; pextrb eax, xmm0, 15")
FROM(3, only_the_top_field_decides, "cmp dword ptr [rdi], 0xffffff; seta al")
FROM(8, member_before_padding, "mov byte ptr [rdi], 1; mov eax, [rdi]; cmp eax, [rdi + 8]; sete al")
FROM(4, member_after_padding, "mov byte ptr [rdi], 0; cmp qword ptr [rdi], 0; sete al")
FROM(16, condition_of_a_choice, "xor eax, eax; mov ecx, 1; cmp dword ptr [rdi + 16], 0; cmove eax, ecx")

int main(void) {
    return 0;
}
