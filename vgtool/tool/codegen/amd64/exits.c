#include "codegen/amd64/exits.h"

#include "libvex_trc_values.h"

#include "arch/arch.h"
#include "vgcore/translate.h"

static const VexTranslateArgs *core;
static Addr own_ip;
static Addr stored_ip; /* what the guest state holds, or 0 */
static Label slice_end, guard_tail;
static Bool has_guard_tail;

UInt exits_code_for(IRJumpKind jump) {
    switch (jump) {
    case Ijk_Boring:
    case Ijk_Call:
    case Ijk_Ret:
        return VEX_TRC_JMP_BORING;
    case Ijk_InvalICache:
        return VEX_TRC_JMP_INVALICACHE;
    case Ijk_NoRedir:
        return VEX_TRC_JMP_NOREDIR;
    case Ijk_SigSEGV:
        return VEX_TRC_JMP_SIGSEGV;
    case Ijk_ClientReq:
        return VEX_TRC_JMP_CLIENTREQ;
    case Ijk_Sys_syscall:
        return VEX_TRC_JMP_SYS_SYSCALL;
    case Ijk_Yield:
        return VEX_TRC_JMP_YIELD;
    default:
        return 0;
    }
}

void exits_begin(const VexTranslateArgs *arguments, Addr entry_ip) {
    _Static_assert(__builtin_offsetof(VexGuestAMD64State, host_EvC_FAILADDR) == 0 && ARCH_SLICE_COUNTER == 8,
                   "as in the entry's code");
    core = arguments;
    own_ip = stored_ip = entry_ip;
    has_guard_tail = False;
    encode_bytes(EXITS_ENTRY_CODE, EXITS_ENTRY_BYTES);
    encode_switch(SECTION_COLD);
    slice_end = encode_here(SECTION_COLD);
    encode_plain(&(HostInstruction){0xFF | DIGIT(4), .in_memory = True, .address = state_address(0)});
    encode_switch(SECTION_HOT);
}

/* Does the work of the next translation's first bytes, but with a branch that is not taken. */
static void encode_slice_test(void) {
    encode_plain(&(HostInstruction){0xFF | DIGIT(1), .in_memory = True, .address = state_address(ARCH_SLICE_COUNTER)});
    encode_jump(CONDITION_SIGN, slice_end);
}

/* Writes only as much as changes. */
static void store_ip(Addr ip) {
    Opcode opcode = 0xC7 | WIDE | IMMEDIATE_32;
    if (stored_ip != 0 && (ip ^ stored_ip) >> 8 == 0) {
        opcode = 0xC6 | IMMEDIATE_8;
    } else if (stored_ip != 0 && (ip ^ stored_ip) >> 32 == 0) {
        opcode = 0xC7 | IMMEDIATE_32;
    } else if (!fits_32((Long)ip)) {
        encode_constant(REG_RAX, ip);
        encode_store(state_address(ARCH_IP), REG_RAX, sizeof ip);
        return;
    }
    if (ip != stored_ip || ip == 0)
        encode_plain(
            &(HostInstruction){opcode, .in_memory = True, .address = state_address(ARCH_IP), .immediate = (Long)ip});
}

static void store_target(const HostInstruction *instruction) {
    if (instruction->rm != REG_NONE)
        encode_store(state_address(ARCH_IP), instruction->rm, sizeof(Addr));
    else
        store_ip(instruction->immediate);
}

void exits_encode_set_ip(const HostInstruction *instruction) {
    store_target(instruction);
    stored_ip = instruction->rm != REG_NONE ? 0 : instruction->immediate;
}

/* Other code uses SSE, which is slow while the upper halves of the vector registers are in use. */
static void clear_upper_halves(void) {
    if (code.has_wide_vectors)
        encode_plain(&(HostInstruction){.opcode = 0x77 | MAP_0F | AVX | NO_OPERANDS});
}

static void transfer(Opcode digit, const void *target) {
    encode_constant(REG_RAX, (Addr)target);
    encode_plain(&(HostInstruction){0xFF | digit, .rm = REG_RAX});
}

void exits_encode_call(Addr function) {
    clear_upper_halves();
    transfer(DIGIT(2), (const void *)function);
}

/* Every loop has a jump that does not go forward, so the others need not test the time slice. */
static void encode_chain(Addr target) {
    if (target <= own_ip)
        encode_slice_test();
    /* The core finds these 13 bytes by their return address, and rewrites them into a jump. */
    encode_bytes(0xBB49, 2);
    encode_bytes((Addr)core->disp_cp_chain_me_to_fastEP, 8);
    encode_bytes(0xD3FF41, 3);
}

static void encode_lookup(Reg target) {
    Address set = {.base = REG_RAX, .displacement = (Int)translate_cache_address()};
    encode_plain(&(HostInstruction){0x8B, .reg = REG_RAX, .rm = target});
    encode_plain(&(HostInstruction){0xC1 | DIGIT(5) | IMMEDIATE_8, .rm = REG_RAX, .immediate = TRANSLATE_CACHE_BITS});
    encode_plain(&(HostInstruction){0x33, .reg = REG_RAX, .rm = target});
    encode_plain(&(HostInstruction){0x25 | NO_OPERANDS | IMMEDIATE_32, .immediate = (1 << TRANSLATE_CACHE_BITS) - 1});
    encode_plain(
        &(HostInstruction){0xC1 | DIGIT(4) | IMMEDIATE_8, .rm = REG_RAX, .immediate = TRANSLATE_CACHE_SET_SHIFT});
    encode_plain(&(HostInstruction){0x3B | WIDE, .in_memory = True, .reg = target, .address = set});
    Label miss = encode_skip(CONDITION_NOT_EQUAL);
    set.displacement += sizeof(Addr);
    encode_load(REG_RAX, set, sizeof(Addr));
    encode_plain(&(HostInstruction){0x83 | WIDE | IMMEDIATE_8, .rm = REG_RAX, .immediate = EXITS_ENTRY_BYTES});
    encode_slice_test();
    encode_plain(&(HostInstruction){0xFF | DIGIT(4), .rm = REG_RAX});
    encode_land(miss);
}

static void encode_to_scheduler(IRJumpKind jump) {
    encode_constant(REG_STATE, exits_code_for(jump));
    transfer(DIGIT(4), core->disp_cp_xassisted);
}

static void encode_leave(const HostInstruction *exit) {
    clear_upper_halves();
    store_target(exit);
    if (exits_code_for(exit->jump) != VEX_TRC_JMP_BORING) {
        encode_to_scheduler(exit->jump);
    } else if (exit->rm == REG_NONE) {
        encode_chain(exit->immediate);
    } else {
        if (translate_cache_address() != 0 && fits_32((Long)translate_cache_address()))
            encode_lookup(exit->rm);
        transfer(DIGIT(4), core->disp_cp_xindir);
    }
}

/* A block has many guards, so they share all but their targets. */
static void encode_guard_exit(const HostInstruction *exit) {
    encode_constant(REG_RAX, exit->immediate);
    if (has_guard_tail) {
        encode_jump(CONDITION_ALWAYS, guard_tail);
        return;
    }
    has_guard_tail = True;
    guard_tail = encode_here(SECTION_COLD);
    encode_leave(&(HostInstruction){.rm = REG_RAX, .jump = exit->jump});
}

void exits_encode_exit(const HostInstruction *exit) {
    (exit->condition != CONDITION_ALWAYS && exit->jump == Ijk_InvalICache ? encode_guard_exit : encode_leave)(exit);
}
