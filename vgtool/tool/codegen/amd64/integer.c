/* Selects the instructions for operations on integers. Bytes and halves are computed as words. */
#include "codegen/amd64/value.h"
#include "vgcore/version.h"

/* The digits of the instructions that share one layout. */
typedef enum { ALU_ADD = 0, ALU_OR = 1, ALU_AND = 4, ALU_SUB = 5, ALU_XOR = 6 } Alu;
typedef enum { SHIFT_LEFT = 4, SHIFT_RIGHT = 5, SHIFT_SIGNED = 7 } Shift;
typedef enum { LONG_MUL = 4, LONG_IMUL = 5, LONG_DIV = 6, LONG_IDIV = 7 } LongOp;

static inline Opcode width_of(UInt bytes) {
    return bytes == 8 ? WIDE : 0;
}

static inline UInt bits_of(UInt bytes) {
    return bytes == 8 ? 64 : 32;
}

static Reg alu_constant(Alu alu, UInt bytes, Reg left, Long constant) {
    Opcode opcode =
        (constant == (Char)constant ? 0x83 | IMMEDIATE_8 : 0x81 | IMMEDIATE_32) | DIGIT(alu) | width_of(bytes);
    UInt bits = alu == ALU_AND && constant >= 0 ? 64U - __builtin_clzll(constant | 1) : bits_of(bytes);
    return code_integer(bits, (HostInstruction){opcode, .tied = left, .rm = REG_OUT, .immediate = constant});
}

static Reg alu_registers(Alu alu, UInt bytes, Reg left, Reg right) {
    return code_integer(bits_of(bytes),
                        (HostInstruction){(8 * alu + 3) | width_of(bytes), .tied = left, .reg = REG_OUT, .rm = right});
}

static Reg lower_alu(Alu alu, const IRExpr *left, const IRExpr *right) {
    UInt bytes = value_bytes(left);
    Reg left_reg = value_of(left);
    Long constant;
    if (value_is_constant(right, &constant) && fits_32(constant))
        return alu_constant(alu, bytes, left_reg, constant);
    HostInstruction *load = bytes >= 4 && !eqIRAtom(left, right) ? value_take_load(right) : NULL;
    if (load == NULL)
        return alu_registers(alu, bytes, left_reg, value_of(right));
    load->opcode = (8 * alu + 3) | width_of(bytes);
    load->tied = left_reg;
    return load->out;
}

static Reg lower_sum(UInt bytes, Address sum) {
    return code_integer(bits_of(bytes),
                        (HostInstruction){0x8D | width_of(bytes), .in_memory = True, .reg = REG_OUT, .address = sum});
}

/* LEA needs no copy of its operand. */
static Reg lower_add(Alu alu, const IRExpr *left, const IRExpr *right, const HostValue *result) {
    UInt bytes = value_bytes(left);
    Long constant;
    if (alu == ALU_ADD && bytes == 8)
        return lower_sum(bytes, value_as_sum(result));
    if (value_is_constant(right, &constant) && fits_32(constant) && fits_32(-constant))
        return lower_sum(bytes,
                         (Address){.base = value_of(left), .displacement = alu == ALU_ADD ? constant : -constant});
    return lower_alu(alu, left, right);
}

static Reg zero_extended(Reg reg, UInt bytes) {
    if (bytes == 8 || code.registers[reg].bits <= 8 * bytes)
        return reg;
    return code_integer(8 * bytes, (HostInstruction){zero_extension(bytes), .reg = REG_OUT, .rm = reg});
}

static Reg sign_extended(Reg reg, UInt bytes) {
    Opcode opcode = bytes == 4 ? 0x63 : bytes == 2 ? 0xBF | MAP_0F : 0xBE | MAP_0F;
    return code_integer(64, (HostInstruction){opcode | WIDE, .reg = REG_OUT, .rm = reg});
}

static Reg shift_constant(Shift shift, UInt bytes, Reg reg, Long count) {
    UInt bits =
        shift == SHIFT_RIGHT && code.registers[reg].bits < bits_of(bytes) ? code.registers[reg].bits : bits_of(bytes);
    Opcode opcode = 0xC1 | DIGIT(shift) | IMMEDIATE_8 | width_of(bytes);
    return code_integer(bits, (HostInstruction){opcode, .tied = reg, .rm = REG_OUT, .immediate = count});
}

/* The count loses its high bits, as in VEX's own code. Rotations by 0 rely on that, and so do the rules. */
static Reg lower_shift(Shift shift, const IRExpr *left, const IRExpr *right) {
    UInt bytes = value_bytes(left);
    Reg reg = value_of(left);
    if (bytes < 4 && shift != SHIFT_LEFT)
        reg = shift == SHIFT_RIGHT ? zero_extended(reg, bytes) : sign_extended(reg, bytes);
    Long count;
    if (value_is_constant(right, &count))
        return shift_constant(shift, bytes, reg, count & (bits_of(bytes) - 1));
    Opcode prefix = shift == SHIFT_LEFT ? PREFIX_66 : shift == SHIFT_RIGHT ? PREFIX_F2 : PREFIX_F3;
    Opcode opcode = 0xF7 | MAP_0F38 | AVX | width_of(bytes) | prefix;
    return code_integer(bits_of(bytes), (HostInstruction){opcode, .reg = REG_OUT, .rm = reg, .vvvv = value_of(right)});
}

static Reg multiply(UInt bytes, Reg left, Reg right) {
    return code_integer(bits_of(bytes),
                        (HostInstruction){0xAF | MAP_0F | width_of(bytes), .tied = left, .reg = REG_OUT, .rm = right});
}

static Reg lower_widening_product(Reg (*extend)(Reg reg, UInt bytes), const IRExpr *left, const IRExpr *right) {
    Reg left_reg = extend(value_of(left), value_bytes(left));
    return multiply(8, left_reg, extend(value_of(right), value_bytes(right)));
}

static Reg joined(Reg high, Reg low, UInt half_bytes) {
    Reg shifted = shift_constant(SHIFT_LEFT, 8, high, 8L * half_bytes);
    return alu_registers(ALU_OR, 8, shifted, zero_extended(low, half_bytes));
}

static Reg copy_of(Reg fixed, UInt bytes) {
    return code_integer(bits_of(bytes), (HostInstruction){0x8B | width_of(bytes), .reg = REG_OUT, .rm = fixed});
}

/* The instructions that work on RDX:RAX. */
static Reg lower_long(LongOp op, const IRExpr *left, const IRExpr *right, HostValue *result) {
    UInt bytes = value_bytes(right);
    Reg low = value_of(left);
    Reg other = value_of(right);
    if (op >= LONG_DIV) {
        Reg high = bytes == 8 ? values[left->Iex.RdTmp.tmp].high : shift_constant(SHIFT_RIGHT, 8, low, 32);
        code_add((HostInstruction){0x8B | WIDE, .reg = REG_RDX, .rm = high});
    }
    code_add((HostInstruction){0x8B | WIDE, .reg = REG_RAX, .rm = low});
    code_add((HostInstruction){0xF7 | DIGIT(op) | width_of(bytes), .rm = other});
    low = copy_of(REG_RAX, bytes);
    result->high = copy_of(REG_RDX, bytes);
    return bytes == 8 ? low : joined(result->high, low, bytes);
}

static Reg lower_flag(HostCondition condition) {
    code_add((HostInstruction){(0x90 + condition) | MAP_0F, .rm = REG_RAX});
    return code_integer(1, (HostInstruction){0xB6 | MAP_0F, .reg = REG_OUT, .rm = REG_RAX});
}

static Reg lower_binary(const IRExpr *operation, HostValue *result) {
    const IRExpr *left = operation->Iex.Binop.arg1;
    const IRExpr *right = operation->Iex.Binop.arg2;
    IROp op = operation->Iex.Binop.op;
    switch (op) {
    case Iop_Add8 ... Iop_Add64:
        return lower_add(ALU_ADD, left, right, result);
    case Iop_Sub8 ... Iop_Sub64:
        return lower_add(ALU_SUB, left, right, result);
    case Iop_Or8 ... Iop_Or64:
    case Iop_Or1:
        return lower_alu(ALU_OR, left, right);
    case Iop_And8 ... Iop_And64:
    case Iop_And1:
        return lower_alu(ALU_AND, left, right);
    case Iop_Xor8 ... Iop_Xor64:
        return lower_alu(ALU_XOR, left, right);
    case Iop_Shl8 ... Iop_Shl64:
        return lower_shift(SHIFT_LEFT, left, right);
    case Iop_Shr8 ... Iop_Shr64:
        return lower_shift(SHIFT_RIGHT, left, right);
    case Iop_Sar8 ... Iop_Sar64:
        return lower_shift(SHIFT_SIGNED, left, right);
    case Iop_Mul8 ... Iop_Mul64: {
        Reg left_reg = value_of(left);
        return multiply(value_bytes(left), left_reg, value_of(right));
    }
    case Iop_MullS8 ... Iop_MullS32:
        return lower_widening_product(sign_extended, left, right);
    case Iop_MullU8 ... Iop_MullU32:
        return lower_widening_product(zero_extended, left, right);
    case Iop_MullS64:
    case Iop_MullU64:
        return lower_long(op == Iop_MullS64 ? LONG_IMUL : LONG_MUL, left, right, result);
    case Iop_DivModU64to32:
    case Iop_DivModU128to64:
        return lower_long(LONG_DIV, left, right, result);
    case Iop_DivModS64to32:
    case Iop_DivModS128to64:
        return lower_long(LONG_IDIV, left, right, result);
    case Iop_8HLto16:
    case Iop_16HLto32:
    case Iop_32HLto64: {
        Reg high = value_of(left);
        return joined(high, value_of(right), value_bytes(left));
    }
    case Iop_64HLto128:
        result->high = value_of(left);
        return value_of(right);
    default:
        return condition_of_op(op) != CONDITION_ALWAYS ? lower_flag(lower_comparison(operation, False)) : REG_NONE;
    }
}

static Reg one_operand(Opcode opcode, UInt bits, Reg reg) {
    return code_integer(bits, (HostInstruction){opcode, .tied = reg, .rm = REG_OUT});
}

static Reg lower_unary(IROp op, const IRExpr *operand) {
    UInt bytes = value_bytes(operand);
    switch (op) {
    case Iop_8Uto16 ... Iop_32Uto64:
        return zero_extended(value_of(operand), bytes);
    case Iop_8Sto16 ... Iop_32Sto64:
        return sign_extended(value_of(operand), bytes);
    case Iop_64to8:
    case Iop_32to8:
    case Iop_16to8:
    case Iop_64to16:
    case Iop_32to16:
    case Iop_64to32:
    case Iop_128to64:
    case Iop_1Uto8 ... Iop_1Uto64:
        return value_of(operand);
    case Iop_16HIto8:
    case Iop_32HIto16:
    case Iop_64HIto32:
        return shift_constant(SHIFT_RIGHT, 8, value_of(operand), 4L * bytes);
    case Iop_128HIto64:
        return value_of(operand) != REG_RAX ? values[operand->Iex.RdTmp.tmp].high : code_fail();
    case Iop_32to1:
    case Iop_64to1:
        return alu_constant(ALU_AND, 4, value_of(operand), 1);
    case Iop_Not1:
        return alu_constant(ALU_XOR, 4, value_of(operand), 1);
    case Iop_1Sto8 ... Iop_1Sto64:
        return one_operand(0xF7 | DIGIT(3) | WIDE, 64, value_of(operand));
    case Iop_Not8 ... Iop_Not64:
        return one_operand(0xF7 | DIGIT(2) | width_of(bytes), bits_of(bytes), value_of(operand));
#ifdef HAVE_IOP_CLZ
    case Iop_Clz64:
#endif
    case Iop_ClzNat64:
        return code_integer(
            7, (HostInstruction){0xBD | MAP_0F | PREFIX_F3 | WIDE, .reg = REG_OUT, .rm = value_of(operand)});
#ifdef HAVE_IOP_CLZ
    case Iop_Ctz64:
#endif
    case Iop_CtzNat64:
        return code_integer(
            7, (HostInstruction){0xBC | MAP_0F | PREFIX_F3 | WIDE, .reg = REG_OUT, .rm = value_of(operand)});
    default:
        return REG_NONE;
    }
}

static Reg lower_choice(const IRExpr *choice) {
    IRType type = typeOfIRExpr(value_types, choice->Iex.ITE.iftrue);
    if (type > Ity_I64)
        return REG_NONE;
    Reg if_true = value_of(choice->Iex.ITE.iftrue);
    Reg if_false = value_of(choice->Iex.ITE.iffalse);
    Opcode opcode = (0x40 + value_as_condition(choice->Iex.ITE.cond)) | MAP_0F | WIDE;
    UInt bits = code.registers[if_true].bits;
    bits = bits > code.registers[if_false].bits ? bits : code.registers[if_false].bits;
    return code_integer(bits, (HostInstruction){opcode, .tied = if_false, .reg = REG_OUT, .rm = if_true});
}

Reg lower_integer(const IRExpr *operation, HostValue *result) {
    switch (operation->tag) {
    case Iex_Binop:
        return lower_binary(operation, result);
    case Iex_Unop:
        return lower_unary(operation->Iex.Unop.op, operation->Iex.Unop.arg);
    case Iex_ITE:
        return lower_choice(operation);
    case Iex_RdTmp:
    case Iex_Const:
        return value_bytes(operation) == 16 && typeOfIRExpr(value_types, operation) == Ity_I128 ? REG_NONE
                                                                                                : value_of(operation);
    default:
        return REG_NONE;
    }
}
