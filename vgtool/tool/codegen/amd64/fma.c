#include "codegen/amd64/fma.h"

#include <immintrin.h>

#include "libvex.h"

#include "arch/amd64/fused.h"
#include "arch/arch.h"

enum { MODE_TAG = 0x100 };

static Bool decode(const IRStmt *mark, Fma *fma) {
    return fused_decode(mark->Ist.IMark.addr, mark->Ist.IMark.len, fma);
}

static Int offset_of(UInt vector) {
    return ARCH_OFFSET(YMM0) + 32 * (Int)vector;
}

/* `address` holds the memory operand's. */
static void add_fused(IRSB *out, const Fma *fma, IRTemp address) {
    IRType type = fma->is_wide ? Ity_V256 : Ity_V128;
    IRExpr *first = IRExpr_Get(offset_of(fma->first), type);
    IRExpr *second = IRExpr_Get(offset_of(fma->second), type);
    IRExpr *third =
        fma->is_in_memory ? IRExpr_Load(Iend_LE, type, IRExpr_RdTmp(address)) : IRExpr_Get(offset_of(fma->third), type);
    UInt order = fma->opcode & 0xF0;
    IRExpr *a = order == ORDER_132 ? first : second;
    IRExpr *b = order == ORDER_213 ? first : third;
    IRExpr *addend = order == ORDER_132 ? second : order == ORDER_213 ? third : first;
    static const IROp products[2][2] = {{Iop_Mul32Fx4, Iop_Mul32Fx8}, {Iop_Mul64Fx2, Iop_Mul64Fx4}};
    static const IROp sums[2][2] = {{Iop_Add32Fx4, Iop_Add32Fx8}, {Iop_Add64Fx2, Iop_Add64Fx4}};
    IRExpr *product = IRExpr_Triop(products[fma->is_double][fma->is_wide], IRExpr_Const(IRConst_U32(MODE_TAG)), a, b);
    IRExpr *mode = IRExpr_Const(IRConst_U32(MODE_TAG | ORDER_231 | (fma->opcode & 0x0F)));
    addStmtToIRSB(out, IRStmt_Put(offset_of(fma->first),
                                  IRExpr_Triop(sums[fma->is_double][fma->is_wide], mode, product, addend)));
    if (!fma->is_wide)
        addStmtToIRSB(out, IRStmt_Put(offset_of(fma->first) + 16, IRExpr_Const(IRConst_V128(0))));
}

/* VEX's statements for the instruction compute the address, if there is one, and then write each lane. */
void fma_rewrite(IRSB *block) {
    IRStmt **statements = block->stmts;
    Int count = block->stmts_used;
    Fma fma;
    Int first = 0;
    while (first < count && !(statements[first]->tag == Ist_IMark && decode(statements[first], &fma)))
        first++;
    if (first == count)
        return;
    IRSB *out = deepCopyIRSBExceptStmts(block);
    Bool is_fma = False;
    Bool is_replaced = False;
    IRTemp address = IRTemp_INVALID;
    for (Int i = 0; i < count; i++) {
        IRStmt *statement = statements[i];
        if (statement->tag == Ist_IMark) {
            is_fma = decode(statement, &fma);
            is_replaced = False;
        } else if (statement->tag == Ist_WrTmp) {
            address = statement->Ist.WrTmp.tmp;
        }
        if (!is_fma || statement->tag != Ist_Put || statement->Ist.Put.offset == ARCH_IP)
            addStmtToIRSB(out, statement);
        else if (!is_replaced)
            add_fused(out, &fma, address);
        is_replaced |= statement->tag == Ist_Put;
    }
    *block = *out;
}

UChar fma_opcode_of(const IRTriop *triop) {
    const IRExpr *mode = triop->arg1;
    if (mode->tag != Iex_Const || mode->Iex.Const.con->tag != Ico_U32 ||
        (mode->Iex.Const.con->Ico.U32 & ~0xFFU) != MODE_TAG)
        return 0;
    return mode->Iex.Const.con->Ico.U32;
}

/* The factors, and the addend that becomes the result. */
static __m256 operands[3];

#define FUSED(signs, name)                                                                                             \
    case signs:                                                                                                        \
        if (is_double)                                                                                                 \
            operands[2] =                                                                                              \
                (__m256)_mm256_##name##_pd((__m256d)operands[0], (__m256d)operands[1], (__m256d)operands[2]);          \
        else                                                                                                           \
            operands[2] = _mm256_##name##_ps(operands[0], operands[1], operands[2]);                                   \
        break

__attribute__((target("fma"))) static void run_fused(UWord opcode, UWord is_double) {
    switch (opcode & 0x0F) {
        FUSED(0x6, fmaddsub);
        FUSED(0x7, fmsubadd);
        FUSED(0x8, fmadd);
        FUSED(0xA, fmsub);
        FUSED(0xC, fnmadd);
        FUSED(0xE, fnmsub);
    }
}

static IRExpr *operand_address(UInt index) {
    return mkIRExpr_HWord((HWord)&operands[index]);
}

static void add_call(IRSB *out, IRTemp result, const IRTriop *sum, const IRTriop *product) {
    IRExpr *atoms[] = {product->arg2, product->arg3, sum->arg3};
    for (UInt i = 0; i < 3; i++)
        addStmtToIRSB(out, IRStmt_Store(Iend_LE, operand_address(i), atoms[i]));
    IRExpr *is_double = mkIRExpr_HWord(sum->op == Iop_Add64Fx2 || sum->op == Iop_Add64Fx4);
    IRDirty *call =
        unsafeIRDirty_0_N(0, "run_fused", run_fused, mkIRExprVec_2(mkIRExpr_HWord(fma_opcode_of(sum)), is_double));
    call->mFx = Ifx_Modify;
    call->mAddr = operand_address(0);
    call->mSize = sizeof operands;
    addStmtToIRSB(out, IRStmt_Dirty(call));
    addStmtToIRSB(out,
                  IRStmt_WrTmp(result, IRExpr_Load(Iend_LE, typeOfIRTemp(out->tyenv, result), operand_address(2))));
}

IRSB *fma_expand(IRSB *block) {
    IRSB *out = deepCopyIRSBExceptStmts(block);
    const IRExpr **definitions = LibVEX_Alloc(block->tyenv->types_used * sizeof *definitions);
    for (Int i = 0; i < block->stmts_used; i++) {
        IRStmt *statement = block->stmts[i];
        const IRExpr *data = statement->tag == Ist_WrTmp ? statement->Ist.WrTmp.data : NULL;
        if (data != NULL)
            definitions[statement->Ist.WrTmp.tmp] = data;
        if (data == NULL || data->tag != Iex_Triop || fma_opcode_of(data->Iex.Triop.details) == 0) {
            addStmtToIRSB(out, statement);
            continue;
        }
        const IRExpr *product = data->Iex.Triop.details->arg2;
        while (product->tag == Iex_RdTmp)
            product = definitions[product->Iex.RdTmp.tmp];
        add_call(out, statement->Ist.WrTmp.tmp, data->Iex.Triop.details, product->Iex.Triop.details);
    }
    return out;
}

__attribute__((target("fma"))) void fma_scalar_32(Float *result, Float *a, Float *b, Float *addend) {
    *result = __builtin_fmaf(*a, *b, *addend);
}

__attribute__((target("fma"))) void fma_scalar_64(Double *result, Double *a, Double *b, Double *addend) {
    *result = __builtin_fma(*a, *b, *addend);
}
