/* Selects the instructions for operations on vectors and floats. As in VEX's own code, arithmetic rounds to nearest. */
#include "pub_tool_basics.h"

#include "libvex.h"

#include "codegen/amd64/fma.h"
#include "codegen/amd64/value.h"
#include "codegen/amd64/vector_table.h"

static Reg binary(Opcode opcode, UInt bytes, Reg left, Reg right, UChar immediate) {
    return code_vector(bytes, (HostInstruction){opcode | vector_size(bytes), .reg = REG_OUT, .vvvv = left, .rm = right,
                                                .immediate = immediate});
}

static Reg unary(Opcode opcode, UInt bytes, Reg operand) {
    return binary(opcode, bytes, REG_NONE, operand, 0);
}

/* All zeros or all ones. The instruction ignores what its operands hold. */
static Reg uniform(UInt bytes, Bool ones) {
    return binary(ones ? PD(0x76) : PD(0xEF), bytes, REG_XMM0, REG_XMM0, 0);
}

static Reg from_integer(Reg integer, UInt bytes) {
    return unary(PD(0x6E) | (bytes == 8 ? WIDE : 0), 16, integer);
}

static Reg from_words(Reg high, Reg low) {
    return binary(P3A(0x22) | WIDE, 16, from_integer(low, 8), high, 1);
}

static Reg from_halves(Reg high, Reg low) {
    return binary(P3A(0x38), 32, low, high, 1);
}

static Reg high_half(Reg vector) {
    return code_vector(16, (HostInstruction){P3A(0x39) | AVX_256, .reg = vector, .rm = REG_OUT, .immediate = 1});
}

static Reg lane(Reg vector, UInt bytes, UInt index) {
    Opcode opcode = (index == 0 ? PD(0x7E) : P3A(0x16)) | AVX | (bytes == 8 ? WIDE : 0);
    return code_integer(8 * bytes, (HostInstruction){opcode, .reg = vector, .rm = REG_OUT, .immediate = index});
}

static ULong spread_mask(UInt mask) {
    ULong word = 0;
    for (UInt i = 0; i < 8; i++)
        word |= mask >> i & 1 ? 0xFFULL << 8 * i : 0;
    return word;
}

Reg lower_vector_constant(const IRConst *constant) {
    if (constant->tag == Ico_V256 && (constant->Ico.V256 == 0 || constant->Ico.V256 == ~0U))
        return uniform(32, constant->Ico.V256 != 0);
    if (constant->tag == Ico_F64 || constant->tag == Ico_F64i)
        return from_integer(code_constant(constant->Ico.F64i), 8);
    if (constant->tag != Ico_V128)
        return code_fail();
    UInt mask = constant->Ico.V128;
    if (mask == 0 || mask == 0xFFFF)
        return uniform(16, mask != 0);
    Reg high = code_constant(spread_mask(mask >> 8));
    return from_words(high, code_constant(spread_mask(mask)));
}

static Reg lower_row(IROp op, const IRExpr *left, const IRExpr *right) {
    VectorRow row = vector_row(op);
    UInt bytes = value_bytes(left);
    Long count;
    if (row.opcode == 0 || ((row.opcode & SHIFTS) && !value_is_constant(right, &count)))
        return REG_NONE;
    Reg first = value_of(left);
    if (row.opcode & SHIFTS)
        return code_vector(bytes, (HostInstruction){row.opcode | vector_size(bytes), .vvvv = REG_OUT, .rm = first,
                                                    .immediate = count});
    Reg second = value_of(right);
    return row.opcode & SWAPPED ? binary(row.opcode, bytes, second, first, row.immediate)
                                : binary(row.opcode, bytes, first, second, row.immediate);
}

static Reg fused(Opcode opcode, UInt bytes, const IRExpr *a, const IRExpr *b, const IRExpr *addend) {
    Reg first = value_of(a);
    Reg second = value_of(b);
    return code_vector(bytes, (HostInstruction){opcode | vector_size(bytes), .tied = value_of(addend), .reg = REG_OUT,
                                                .vvvv = first, .rm = second});
}

static Reg lower_triop(const IRTriop *triop) {
    UChar opcode = fma_opcode_of(triop);
    if (opcode == 0)
        return lower_row(triop->op, triop->arg2, triop->arg3);
    const IRExpr *product = value_pending(triop->arg2);
    while (product != NULL && product->tag == Iex_RdTmp)
        product = value_pending(product);
    if (product == NULL || product->tag != Iex_Triop)
        return REG_NONE;
    Opcode wide = triop->op == Iop_Add64Fx2 || triop->op == Iop_Add64Fx4 ? WIDE : 0;
    const IRTriop *factors = product->Iex.Triop.details;
    return fused(P38(opcode) | wide, value_bytes(triop->arg3), factors->arg2, factors->arg3, triop->arg3);
}

static Reg lower_qop(const IRQop *qop) {
    if (qop->op == Iop_MAddF32 || qop->op == Iop_MAddF64)
        return fused(P38(0xB9) | (qop->op == Iop_MAddF64 ? WIDE : 0), 16, qop->arg2, qop->arg3, qop->arg4);
    if (qop->op != Iop_64x4toV256)
        return REG_NONE;
    if (eqIRAtom(qop->arg1, qop->arg2) && eqIRAtom(qop->arg1, qop->arg3) && eqIRAtom(qop->arg1, qop->arg4))
        return unary(P38(0x59), 32, from_integer(value_of(qop->arg1), 8));
    Reg words[] = {value_of(qop->arg1), value_of(qop->arg2), value_of(qop->arg3), value_of(qop->arg4)};
    Reg high = from_words(words[0], words[1]);
    return from_halves(high, from_words(words[2], words[3]));
}

/* The IR's result is the flags ZF, PF and CF, where LAHF leaves them. */
static Reg compare_floats(Reg left, Reg right) {
    code_add((HostInstruction){PD(0x2E) | AVX, .reg = left, .rm = right});
    code_add((HostInstruction){.opcode = 0x9F | NO_OPERANDS});
    code_add((HostInstruction){0xC1 | DIGIT(5) | IMMEDIATE_8, .rm = REG_RAX, .immediate = 8});
    code_add((HostInstruction){0x83 | DIGIT(4) | IMMEDIATE_8, .rm = REG_RAX, .immediate = 0x45});
    return code_integer(7, (HostInstruction){0x8B, .reg = REG_OUT, .rm = REG_RAX});
}

/* The IR numbers the modes as the processor does. */
static void set_rounding(UWord mode) {
    enum { MXCSR_DEFAULT = 0x1F80, MXCSR_ROUNDING_SHIFT = 13 };
    __builtin_ia32_ldmxcsr(MXCSR_DEFAULT | (mode & 3) << MXCSR_ROUNDING_SHIFT);
}

/* Calls nothing where the mode is the usual one. */
static void round_by(Reg mode, Bool restores) {
    OperandList *arguments = LibVEX_Alloc(sizeof *arguments);
    *arguments = (OperandList){.count = 1, .registers = {restores ? REG_NONE : mode}, .constants = {Irrm_NEAREST}};
    code_add((HostInstruction){0x85, .reg = mode, .rm = mode});
    code_add((HostInstruction){
        .kind = KIND_CALL, .condition = CONDITION_NOT_EQUAL, .immediate = (Long)set_rounding, .operands = arguments});
}

static Bool converts_to_integers(IROp op) {
    return op == Iop_F64toI32S || op == Iop_F64toI64S || op == Iop_F32toI32Sx4 || op == Iop_F32toI32Sx8;
}

static Bool converts_to_floats(IROp op) {
    return op == Iop_I64StoF64 || op == Iop_F64toF32 || op == Iop_I32StoF32x4 || op == Iop_I32StoF32x8;
}

static Reg convert(IROp op, Reg operand, Bool truncates) {
    if (op == Iop_F32toI32Sx4 || op == Iop_F32toI32Sx8)
        return unary(truncates ? SS(0x5B) : PD(0x5B), op == Iop_F32toI32Sx8 ? 32 : 16, operand);
    if (op == Iop_I32StoF32x4 || op == Iop_I32StoF32x8)
        return unary(PS(0x5B), op == Iop_I32StoF32x8 ? 32 : 16, operand);
    if (op == Iop_I64StoF64)
        return binary(SD(0x2A) | WIDE, 16, uniform(16, False), operand, 0);
    if (op == Iop_F64toF32)
        return binary(SD(0x5A), 16, operand, operand, 0);
    Opcode opcode = SD(truncates ? 0x2C : 0x2D) | AVX | (op == Iop_F64toI64S ? WIDE : 0);
    return code_integer(op == Iop_F64toI64S ? 64 : 32, (HostInstruction){opcode, .reg = REG_OUT, .rm = operand});
}

static Reg lower_conversion(IROp op, const IRExpr *rounding, Reg operand) {
    Long constant;
    if (value_is_constant(rounding, &constant) && constant == Irrm_ZERO && converts_to_integers(op))
        return convert(op, operand, True);
    Reg mode = value_of(rounding);
    round_by(mode, False);
    Reg result = convert(op, operand, False);
    round_by(mode, True);
    return result;
}

static Reg lower_binop(IROp op, const IRExpr *left, const IRExpr *right) {
    if (converts_to_integers(op) || converts_to_floats(op))
        return lower_conversion(op, left, value_of(right));
    if (op != Iop_64HLtoV128 && op != Iop_V128HLtoV256 && op != Iop_SetV128lo64 && op != Iop_SetV128lo32 &&
        op != Iop_CmpF64)
        return lower_row(op, left, right);
    Reg first = value_of(left);
    Reg second = value_of(right);
    if (op == Iop_SetV128lo64 || op == Iop_SetV128lo32)
        return binary(P3A(0x22) | (op == Iop_SetV128lo64 ? WIDE : 0), 16, first, second, 0);
    return (op == Iop_64HLtoV128 ? from_words : op == Iop_CmpF64 ? compare_floats : from_halves)(first, second);
}

static Reg lower_unop(IROp op, Reg operand, UInt bytes) {
    switch (op) {
    case Iop_V256toV128_0:
        return unary(PS(0x28), 16, operand);
    case Iop_V256toV128_1:
        return high_half(operand);
    case Iop_V128to32:
    case Iop_ReinterpF32asI32:
        return lane(operand, 4, 0);
    case Iop_V128to64:
    case Iop_V256to64_0:
    case Iop_ReinterpF64asI64:
        return lane(operand, 8, 0);
    case Iop_V128HIto64:
    case Iop_V256to64_1:
        return lane(operand, 8, 1);
    case Iop_V256to64_2:
    case Iop_V256to64_3:
        return lane(high_half(operand), 8, op == Iop_V256to64_3);
    case Iop_32UtoV128:
    case Iop_64UtoV128:
    case Iop_ReinterpI32asF32:
    case Iop_ReinterpI64asF64:
        return from_integer(operand, bytes);
    case Iop_NotV128:
    case Iop_NotV256:
        return binary(PD(0xEF), bytes, operand, uniform(bytes, True), 0);
    case Iop_GetMSBs8x16:
        return code_integer(16, (HostInstruction){PD(0xD7) | AVX, .reg = REG_OUT, .rm = operand});
    case Iop_NegF32:
    case Iop_NegF64:
        return binary(PD(0xEF), 16, operand, from_integer(code_constant(1ULL << (8 * bytes - 1)), 8), 0);
    case Iop_F32toF64:
        return binary(SS(0x5A), 16, operand, operand, 0);
    case Iop_I32StoF64:
        return binary(SD(0x2A), 16, uniform(16, False), operand, 0);
    case Iop_Sqrt32F0x4:
    case Iop_Sqrt64F0x2:
        return binary(op == Iop_Sqrt32F0x4 ? SS(0x51) : SD(0x51), 16, operand, operand, 0);
    default:
        return REG_NONE;
    }
}

static Reg lower_choice(const IRExpr *choice) {
    IRType type = typeOfIRExpr(value_types, choice->Iex.ITE.iftrue);
    if (type != Ity_V128 && type != Ity_V256 && type != Ity_F32 && type != Ity_F64)
        return REG_NONE;
    UInt bytes = type == Ity_V256 ? 32 : 16;
    Reg word = code_integer(
        64, (HostInstruction){0xF7 | DIGIT(3) | WIDE, .tied = value_of(choice->Iex.ITE.cond), .rm = REG_OUT});
    Reg mask = unary(P38(0x59), bytes, from_integer(word, 8));
    Reg if_true = binary(PD(0xDB), bytes, mask, value_of(choice->Iex.ITE.iftrue), 0);
    Reg if_false = binary(PD(0xDF), bytes, mask, value_of(choice->Iex.ITE.iffalse), 0);
    return binary(PD(0xEB), bytes, if_true, if_false, 0);
}

Reg lower_vector(const IRExpr *operation) {
    switch (operation->tag) {
    case Iex_ITE:
        return lower_choice(operation);
    case Iex_Unop:
        return lower_unop(operation->Iex.Unop.op, value_of(operation->Iex.Unop.arg),
                          value_bytes(operation->Iex.Unop.arg));
    case Iex_Binop:
        return lower_binop(operation->Iex.Binop.op, operation->Iex.Binop.arg1, operation->Iex.Binop.arg2);
    case Iex_Triop:
        return lower_triop(operation->Iex.Triop.details);
    case Iex_Qop:
        return lower_qop(operation->Iex.Qop.details);
    default:
        return REG_NONE;
    }
}
