/* The only place in the tool that reads the bytes of instructions; all else uses VEX's decoder. That cannot serve here,
   since these questions come up during a translation, and VEX decodes one block at a time. */
#include "arch/idioms.h"

#include "pub_tool_aspacemgr.h"

#include "arch/amd64/fused.h"
#include "vgcore/client.h"
#include "vgcore/debuginfo.h"

enum {
    REX_B = 0x41,
    PUSH = 0x50,
    POP = 0x58,
    RETURN = 0xC3,
    LEAVE = 0xC9,
    VEX_3_BYTES = 0xC4,
    JUMP_NEAR = 0xE9,
    JUMP_SHORT = 0xEB,
    /* Register numbers. */
    RAX = 0,
    RCX = 1,
    RBX = 3,
    RBP = 5,
    LONGEST_PROLOGUE = 24,
};

Bool arch_follows_call(Addr a) {
    enum { CALL_DIRECT = 0xE8, CALL_INDIRECT = 0xFF, LONGEST_CALL = 7 };
    /* The length of an indirect call, by the top two bits of its second byte, before any index byte. */
    static const UChar lengths[] = {2, 3, 6, 2};
    UChar code[LONGEST_CALL];
    if (!client_read(code, a - sizeof code, sizeof code) || !VG_(am_find_nsegment)(a - 1)->hasX)
        return False;
    for (UInt length = 2; length <= LONGEST_CALL; length++) {
        const UChar *call = code + sizeof code - length;
        Bool has_index = call[1] >> 6 != 3 && (call[1] & 7) == 4;
        Bool is_relative_to_ip = (call[1] & 0xC7) == 5;
        if (call[0] == CALL_INDIRECT && (call[1] >> 3 & 7) == 2 &&
            length == (is_relative_to_ip ? 6U : lengths[call[1] >> 6] + has_index))
            return True;
    }
    return code[sizeof code - 5] == CALL_DIRECT;
}

Bool arch_is_prefetch(Addr ip) {
    const UChar *code = (const UChar *)ip;
    code += code[0] >> 4 == 4; /* a REX prefix */
    return code[0] == 0x0F && (code[1] == 0x18 || code[1] == 0x0D) && code[2] >> 6 != 3 && (code[2] >> 3 & 7) < 4;
}

/* The length of a push or pop of a register that a callee must save, or 0. */
static UInt saved_register_length(const UChar *code, UChar opcode) {
    if (code[0] == opcode + RBX || code[0] == opcode + RBP)
        return 1;
    return code[0] == REX_B && code[1] >= opcode + 4 && code[1] < opcode + 8 ? 2 : 0;
}

static UInt prologue_instruction_length(const UChar *code) {
    if (code[0] == 0x48 && code[1] == 0x89 && code[2] == 0xE5) /* mov %rsp, %rbp */
        return 3;
    if (code[0] == 0xF3 && code[1] == 0x0F && code[2] == 0x1E && code[3] == 0xFA) /* endbr64 */
        return 4;
    return saved_register_length(code, PUSH);
}

static Bool is_push(const UChar *code) {
    return (code[code[0] == REX_B] & ~7) == PUSH;
}

static Bool follows_only_prologue(Addr ip, PtrdiffT offset) {
    const UChar *code = (const UChar *)(ip - offset);
    while ((Addr)code < ip) {
        UInt length = prologue_instruction_length(code);
        if (length == 0)
            return False;
        code += length;
    }
    return (Addr)code == ip;
}

/* RAX holds no argument on entry, so a function has no reason to save it. Stubs that save every register do push it,
   but go on to push others. */
Bool arch_push_makes_slot(Addr ip) {
    UChar code[3];
    PtrdiffT offset;
    if (*(const UChar *)ip != PUSH + RAX || !client_read(code, ip, sizeof code) || is_push(code + 1))
        return False;
    return core_offset_in_function(ip, &offset) && offset <= LONGEST_PROLOGUE && follows_only_prologue(ip, offset);
}

/* RCX is dead at a return. clang pops into RAX only in a function that returns nothing, and such a function begins with
   a push that makes a slot. */
Bool arch_pop_drops_slot(Addr ip) {
    UChar code[16];
    UChar opcode = *(const UChar *)ip;
    if ((opcode != POP + RAX && opcode != POP + RCX) || !client_read(code, ip, sizeof code))
        return False;
    UInt next = 1;
    while (next < sizeof code - 2 && saved_register_length(code + next, POP) != 0)
        next += saved_register_length(code + next, POP);
    if (next >= sizeof code || (code[next] != RETURN && code[next] != JUMP_NEAR && code[next] != JUMP_SHORT))
        return False;
    PtrdiffT offset;
    if (!core_offset_in_function(ip, &offset))
        return False;
    Addr push = ip - offset;
    while (push < ip && prologue_instruction_length((const UChar *)push) != 0)
        push += prologue_instruction_length((const UChar *)push);
    return arch_push_makes_slot(push);
}

Bool arch_can_restart_after_write(Addr ip) {
    return *(const UChar *)ip == LEAVE;
}

Bool fused_decode(Addr ip, UInt length, Fma *fma) {
    const UChar *code = (const UChar *)ip;
    if (length < 5 || code[0] != VEX_3_BYTES || (code[1] & 31) != 2 || (code[2] & 3) != 1)
        return False;
    UInt order = code[3] & 0xF0;
    UInt signs = code[3] & 0x0F;
    *fma = (Fma){code[3],
                 .is_double = code[2] >> 7,
                 .is_wide = code[2] >> 2 & 1,
                 .is_in_memory = code[4] >> 6 != 3,
                 .first = (code[4] >> 3 & 7) | (code[1] & 0x80 ? 0 : 8),
                 .second = ~code[2] >> 3 & 15,
                 .third = (code[4] & 7) | (code[1] & 0x20 ? 0 : 8)};
    return order >= ORDER_132 && order <= ORDER_231 && (signs == 7 || (signs >= 6 && signs % 2 == 0));
}
