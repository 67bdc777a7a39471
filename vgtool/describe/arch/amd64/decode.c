/* Decodes amd64 instructions with capstone. */
#include "arch/arch.h"

#include <capstone.h>

const int argument_registers[N_ARGUMENT_REGISTERS] = {AMD64_RDI, AMD64_RSI, AMD64_RDX, AMD64_RCX, AMD64_R8, AMD64_R9};

static int register_number(unsigned reg) {
    static const x86_reg first_eight[][4] = {
        [AMD64_RAX] = {X86_REG_RAX, X86_REG_EAX, X86_REG_AX, X86_REG_AL},
        [AMD64_RDX] = {X86_REG_RDX, X86_REG_EDX, X86_REG_DX, X86_REG_DL},
        [AMD64_RCX] = {X86_REG_RCX, X86_REG_ECX, X86_REG_CX, X86_REG_CL},
        [AMD64_RBX] = {X86_REG_RBX, X86_REG_EBX, X86_REG_BX, X86_REG_BL},
        [AMD64_RSI] = {X86_REG_RSI, X86_REG_ESI, X86_REG_SI, X86_REG_SIL},
        [AMD64_RDI] = {X86_REG_RDI, X86_REG_EDI, X86_REG_DI, X86_REG_DIL},
        [AMD64_RBP] = {X86_REG_RBP, X86_REG_EBP, X86_REG_BP, X86_REG_BPL},
        [AMD64_RSP] = {X86_REG_RSP, X86_REG_ESP, X86_REG_SP, X86_REG_SPL},
    };
    static const struct {
        unsigned first, count;
        int number;
    } series[] = {{X86_REG_R8, 8, AMD64_R8},  {X86_REG_R8D, 8, AMD64_R8},     {X86_REG_R8W, 8, AMD64_R8},
                  {X86_REG_R8B, 8, AMD64_R8}, {X86_REG_XMM0, 16, AMD64_XMM0}, {X86_REG_YMM0, 16, AMD64_XMM0}};
    for (size_t i = 0; i < 4 * COUNT_OF(first_eight); i++)
        if (first_eight[i / 4][i % 4] == reg)
            return (int)i / 4;
    for (size_t i = 0; i < COUNT_OF(series); i++)
        if (reg - series[i].first < series[i].count)
            return series[i].number + (int)(reg - series[i].first);
    return NO_REGISTER;
}

static AsmOperand convert_operand(const cs_x86_op *from, uint64_t next) {
    AsmOperand operand = {.size = from->size, .reg = NO_REGISTER, .index = NO_REGISTER};
    if (from->type == X86_OP_REG && register_number(from->reg) != NO_REGISTER) {
        operand.kind = OPERAND_REGISTER;
        operand.reg = register_number(from->reg);
    } else if (from->type == X86_OP_IMM) {
        operand.kind = OPERAND_CONSTANT;
        operand.value = from->imm;
    } else if (from->type == X86_OP_MEM && from->mem.segment != X86_REG_FS && from->mem.segment != X86_REG_GS) {
        operand.kind = OPERAND_MEMORY;
        operand.reg = register_number(from->mem.base);
        operand.index = register_number(from->mem.index);
        operand.scale = from->mem.scale;
        operand.value = from->mem.disp + (from->mem.base == X86_REG_RIP ? (int64_t)next : 0);
    }
    return operand;
}

static AsmOperation classify(const char *mnemonic) {
    static const struct {
        const char *mnemonics; /* each between spaces */
        AsmOperation operation;
    } table[] = {
        {" mov movabs movzx movsx movsxd movq movaps movups movapd movupd movdqa movdqu ", OP_MOVE},
        {" lea ", OP_ADDRESS},
        {" add ", OP_ADD},
        {" sub ", OP_SUBTRACT},
        {" and ", OP_AND},
        {" shl sal ", OP_SHIFT_LEFT},
        {" shr sar ", OP_SHIFT_RIGHT},
        {" imul ", OP_MULTIPLY},
        {" punpcklqdq unpcklpd movlhps movhps pinsrq movddup ", OP_PAIR},
        {" cmp test ", OP_COMPARE},
        {" call ", OP_CALL},
        {" jmp ", OP_JUMP},
        {" je ", OP_IF_EQUAL},
        {" jne ", OP_IF_UNEQUAL},
        {" ret ", OP_RETURN},
        {" ud2 hlt int3 ", OP_TRAP},
    };
    const char *after_prefix = strrchr(mnemonic, ' ');
    mnemonic = after_prefix != NULL ? after_prefix + 1 : mnemonic + (*mnemonic == 'v');
    const char *word = format(" %s ", mnemonic);
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (strstr(table[i].mnemonics, word) != NULL)
            return table[i].operation;
    return starts_with(mnemonic, "cmov") ? OP_MOVE_IF : *mnemonic == 'j' ? OP_IF_OTHER : OP_OTHER;
}

static int float_size(const char *mnemonic) {
    mnemonic += *mnemonic == 'v';
    const char *suffix = starts_with(mnemonic, "cvt") ? strchr(mnemonic, '2') : mnemonic + strlen(mnemonic);
    if (suffix == NULL || suffix < mnemonic + 2 ||
        !starts_with_one_of(mnemonic, WORDS("add", "sub", "mul", "div", "min", "max", "sqrt", "ucomi", "comi", "cvt",
                                            "fm", "fnm", "movss", "movsd", "broadcast")))
        return 0;
    return suffix[-2] != 's' && suffix[-2] != 'p' ? 0 : suffix[-1] == 's' ? 4 : suffix[-1] == 'd' ? 8 : 0;
}

static void convert(csh decoder, const cs_insn *from, AsmInstruction *to) {
    const cs_x86 *x86 = &from->detail->x86;
    AsmOperand operands[3] = {0};
    int count = MIN(x86->op_count, 3) - (from->id == X86_INS_PINSRQ);
    for (int i = 0; i < count; i++)
        operands[i] = convert_operand(&x86->operands[i], to->next);
    to->operation = classify(from->mnemonic);
    to->float_size = float_size(from->mnemonic);
    to->target = operands[0];
    to->left = operands[count == 3];
    to->right = operands[MAX(count, 1) - 1];

    const AsmOperand zero = {OPERAND_CONSTANT, WORD_BYTES, NO_REGISTER, NO_REGISTER, 0, 0};
    bool same_register =
        to->left.kind == OPERAND_REGISTER && to->right.kind == OPERAND_REGISTER && to->left.reg == to->right.reg;
    if (from->id == X86_INS_MOVDDUP || from->id == X86_INS_VMOVDDUP)
        to->left = to->right;
    if (from->id == X86_INS_TEST && same_register)
        to->right = zero;
    else if (from->id == X86_INS_TEST || (to->operation == OP_MULTIPLY && count == 1) ||
             (to->operation == OP_PAIR && to->target.kind != OPERAND_REGISTER))
        to->operation = OP_OTHER;

    cs_regs read;
    cs_regs written;
    uint8_t n_read = 0;
    uint8_t n_written = 0;
    cs_regs_access(decoder, from, read, &n_read, written, &n_written);
    for (int i = 0; i < n_written && to->operation != OP_COMPARE && from->id != X86_INS_TEST; i++) {
        int reg = register_number(written[i]);
        if (reg != NO_REGISTER)
            to->changed |= REGISTER_BIT(reg) | (reg >= AMD64_XMM0 ? REGISTER_BIT(reg + SECOND_WORD) : 0);
    }
    if (from->id == X86_INS_CDQE)
        to->changed = 0;
    if (to->operation == OP_CALL)
        to->changed = ~CALLEE_SAVED;
}

bool arch_decode(Code code, const uint8_t *bytes, size_t size, AsmInstruction *instruction) {
    static csh decoder;
    if (decoder == 0 && cs_open(CS_ARCH_X86, CS_MODE_64, &decoder) == CS_ERR_OK)
        cs_option(decoder, CS_OPT_DETAIL, CS_OPT_ON);
    cs_insn *decoded;
    if (cs_disasm(decoder, bytes, size, code.address, 1, &decoded) != 1)
        return false;
    *instruction = (AsmInstruction){code, .next = code.address + decoded->size};
    convert(decoder, decoded, instruction);
    cs_free(decoded, 1);
    return true;
}

uint64_t arch_stub_entry(Code code, const uint8_t *bytes, size_t size) {
    static const uint8_t endbr64[] = {0xF3, 0x0F, 0x1E, 0xFA};
    size_t skipped = size > sizeof endbr64 && memcmp(bytes, endbr64, sizeof endbr64) == 0 ? sizeof endbr64 : 0;
    AsmInstruction jump;
    code.address += skipped;
    bool is_stub = arch_decode(code, bytes + skipped, size - skipped, &jump) && jump.operation == OP_JUMP &&
                   operand_is_fixed_address(&jump.right);
    return is_stub ? jump.right.value : 0;
}
