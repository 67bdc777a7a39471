/* Branches on garbage, spelled out so that no compiler changes them. Each function gets a defined zero in edx, garbage
   that happens to be zero in esi, and in rdi a block of two defined zeros and more garbage. */
#include "assembly.h"

#include <stdlib.h>
#include <string.h>

/* Each has its own allocation, so that no two share a finding. */
#define MATTERS(name, code)                                                                                            \
    FUNCTION(name, code)                                                                                               \
    void name(int *block, int garbage, long zero);                                                                     \
    __attribute__((constructor)) static void run_##name(void) {                                                        \
        int *block = memset(malloc(4 * sizeof *block), 0, 2 * sizeof *block);                                          \
        name(block, block[3], 0);                                                                                      \
    }
#define HARMLESS MATTERS

/* clang-format off */
FUNCTION(effect, "inc dword ptr [rdi + 4]; ret")

HARMLESS(flag_decides_after_payload, "test esi, esi; jne 1f; test edx, edx; jne effect; 1: ret")
HARMLESS(scratch_register_is_overwritten,
         "test esi, esi; jne 1f; mov ecx, [rdi]; test ecx, ecx; jne effect; 1: mov ecx, 1; mov [rdi + 4], ecx; ret")
HARMLESS(two_payload_tests_before_the_flag, "cmp esi, 3; jl 1f; cmp esi, 9; jg 1f; test edx, edx; jne effect; 1: ret")
HARMLESS(both_sides_give_the_same_value, "xor eax, eax; test esi, esi; jne 1f; mov eax, edx; 1: mov [rdi], eax; ret")
HARMLESS(result_is_ignored_by_the_caller,
         "call 2f; xor eax, eax; ret; 2: test esi, esi; jne 1f; lea eax, [rdx + 7]; 1: ret")
HARMLESS(both_sides_store_the_same,
         "test esi, esi; jne 1f; test edx, edx; jne effect; mov [rdi], edx; ret; 1: mov [rdi], edx; ret")
HARMLESS(both_sides_make_the_same_call,
         "test esi, esi; jne 1f; test edx, edx; jne effect; call effect; ret; 1: call effect; ret")
HARMLESS(one_side_saves_a_register,
         "test esi, esi; jne 1f; push rbx; mov ebx, [rdi]; test ebx, ebx; pop rbx; jne effect; 1: ret")
HARMLESS(scratch_reaches_a_library_call,
         "push rax; test esi, esi; jne 1f; mov ecx, [rdi]; test ecx, ecx; jne effect; 1: call labs@PLT; pop rax; ret")
HARMLESS(scratch_reaches_a_variadic_function,
         "test esi, esi; jne 1f; mov ecx, [rdi]; test ecx, ecx; jne effect; 1: xor eax, eax; call 2f; ret; "
         "2: mov [rsp - 8], rcx; test al, al; jne effect; ret")
MATTERS(flag_is_set, "test esi, esi; jne 1f; test edx, edx; je effect; 1: ret")
MATTERS(flag_is_garbage_too, "test esi, esi; jne 1f; cmp dword ptr [rdi + 8], 1; je effect; 1: ret")
MATTERS(store_changes_nothing, "test esi, esi; jne 1f; mov [rdi], edx; 1: ret")
MATTERS(store_is_overwritten, "test esi, esi; jne 1f; mov dword ptr [rdi], 1; 1: mov [rdi], edx; ret")
MATTERS(store_is_repeated, "test esi, esi; jne 1f; mov [rdi], edx; 1: mov [rdi], edx; ret")
MATTERS(store_to_a_dying_frame, "test esi, esi; jne 1f; mov [rsp - 8], edx; 1: ret")
MATTERS(sides_are_empty, "test esi, esi; jne 1f; nop; 1: ret")
MATTERS(register_is_live, "xor eax, eax; test esi, esi; jne 1f; inc eax; 1: mov [rdi], eax; ret")
MATTERS(upper_bytes_are_live, "xor eax, eax; test esi, esi; jne 1f; mov eax, 256; 1: mov al, 1; mov [rdi], eax; ret")
MATTERS(flags_are_live, "test esi, esi; clc; jne 1f; stc; 1: setc [rdi]; ret")
MATTERS(vector_is_live, "pxor xmm3, xmm3; test esi, esi; jne 1f; pcmpeqd xmm3, xmm3; 1: movd [rdi], xmm3; ret")
MATTERS(garbage_happens_to_be_the_same, "xor eax, eax; test esi, esi; jne 1f; mov eax, esi; 1: mov [rdi], eax; ret")
MATTERS(result_is_used_by_the_caller,
        "call 2f; mov [rdi], eax; ret; 2: xor eax, eax; test esi, esi; jne 1f; inc eax; 1: ret")
MATTERS(register_outlives_a_call,
        "xor r10d, r10d; test esi, esi; jne 1f; inc r10d; 1: call effect; mov [rdi], r10d; ret")
MATTERS(argument_differs,
        "xor ecx, ecx; test esi, esi; jne 1f; inc ecx; test ecx, ecx; 1: call 2f; ret; 2: mov [rdi], ecx; ret")
MATTERS(library_argument_differs,
        "push rax; xor ecx, ecx; test esi, esi; jne 1f; inc ecx; 1: call labs@PLT; pop rax; ret")
MATTERS(calls_differ, "test esi, esi; jne 1f; call effect; ret; 1: call 2f; 2: ret")
MATTERS(one_side_calls_twice, "test esi, esi; jne 1f; call effect; 1: call effect; ret")
MATTERS(one_side_reads_a_wild_pointer, "test esi, esi; je 1f; mov eax, [rdx]; 1: ret")
MATTERS(one_side_never_ends, "test esi, esi; je 1f; 2: inc eax; jmp 2b; 1: ret")

int main(void) {
    return 0;
}
