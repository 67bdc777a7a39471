/* Reads a call's arguments and return address, and emits a return, by the System V calling convention. */
#include "arch/arch.h"

#include "pub_tool_libcbase.h"

#include "vgcore/client.h"

const UShort arch_argument_offsets[ARCH_REGISTER_ARGUMENTS] = {
    ARCH_OFFSET(RDI), ARCH_OFFSET(RSI), ARCH_OFFSET(RDX), ARCH_OFFSET(RCX), ARCH_OFFSET(R8), ARCH_OFFSET(R9),
};

Int arch_offset_of_dwarf_register(Int number) {
    enum { FIRST_NUMBERED = 8, FIRST_VECTOR = 17, N_VECTORS = 16, VECTOR_BYTES = 32 };
    static const UShort named[FIRST_NUMBERED] = {ARCH_OFFSET(RAX), ARCH_OFFSET(RDX), ARCH_OFFSET(RCX),
                                                 ARCH_OFFSET(RBX), ARCH_OFFSET(RSI), ARCH_OFFSET(RDI),
                                                 ARCH_OFFSET(RBP), ARCH_OFFSET(RSP)};
    if (number >= FIRST_VECTOR && number < FIRST_VECTOR + N_VECTORS)
        return ARCH_OFFSET(YMM0) + VECTOR_BYTES * (number - FIRST_VECTOR);
    if (number < 0 || number >= ARCH_N_INTEGER_REGISTERS)
        return -1;
    return number < FIRST_NUMBERED ? named[number] : ARCH_INTEGER_REGISTERS + (Int)sizeof(UWord) * number;
}

static UWord register_at(const UChar *guest, UInt offset) {
    return *(const UWord *)(guest + offset);
}

/* The address for a result comes before the first argument. */
Addr arch_read_arguments(const UChar *guest, Bool returns_in_memory, UWord *arguments, UInt count) {
    Addr on_stack = register_at(guest, ARCH_SP) + ARCH_RETURN_ADDRESS_BYTES;
    for (UInt i = 0, slot = returns_in_memory; i < count; i++, slot++) {
        if (slot < ARCH_REGISTER_ARGUMENTS)
            arguments[i] = register_at(guest, arch_argument_offsets[slot]);
        else
            client_read(&arguments[i], on_stack + (slot - ARCH_REGISTER_ARGUMENTS) * sizeof(UWord), sizeof(UWord));
    }
    return returns_in_memory ? register_at(guest, arch_argument_offsets[0]) : 0;
}

/* Such structs lie on the stack, so their words follow the arguments that are in registers. */
Bool arch_read_struct_argument(const UWord *arguments, UInt position, SizeT bytes_before, void *to, SizeT size) {
    (void)position;
    VG_(memcpy)(to, (const UChar *)(arguments + ARCH_REGISTER_ARGUMENTS) + bytes_before, size);
    return True;
}

Bool arch_read_return_address(const UChar *guest, Addr *address) {
    return client_read(address, register_at(guest, ARCH_SP), sizeof *address);
}

static IRExpr *add_word(IRSB *block, IRExpr *expression) {
    IRTemp temporary = newIRTemp(block->tyenv, Ity_I64);
    addStmtToIRSB(block, IRStmt_WrTmp(temporary, expression));
    return IRExpr_RdTmp(temporary);
}

void arch_emit_return(IRSB *block) {
    IRExpr *sp = add_word(block, IRExpr_Get(ARCH_SP, Ity_I64));
    block->next = add_word(block, IRExpr_Load(Iend_LE, Ity_I64, sp));
    IRExpr *popped = IRExpr_Binop(Iop_Add64, sp, IRExpr_Const(IRConst_U64(ARCH_RETURN_ADDRESS_BYTES)));
    addStmtToIRSB(block, IRStmt_Put(ARCH_SP, add_word(block, popped)));
    block->jumpkind = Ijk_Ret;
}
