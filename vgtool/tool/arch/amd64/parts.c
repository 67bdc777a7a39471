#include "arch/parts.h"

#include "pub_tool_seqmatch.h"

enum { VECTOR_BYTES = 32, HALF_BYTES = 16, N_VECTORS = PART_FLAGS - PART_XMM0 };

RegisterRange parts_range(UInt part) {
    if (part < PART_XMM0)
        return (RegisterRange){ARCH_INTEGER_REGISTERS + part / 2 * 8 + part % 2, part % 2 ? 7 : 1};
    if (part < PART_FLAGS)
        return (RegisterRange){ARCH_OFFSET(YMM0) + (part - PART_XMM0) * VECTOR_BYTES, HALF_BYTES};
    if (part == PART_FLAGS)
        return (RegisterRange){ARCH_OFFSET(CC_OP), ARCH_OFFSET(DFLAG) - ARCH_OFFSET(CC_OP)};
    return (RegisterRange){ARCH_OFFSET(YMM0), N_VECTORS * VECTOR_BYTES};
}

Parts parts_in(UInt offset, UInt bytes) {
    UInt integer = offset - ARCH_INTEGER_REGISTERS;
    UInt vector = offset - ARCH_OFFSET(YMM0);
    if (integer < 8 * ARCH_N_INTEGER_REGISTERS)
        return (Parts)((integer % 8 == 0) | (integer % 8 + bytes > 1) << 1) << integer / 8 * 2;
    if (vector < N_VECTORS * VECTOR_BYTES)
        return (Parts)(vector % VECTOR_BYTES < HALF_BYTES) << (PART_XMM0 + vector / VECTOR_BYTES) |
               (Parts)(vector % VECTOR_BYTES + bytes > HALF_BYTES) << PART_UPPER_HALVES;
    RegisterRange flags = parts_range(PART_FLAGS);
    return (Parts)(offset - flags.offset < flags.bytes) << PART_FLAGS;
}

Parts parts_overwritten(UInt offset, UInt bytes) {
    /* Whatever sets the kind of the flags also sets all the words that this kind reads. */
    if (offset == ARCH_OFFSET(CC_OP))
        return 1ULL << PART_FLAGS;
    Parts overwritten = 0;
    for (Parts rest = parts_in(offset, bytes); rest; rest &= rest - 1) {
        RegisterRange range = parts_range(__builtin_ctzll(rest));
        if (offset <= range.offset && range.offset + range.bytes <= offset + bytes)
            overwritten |= rest & -rest;
    }
    return overwritten;
}

Parts parts_whole_registers(Parts parts) {
    return parts | ((parts | parts >> 1) & 0x55555555) * 3;
}

/* The branch encodes its distance in 32 bits where 8 would do. */
Bool parts_branch_is_too_long(Addr ip, Addr following, Addr destination) {
    return following - ip >= 6 && destination - following + 100 < 200;
}

Bool parts_is_flags_helper(const HChar *name) {
    return VG_(string_match)("amd64g_calculate_condition", name) ||
           VG_(string_match)("amd64g_calculate_rflags_*", name);
}

void parts_describe_abi(VexAbiInfo *abi) {
    LibVEX_default_VexAbiInfo(abi);
    abi->guest_stack_redzone_size = ARCH_RED_ZONE_BYTES;
    abi->guest_amd64_assume_fs_is_const = True;
    abi->guest_amd64_assume_gs_is_const = True;
}
