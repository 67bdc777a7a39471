#include "codegen/amd64/value.h"

#include "libvex.h"

struct Code code;
HostValue *values;
const IRTypeEnv *value_types;

static inline void use(const IRExpr *atom) {
    if (atom != NULL && atom->tag == Iex_RdTmp)
        values[atom->Iex.RdTmp.tmp].n_uses++;
}

static void use_all(IRExpr *const *atoms) {
    while (*atoms != NULL)
        use(*atoms++);
}

/* Returns whether the expression is pure, and cannot fault. */
static Bool use_operands(const IRExpr *expression) {
    switch (expression->tag) {
    case Iex_Binop:
        use(expression->Iex.Binop.arg1);
        use(expression->Iex.Binop.arg2);
        return expression->Iex.Binop.op < Iop_DivU32 || expression->Iex.Binop.op > Iop_DivModU32to32;
    case Iex_Unop:
        use(expression->Iex.Unop.arg);
        return True;
    case Iex_Triop: {
        const IRTriop *triop = expression->Iex.Triop.details;
        use_all((IRExpr *[]){triop->arg1, triop->arg2, triop->arg3, NULL});
        return True;
    }
    case Iex_Qop: {
        const IRQop *qop = expression->Iex.Qop.details;
        use_all((IRExpr *[]){qop->arg1, qop->arg2, qop->arg3, qop->arg4, NULL});
        return True;
    }
    case Iex_ITE:
        use_all((IRExpr *[]){expression->Iex.ITE.cond, expression->Iex.ITE.iftrue, expression->Iex.ITE.iffalse, NULL});
        return True;
    case Iex_CCall:
        use_all(expression->Iex.CCall.args);
        return False;
    case Iex_Load:
        use(expression->Iex.Load.addr);
        return False;
    case Iex_Get:
    case Iex_GetI:
        return False;
    default:
        use(expression);
        return True;
    }
}

static void use_in_statement(const IRStmt *statement) {
    if (statement->tag == Ist_WrTmp) {
        HostValue *value = &values[statement->Ist.WrTmp.tmp];
        if (value->n_uses != 0 && use_operands(statement->Ist.WrTmp.data))
            value->operation = statement->Ist.WrTmp.data;
    } else if (statement->tag == Ist_Put) {
        use(statement->Ist.Put.data);
    } else if (statement->tag == Ist_Store) {
        use(statement->Ist.Store.addr);
        use(statement->Ist.Store.data);
    } else if (statement->tag == Ist_Exit) {
        use(statement->Ist.Exit.guard);
    } else if (statement->tag == Ist_Dirty) {
        use(statement->Ist.Dirty.details->guard);
        use_all(statement->Ist.Dirty.details->args);
    } else if (statement->tag == Ist_CAS) {
        const IRCAS *swap = statement->Ist.CAS.details;
        use_all((IRExpr *[]){swap->addr, swap->expdLo, swap->dataLo, NULL});
    }
}

void values_begin(const IRSB *block) {
    value_types = block->tyenv;
    values = LibVEX_Alloc(value_types->types_used * sizeof *values);
    for (Int i = 0; i < value_types->types_used; i++)
        values[i] = (HostValue){0};
    use(block->next);
    for (Int i = block->stmts_used; i-- > 0;)
        use_in_statement(block->stmts[i]);
    code.n_instructions = 0;
    code.n_registers = REG_VIRTUAL;
    code.has_wide_vectors = code.has_failed = False;
}

Reg code_fail(void) {
    code.has_failed = True;
    return REG_RAX;
}

HostInstruction *code_add(HostInstruction instruction) {
    if (code.n_instructions == CODE_MOST_INSTRUCTIONS) {
        code_fail();
        code.n_instructions = 0;
        code.n_registers = REG_VIRTUAL;
    }
    code.instructions[code.n_instructions] = instruction;
    return &code.instructions[code.n_instructions++];
}

static inline Reg define(Virtual kind, HostInstruction *instruction) {
    Reg out = instruction->out = code.n_registers++;
    code.registers[out] = kind;
    *(instruction->reg == REG_OUT  ? &instruction->reg
      : instruction->rm == REG_OUT ? &instruction->rm
                                   : &instruction->vvvv) = out;
    return out;
}

Reg code_integer(UInt bits, HostInstruction instruction) {
    return define((Virtual){sizeof(ULong), bits}, code_add(instruction));
}

Reg code_vector(UInt bytes, HostInstruction instruction) {
    code.has_wide_vectors |= bytes == 32;
    return define((Virtual){bytes == 32 ? 32 : 16, 0}, code_add(instruction));
}

Reg code_constant(ULong constant) {
    UInt bits = 64 - __builtin_clzll(constant | 1);
    return code_integer(bits, (HostInstruction){.kind = KIND_CONSTANT, .reg = REG_OUT, .immediate = (Long)constant});
}

Bool value_is_constant(const IRExpr *atom, Long *constant) {
    if (atom->tag != Iex_Const)
        return False;
    const IRConst *value = atom->Iex.Const.con;
    *constant = value->tag == Ico_U64   ? (Long)value->Ico.U64
                : value->tag == Ico_U32 ? (Int)value->Ico.U32
                : value->tag == Ico_U16 ? (Short)value->Ico.U16
                : value->tag == Ico_U8  ? (Char)value->Ico.U8
                                        : value->Ico.U1;
    return value->tag >= Ico_U1 && value->tag <= Ico_U64;
}

Reg value_of(const IRExpr *atom) {
    Long constant;
    if (value_is_constant(atom, &constant))
        return code_constant(constant & (~0ULL >> (64 - 8 * value_bytes(atom))));
    if (atom->tag == Iex_Const)
        return lower_vector_constant(atom->Iex.Const.con);
    HostValue *value = &values[atom->Iex.RdTmp.tmp];
    if (value->reg == REG_NONE && value->operation != NULL && !code.has_failed) {
        value->reg = lower_integer(value->operation, value);
        value->reg = value->reg != REG_NONE ? value->reg : lower_vector(value->operation);
    }
    return value->reg != REG_NONE ? value->reg : code_fail();
}

HostInstruction *value_take_load(const IRExpr *atom) {
    HostValue *value = value_is_used_once(atom) ? &values[atom->Iex.RdTmp.tmp] : NULL;
    HostInstruction *last = &code.instructions[code.n_instructions - (code.n_instructions > 0)];
    if (value == NULL || value->operation != NULL || value->reg == REG_NONE || last->out != value->reg ||
        !last->in_memory)
        return NULL;
    value->reg = REG_NONE;
    return last;
}

const IRExpr *value_pending_unary(const IRExpr *atom, IROp first, IROp last) {
    const IRExpr *operation = value_pending(atom);
    Bool matches = operation != NULL && operation->tag == Iex_Unop && operation->Iex.Unop.op >= first &&
                   operation->Iex.Unop.op <= last;
    return matches ? operation->Iex.Unop.arg : NULL;
}

/* The operands of a pending operation of this kind, or NULL. */
static const IRExpr *pending_binary(const IRExpr *atom, IROp op) {
    const IRExpr *operation = value_pending(atom);
    return operation != NULL && operation->tag == Iex_Binop && operation->Iex.Binop.op == op ? operation : NULL;
}

static Address address_of_sum(const IRExpr *base, const IRExpr *index, Int displacement) {
    if (pending_binary(base, Iop_Shl64) != NULL) {
        const IRExpr *other = base;
        base = index;
        index = other;
    }
    const IRExpr *shifted = pending_binary(index, Iop_Shl64);
    Long shift;
    if (shifted != NULL && value_is_constant(shifted->Iex.Binop.arg2, &shift) && shift >= 0 && shift <= 3)
        index = shifted->Iex.Binop.arg1;
    else
        shift = 0;
    Reg base_reg = value_of(base);
    return (Address){base_reg, value_of(index), shift, displacement};
}

/* `is_whole` lets it take apart a sum that is needed again. */
static Address address_of(const IRExpr *atom, Long displacement, Bool is_whole) {
    Long constant;
    if (value_is_constant(atom, &constant) && fits_32(constant) && fits_32(constant + displacement))
        return (Address){.displacement = constant + displacement};
    const IRExpr *added = pending_binary(atom, Iop_Add64);
    const IRExpr *sum = added != NULL ? added : pending_binary(atom, Iop_Sub64);
    if (sum != NULL && value_is_constant(sum->Iex.Binop.arg2, &constant) && fits_32(constant)) {
        Long total = displacement + (added != NULL ? constant : -constant);
        if (fits_32(total))
            return address_of(sum->Iex.Binop.arg1, total, False);
    }
    if (added != NULL && (is_whole || value_is_used_once(atom)))
        return address_of_sum(added->Iex.Binop.arg1, added->Iex.Binop.arg2, displacement);
    return (Address){.base = value_of(atom), .displacement = displacement};
}

Address value_as_address(const IRExpr *atom) {
    return address_of(atom, 0, False);
}

Address value_as_sum(const HostValue *sum) {
    return address_of(&(IRExpr){Iex_RdTmp, {.RdTmp = {sum - values}}}, 0, True);
}
