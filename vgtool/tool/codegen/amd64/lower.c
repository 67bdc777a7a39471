#include "codegen/amd64/lower.h"

#include "codegen/amd64/deferred.h"
#include "codegen/amd64/exits.h"
#include "codegen/amd64/prefetch.h"
#include "codegen/amd64/value.h"

static Bool is_integer(IRType type) {
    return type >= Ity_I8 && type <= Ity_I64;
}

/* The instruction that loads a float or a vector, or 0. Its store is the next opcode. */
static Opcode vector_load(IRType type) {
    Opcode size = type == Ity_F32    ? AVX | PREFIX_F3
                  : type == Ity_F64  ? AVX | PREFIX_F2
                  : type == Ity_V128 ? AVX
                  : type == Ity_V256 ? AVX_256
                                     : 0;
    return size != 0 ? 0x10 | MAP_0F | size : 0;
}

static Reg lower_load(IRType type, Address address) {
    UInt bytes = sizeofIRType(type);
    HostInstruction load = {vector_load(type), .in_memory = True, .reg = REG_OUT, .address = address};
    if (!is_integer(type))
        return load.opcode != 0 ? code_vector(bytes, load) : code_fail();
    load.opcode = bytes >= 4 ? sized(0x8B, bytes) : (bytes == 2 ? 0xB7 : 0xB6) | MAP_0F;
    return code_integer(8 * bytes, load);
}

void lower_store(Address address, const IRExpr *data) {
    IRType type = typeOfIRExpr(value_types, data);
    UInt bytes = sizeofIRType(type);
    HostInstruction store = {.in_memory = True, .address = address};
    if (value_is_constant(data, &store.immediate) && fits_32(store.immediate)) {
        store.opcode = sized(0xC7, bytes) | (bytes == 1 ? IMMEDIATE_8 : bytes == 2 ? IMMEDIATE_16 : IMMEDIATE_32);
    } else if (is_integer(type) || vector_load(type) != 0) {
        store.opcode = is_integer(type) ? sized(0x89, bytes) : vector_load(type) + 1;
        store.reg = value_of(data);
    } else {
        code_fail();
    }
    code_add(store);
}

static Reg lower_call(const IRCallee *callee, IRExpr *const *atoms, const IRExpr *guard, IRTemp result) {
    OperandList *arguments = LibVEX_Alloc(sizeof *arguments);
    for (arguments->count = 0; *atoms != NULL; atoms++) {
        UInt i = arguments->count++;
        const IRExpr *atom = *atoms;
        if (i == MOST_OPERANDS || atom->tag == Iex_VECRET ||
            (atom->tag != Iex_GSPTR && typeOfIRExpr(value_types, atom) != Ity_I64))
            return code_fail();
        arguments->registers[i] = atom->tag == Iex_GSPTR   ? REG_STATE
                                  : atom->tag == Iex_Const ? REG_NONE
                                                           : value_of(atom);
        arguments->constants[i] = atom->tag == Iex_Const ? atom->Iex.Const.con->Ico.U64 : 0;
    }
    Bool always = guard == NULL || (guard->tag == Iex_Const && guard->Iex.Const.con->Ico.U1);
    if (result != IRTemp_INVALID && (!always || !is_integer(typeOfIRTemp(value_types, result))))
        return code_fail();
    HostCondition condition = always ? CONDITION_ALWAYS : value_as_condition(guard);
    code_add((HostInstruction){
        .kind = KIND_CALL, .condition = condition, .immediate = (Long)callee->addr, .operands = arguments});
    return result != IRTemp_INVALID ? code_integer(64, (HostInstruction){0x8B | WIDE, .reg = REG_OUT, .rm = REG_RAX})
                                    : REG_NONE;
}

static void lower_definition(IRTemp temporary, const IRExpr *expression) {
    HostValue *value = &values[temporary];
    if (value->operation != NULL) {
        /* Now, while the load of its operand is the last instruction and can become a part of it. */
        if (expression->tag == Iex_Binop && expression->Iex.Binop.op == Iop_Or64)
            value_of(&(IRExpr){Iex_RdTmp, {.RdTmp = {temporary}}});
    } else if (expression->tag == Iex_Get) {
        if (deferred_covers(expression->Iex.Get.offset))
            deferred_flush();
        value->reg = lower_load(expression->Iex.Get.ty, state_address(expression->Iex.Get.offset));
    } else if (expression->tag == Iex_Load) {
        deferred_flush_for_access();
        value->reg = lower_load(expression->Iex.Load.ty, value_as_address(expression->Iex.Load.addr));
    } else if (expression->tag == Iex_CCall) {
        value->reg = lower_call(expression->Iex.CCall.cee, expression->Iex.CCall.args, NULL, temporary);
    } else {
        deferred_flush(); /* a division, which can fault */
        value->reg = lower_integer(expression, value);
    }
}

HostInstruction lower_target(InstructionKind kind, const IRExpr *target) {
    HostInstruction instruction = {.kind = kind, .condition = CONDITION_ALWAYS};
    if (!value_is_constant(target, &instruction.immediate))
        instruction.rm = value_of(target);
    return instruction;
}

static void lower_exit(const IRExpr *guard, const IRExpr *target, IRJumpKind jump) {
    HostInstruction exit = lower_target(KIND_EXIT, target);
    if (guard == NULL && exit.rm == REG_NONE && jump == Ijk_Boring)
        deferred_reach(exit.immediate);
    if (guard == NULL)
        deferred_flush_flags();
    exit.operands = deferred_flags();
    if (exits_code_for(jump) == 0)
        code_fail();
    exit.jump = jump;
    exit.condition = guard != NULL ? value_as_condition(guard) : CONDITION_ALWAYS;
    code_add(exit);
}

static void lower_swap(const IRCAS *swap) {
    if (swap->oldHi != IRTemp_INVALID) {
        code_fail();
        return;
    }
    Address address = value_as_address(swap->addr);
    Reg data = value_of(swap->dataLo);
    code_add((HostInstruction){0x8B | WIDE, .reg = REG_RAX, .rm = value_of(swap->expdLo)});
    code_add((HostInstruction){sized(0xB1, value_bytes(swap->dataLo)) | MAP_0F | LOCKED, .in_memory = True, .reg = data,
                               .address = address});
    values[swap->oldLo].reg = code_integer(64, (HostInstruction){0x8B | WIDE, .reg = REG_OUT, .rm = REG_RAX});
}

static void lower_statement(const IRStmt *statement) {
    switch (statement->tag) {
    case Ist_WrTmp:
        if (values[statement->Ist.WrTmp.tmp].n_uses != 0)
            lower_definition(statement->Ist.WrTmp.tmp, statement->Ist.WrTmp.data);
        break;
    case Ist_Put:
        if (deferred_covers(statement->Ist.Put.offset))
            deferred_write(statement->Ist.Put.offset, statement->Ist.Put.data);
        else if (!prefetch_lower(statement->Ist.Put.offset, statement->Ist.Put.data))
            lower_store(state_address(statement->Ist.Put.offset), statement->Ist.Put.data);
        break;
    case Ist_Store:
        deferred_flush_for_access();
        lower_store(value_as_address(statement->Ist.Store.addr), statement->Ist.Store.data);
        break;
    case Ist_Exit:
        lower_exit(statement->Ist.Exit.guard, &(IRExpr){Iex_Const, {.Const = {statement->Ist.Exit.dst}}},
                   statement->Ist.Exit.jk);
        break;
    case Ist_Dirty: {
        const IRDirty *call = statement->Ist.Dirty.details;
        deferred_flush();
        Reg result = lower_call(call->cee, call->args, call->guard, call->tmp);
        if (call->tmp != IRTemp_INVALID)
            values[call->tmp].reg = result;
        break;
    }
    case Ist_CAS:
        deferred_flush();
        lower_swap(statement->Ist.CAS.details);
        break;
    case Ist_IMark:
        deferred_reach(statement->Ist.IMark.addr);
        break;
    case Ist_MBE:
        code_add((HostInstruction){0xAE | MAP_0F | DIGIT(6), .rm = REG_RAX}); /* MFENCE */
        break;
    case Ist_NoOp:
    case Ist_AbiHint:
        break;
    default:
        code_fail();
    }
}

Bool lower_block(const IRSB *block) {
    values_begin(block);
    deferred_begin();
    for (Int i = 0; i < block->stmts_used && !code.has_failed; i++)
        lower_statement(block->stmts[i]);
    lower_exit(NULL, block->next, block->jumpkind);
    return !code.has_failed;
}
