#include "code/instruction.h"

#include <capstone.h>

const int argument_registers[N_ARGUMENT_REGISTERS] = {RDI, RSI, RDX, RCX, R8, R9};

static int register_number(unsigned reg) {
    static const x86_reg first_eight[][4] = {
        [RAX] = {X86_REG_RAX, X86_REG_EAX, X86_REG_AX, X86_REG_AL},
        [RDX] = {X86_REG_RDX, X86_REG_EDX, X86_REG_DX, X86_REG_DL},
        [RCX] = {X86_REG_RCX, X86_REG_ECX, X86_REG_CX, X86_REG_CL},
        [RBX] = {X86_REG_RBX, X86_REG_EBX, X86_REG_BX, X86_REG_BL},
        [RSI] = {X86_REG_RSI, X86_REG_ESI, X86_REG_SI, X86_REG_SIL},
        [RDI] = {X86_REG_RDI, X86_REG_EDI, X86_REG_DI, X86_REG_DIL},
        [RBP] = {X86_REG_RBP, X86_REG_EBP, X86_REG_BP, X86_REG_BPL},
        [RSP] = {X86_REG_RSP, X86_REG_ESP, X86_REG_SP, X86_REG_SPL},
    };
    static const struct {
        unsigned first, count;
        int number;
    } series[] = {{X86_REG_R8, 8, R8},  {X86_REG_R8D, 8, R8},     {X86_REG_R8W, 8, R8},
                  {X86_REG_R8B, 8, R8}, {X86_REG_XMM0, 16, XMM0}, {X86_REG_YMM0, 16, XMM0}};
    for (size_t i = 0; i < 4 * COUNT_OF(first_eight); i++)
        if (first_eight[i / 4][i % 4] == reg)
            return (int)i / 4;
    for (size_t i = 0; i < COUNT_OF(series); i++)
        if (reg - series[i].first < series[i].count)
            return series[i].number + (int)(reg - series[i].first);
    return NO_REGISTER;
}

static Operand convert_operand(const cs_x86_op *from, uint64_t next) {
    Operand operand = {.size = from->size, .reg = NO_REGISTER, .index = NO_REGISTER};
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

static Operation classify(const char *mnemonic) {
    static const struct {
        const char *mnemonics; /* each between spaces */
        Operation operation;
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

static void convert(csh decoder, const cs_insn *from, Instruction *to) {
    const cs_x86 *x86 = &from->detail->x86;
    Operand operands[3] = {0};
    int count = MIN(x86->op_count, 3) - (from->id == X86_INS_PINSRQ);
    for (int i = 0; i < count; i++)
        operands[i] = convert_operand(&x86->operands[i], to->next);
    to->operation = classify(from->mnemonic);
    to->float_size = float_size(from->mnemonic);
    to->target = operands[0];
    to->left = operands[count == 3];
    to->right = operands[MAX(count, 1) - 1];

    const Operand zero = {OPERAND_CONSTANT, WORD_BYTES, NO_REGISTER, NO_REGISTER, 0, 0};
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
            to->changed |= 1ULL << reg | (reg >= XMM0 ? 1ULL << (reg + XMM_HIGH) : 0);
    }
    if (from->id == X86_INS_CDQE)
        to->changed = 0;
    if (to->operation == OP_CALL)
        to->changed = ~CALLEE_SAVED;
}

const Instruction *instruction_at(Code code) {
    static csh decoder;
    if (decoder == 0 && cs_open(CS_ARCH_X86, CS_MODE_64, &decoder) == CS_ERR_OK)
        cs_option(decoder, CS_OPT_DETAIL, CS_OPT_ON);
    if (code.module == NULL)
        return NULL;
    Instruction *instruction = map_get(&code.module->instructions, code.address);
    size_t size;
    const uint8_t *bytes = instruction == NULL ? module_bytes(code, &size) : NULL;
    cs_insn *decoded;
    if (bytes == NULL || cs_disasm(decoder, bytes, size, code.address, 1, &decoded) != 1)
        return instruction;
    instruction = lasting(sizeof *instruction);
    *instruction = (Instruction){code, .next = code.address + decoded->size};
    convert(decoder, decoded, instruction);
    cs_free(decoded, 1);
    map_put(&code.module->instructions, code.address, instruction);
    return instruction;
}

const Operand *instruction_memory(const Instruction *instruction) {
    const Operand *operand = instruction->right.kind == OPERAND_MEMORY ? &instruction->right : &instruction->left;
    return operand->kind == OPERAND_MEMORY && instruction->operation != OP_ADDRESS ? operand : NULL;
}

static const char *import_through(const Instruction *instruction) {
    const Operand *entry = &instruction->right;
    if (entry->kind != OPERAND_MEMORY || entry->reg != NO_REGISTER || entry->index != NO_REGISTER)
        return NULL;
    return module_import((Code){instruction->code.module, entry->value});
}

Callee instruction_callee(const Instruction *call) {
    Callee callee = {import_through(call), {NULL, 0}};
    if (call->right.kind == OPERAND_CONSTANT) {
        callee.code = (Code){call->code.module, call->right.value};
        const Instruction *first = instruction_at(callee.code);
        if (first != NULL && first->operation == OP_OTHER && first->changed == 0) /* endbr64 */
            first = instruction_at((Code){callee.code.module, first->next});
        if (first != NULL && first->operation == OP_JUMP)
            callee.import = import_through(first);
    }
    if (callee.import != NULL && !module_find_export(callee.import, &callee.code))
        callee.code.module = NULL;
    return callee;
}

static bool never_returns(const Instruction *call) {
    const char *name = instruction_callee(call).import;
    return is_one_of(name, WORDS("abort", "exit", "_exit", "err", "errx", "__assert_fail", "__stack_chk_fail",
                                 "_Unwind_Resume", "__cxa_throw", "__cxa_rethrow", "_ZSt9terminatev")) ||
           (name != NULL && strstr(name, "_throw_") != NULL);
}

int instruction_successors(const Instruction *instruction, uint64_t successors[2]) {
    Operation operation = instruction->operation;
    int count = 0;
    if (operation != OP_JUMP && operation != OP_RETURN && operation != OP_TRAP &&
        !(operation == OP_CALL && never_returns(instruction)))
        successors[count++] = instruction->next;
    if (operation >= OP_JUMP && operation <= OP_IF_OTHER && instruction->right.kind == OPERAND_CONSTANT)
        successors[count++] = instruction->right.value;
    return count;
}

bool slot_at(Code code, int reg, int64_t offset, Slot *slot) {
    *slot = (Slot){reg, offset};
    if (reg != RSP && reg != RBP)
        return reg == CFA;
    int cfa_register;
    int64_t cfa_offset;
    /* Only a function that realigns its stack has no simple rule, and it keeps a frame pointer. */
    if (!module_frame_rule(code, &cfa_register, &cfa_offset))
        return true;
    if (reg == cfa_register)
        *slot = (Slot){CFA, offset - cfa_offset};
    return reg == cfa_register || reg == RSP;
}

bool slot_of_operand(Code code, const Operand *operand, Slot *slot) {
    return operand->kind == OPERAND_MEMORY && operand->index == NO_REGISTER &&
           slot_at(code, operand->reg, operand->value, slot);
}
