/* Divides amd64's registers into the units in which they are tracked (see RegisterSet in arch/arch.h). */
#include "arch/arch.h"

#include "pub_tool_libcassert.h"

RegisterRange arch_units[ARCH_N_UNITS];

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
