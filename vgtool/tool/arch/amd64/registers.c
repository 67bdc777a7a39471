#include "arch/arch.h"

#include "pub_tool_libcassert.h"

#include "vgcore/client.h"
#include "vgcore/debuginfo.h"

RegisterRange arch_units[ARCH_N_UNITS];

const UShort arch_argument_offsets[ARCH_REGISTER_ARGUMENTS] = {
    ARCH_OFFSET(RDI), ARCH_OFFSET(RSI), ARCH_OFFSET(RDX), ARCH_OFFSET(RCX), ARCH_OFFSET(R8), ARCH_OFFSET(R9),
};

static RegisterSet unit_of_word[ARCH_STATE_BYTES / 8];

static void add_unit(UInt offset, UInt bytes) {
    static UInt n_units;
    tl_assert(n_units < ARCH_N_UNITS && offset % 8 == 0);
    for (UInt word = offset / 8; word < (offset + bytes) / 8; word++)
        unit_of_word[word] = 1ULL << n_units;
    arch_units[n_units++] = (RegisterRange){offset, bytes};
}

/* The commonest units come first, so that most sets fit an instruction's immediate. */
void arch_init(void) {
    enum { N_VECTORS = 17 /* VEX has a spare one */ };
    for (UInt i = 0; i < ARCH_N_INTEGER_REGISTERS; i++)
        if (ARCH_INTEGER_REGISTERS + 8 * i != ARCH_SP)
            add_unit(ARCH_INTEGER_REGISTERS + 8 * i, 8);
    add_unit(ARCH_FLAGS, ARCH_FLAGS_BYTES);
    for (UInt half = 0; half < 2; half++)
        for (UInt i = 0; i < N_VECTORS; i++)
            add_unit(ARCH_OFFSET(YMM0) + 32 * i + 16 * half, 16);
    add_unit(ARCH_OFFSET(FPREG), 64);
    add_unit(ARCH_OFFSET(FC3210), 8);
}

RegisterSet arch_units_in(UInt offset, UInt bytes) {
    RegisterSet set = 0;
    for (UInt word = offset / 8; word * 8 < offset + bytes && word < ARCH_STATE_BYTES / 8; word++)
        set |= unit_of_word[word];
    return set;
}

Bool arch_fills_units(UInt offset, UInt bytes) {
    return (offset | bytes) % 8 == 0 && arch_units_in(offset, 1) != arch_units_in(offset - 1, 1) &&
           arch_units_in(offset + bytes - 1, 1) != arch_units_in(offset + bytes, 1);
}

RegisterSet arch_units_like(RegisterSet units) {
    RegisterSet integers = arch_units_in(ARCH_INTEGER_REGISTERS, 8 * ARCH_N_INTEGER_REGISTERS);
    RegisterSet vectors = arch_units_in(ARCH_OFFSET(YMM0), ARCH_OFFSET(FTOP) - ARCH_OFFSET(YMM0));
    return (units & integers ? integers : 0) | (units & vectors ? vectors : 0);
}

enum {
    REX_B = 0x41,
    PUSH = 0x50,
    POP = 0x58,
    RETURN = 0xC3,
    LEAVE = 0xC9,
    JUMP_NEAR = 0xE9,
    JUMP_SHORT = 0xEB,
    /* Register numbers. */
    RAX = 0,
    RCX = 1,
    RBX = 3,
    RBP = 5,
    LONGEST_PROLOGUE = 24,
};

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
