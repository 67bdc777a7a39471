#include "lookahead/instruction.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_debuginfo.h"
#include "pub_tool_libcassert.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_oset.h"

#include "lookahead/lift.h"
#include "vgcore/client.h"

enum { MAX_VEX_TEMPORARIES = 256, MAX_WRITABLE = 1024 };

/* A copy of an instruction that the program can overwrite. */
typedef struct {
    Addr ip;
    UInt size;
    UChar bytes[ARCH_LONGEST_INSTRUCTION];
} WritableCode;

static OSet *decoded; /* of Instruction, by ip */
static WritableCode writable[MAX_WRITABLE];
static UInt n_writable; /* may count more than fit */

typedef struct {
    const IRSB *block;
    Instruction *head;
    Action actions[INSTRUCTION_MAX_ACTIONS];
    UChar temporary[MAX_VEX_TEMPORARIES]; /* ours, for each of VEX's */
} Decoder;

static UChar give_up(Decoder *d) {
    d->head->is_incomplete = True;
    return 0;
}

static UChar add(Decoder *d, Action action) {
    if (d->head->n_actions == INSTRUCTION_MAX_ACTIONS)
        return give_up(d);
    d->actions[d->head->n_actions] = action;
    return d->head->n_actions++;
}

static UChar bytes_of(const Decoder *d, const IRExpr *e) {
    IRType type = typeOfIRExpr(d->block->tyenv, e);
    return type == Ity_I1 ? 1 : sizeofIRType(type);
}

static ULong constant_word(Decoder *d, const IRConst *c) {
    switch (c->tag) {
    case Ico_U1:
        return c->Ico.U1;
    case Ico_U8:
        return c->Ico.U8;
    case Ico_U16:
        return c->Ico.U16;
    case Ico_U32:
    case Ico_F32i:
        return c->Ico.U32;
    case Ico_V128: /* a bit for each byte */
        return c->Ico.V128 == 0xFFFF ? ~0ULL : c->Ico.V128 ? give_up(d) : 0;
    case Ico_V256:
        return c->Ico.V256 == 0xFFFFFFFF ? ~0ULL : c->Ico.V256 ? give_up(d) : 0;
    default:
        return c->Ico.U64;
    }
}

static UChar add_expression(Decoder *d, const IRExpr *e);

/* `operands` ends with NULL. */
static UChar add_with(Decoder *d, Action action, IRExpr *const *operands) {
    for (; *operands; operands++) {
        if (action.n_operands == ACTION_MAX_OPERANDS)
            return give_up(d);
        action.operand[action.n_operands++] = add_expression(d, *operands);
    }
    return add(d, action);
}

#define OPERANDS(...) ((IRExpr *[]){__VA_ARGS__, NULL})

static UChar add_operation(Decoder *d, UChar bytes, IROp op, IRExpr *const *operands) {
    return add_with(d, (Action){op, rule_for_op(op), ACTION_OPERATION, .bytes = bytes}, operands);
}

static UChar add_expression(Decoder *d, const IRExpr *e) {
    UChar bytes = bytes_of(d, e);
    switch (e->tag) {
    case Iex_RdTmp:
        return d->temporary[e->Iex.RdTmp.tmp];
    case Iex_Const:
        return add(d, (Action){constant_word(d, e->Iex.Const.con), .kind = ACTION_CONSTANT, .bytes = bytes});
    case Iex_Get:
        d->head->reads |= parts_in(e->Iex.Get.offset, bytes) & ~d->head->overwrites;
        return add(d, (Action){e->Iex.Get.offset, .kind = ACTION_GET, .bytes = bytes});
    case Iex_Load:
        d->head->touches_memory = True;
        return add_with(d, (Action){.kind = ACTION_LOAD, .bytes = bytes}, OPERANDS(e->Iex.Load.addr));
    case Iex_Unop:
        return add_operation(d, bytes, e->Iex.Unop.op, OPERANDS(e->Iex.Unop.arg));
    case Iex_Binop:
        return add_operation(d, bytes, e->Iex.Binop.op, OPERANDS(e->Iex.Binop.arg1, e->Iex.Binop.arg2));
    case Iex_Triop: {
        const IRTriop *t = e->Iex.Triop.details;
        return add_operation(d, bytes, t->op, OPERANDS(t->arg1, t->arg2, t->arg3));
    }
    case Iex_Qop: {
        const IRQop *q = e->Iex.Qop.details;
        return add_operation(d, bytes, q->op, OPERANDS(q->arg1, q->arg2, q->arg3, q->arg4));
    }
    case Iex_ITE:
        return add_with(d, (Action){.kind = ACTION_CHOICE, .bytes = bytes},
                        OPERANDS(e->Iex.ITE.cond, e->Iex.ITE.iftrue, e->Iex.ITE.iffalse));
    case Iex_CCall: {
        const IRCallee *callee = e->Iex.CCall.cee;
        ActionKind kind = parts_is_flags_helper(callee->name) ? ACTION_FLAGS_HELPER : ACTION_HELPER;
        return add_with(d, (Action){(Addr)callee->addr, rule_for_pure_helper(callee->name), kind, .bytes = bytes},
                        e->Iex.CCall.args);
    }
    default:
        return give_up(d);
    }
}

static void add_put(Decoder *d, UInt offset, IRExpr *data) {
    UInt bytes = bytes_of(d, data);
    if (offset == ARCH_IP)
        return;
    if (!parts_in(offset, bytes))
        give_up(d);
    d->head->writes |= parts_in(offset, bytes);
    if (!d->head->branch)
        d->head->overwrites |= parts_overwritten(offset, bytes);
    add_with(d, (Action){offset, .kind = ACTION_PUT}, OPERANDS(data));
}

static void add_statement(Decoder *d, const IRStmt *s) {
    switch (s->tag) {
    case Ist_NoOp:
    case Ist_AbiHint:
        break;
    case Ist_IMark:
        d->head->following = s->Ist.IMark.addr + s->Ist.IMark.len;
        break;
    case Ist_WrTmp:
        d->temporary[s->Ist.WrTmp.tmp] = add_expression(d, s->Ist.WrTmp.data);
        break;
    case Ist_Put:
        add_put(d, s->Ist.Put.offset, s->Ist.Put.data);
        break;
    case Ist_Store:
        d->head->touches_memory = True;
        add_with(d, (Action){.kind = ACTION_STORE}, OPERANDS(s->Ist.Store.addr, s->Ist.Store.data));
        break;
    case Ist_Exit: {
        Addr to = s->Ist.Exit.jk == Ijk_Boring ? s->Ist.Exit.dst->Ico.U64 : 0;
        if (to && d->head->branch)
            give_up(d);
        if (to)
            d->head->branch = to;
        add_with(d, (Action){to, .kind = ACTION_EXIT}, OPERANDS(s->Ist.Exit.guard));
        break;
    }
    case Ist_Dirty:
        for (Int i = 0; i < s->Ist.Dirty.details->nFxState; i++)
            d->head->reads |= parts_whole_registers(parts_in(s->Ist.Dirty.details->fxState[i].offset, 1));
        give_up(d);
        break;
    default:
        give_up(d);
    }
}

static Ending add_ending(Decoder *d) {
    const IRExpr *next = d->block->next;
    if (next->tag == Iex_Const)
        d->head->target = next->Iex.Const.con->Ico.U64;
    else
        d->head->target_temporary = add_expression(d, next);
    switch (d->block->jumpkind) {
    case Ijk_Boring:
        return d->head->target || d->head->reads ? END_JUMP : END_TAIL_CALL;
    case Ijk_Call:
        return END_CALL;
    case Ijk_Ret:
        return END_RETURN;
    case Ijk_NoDecode:
    case Ijk_SigTRAP:
        return END_TRAP;
    default:
        return END_OPAQUE;
    }
}

/* Code outside a program's or library's text may be written through a second mapping, whatever this one allows. */
static void note_if_writable(Addr ip, const UChar *bytes, UInt size) {
    if (!VG_(am_find_nsegment)(ip)->hasW && VG_(find_DebugInfo)(VG_(current_DiEpoch)(), ip) != NULL)
        return;
    if (n_writable++ >= MAX_WRITABLE)
        return;
    WritableCode *code = &writable[n_writable - 1];
    *code = (WritableCode){.ip = ip, .size = size};
    VG_(memcpy)(code->bytes, bytes, size);
}

Bool instructions_have_changed(void) {
    if (n_writable > MAX_WRITABLE)
        return True;
    for (const WritableCode *code = writable; code < writable + n_writable; code++) {
        UChar bytes[ARCH_LONGEST_INSTRUCTION];
        if (!client_read(bytes, code->ip, code->size) || VG_(memcmp)(bytes, code->bytes, code->size) != 0)
            return True;
    }
    return False;
}

static Ending decode(Decoder *d) {
    UChar bytes[2 * ARCH_LONGEST_INSTRUCTION] = {0};
    Addr end = client_readable_end(d->head->ip);
    if (!end || !client_read(bytes, d->head->ip, VG_MIN(end - d->head->ip, ARCH_LONGEST_INSTRUCTION)))
        return END_OPAQUE;
    d->block = lift_instruction(bytes, d->head->ip);
    if (!d->block || d->block->tyenv->types_used > MAX_VEX_TEMPORARIES)
        return END_OPAQUE;
    for (Int i = 0; i < d->block->stmts_used; i++)
        add_statement(d, d->block->stmts[i]);
    if (d->head->following > end)
        return END_OPAQUE;
    note_if_writable(d->head->ip, bytes, VG_MIN(d->head->following - d->head->ip, ARCH_LONGEST_INSTRUCTION));
    return add_ending(d);
}

const Instruction *instruction_at(Addr ip) {
    if (!decoded)
        decoded = VG_(OSetGen_Create)(offsetof(Instruction, ip), NULL, VG_(malloc), "lookahead", VG_(free));
    Instruction *instruction = VG_(OSetGen_Lookup)(decoded, &ip);
    if (instruction)
        return instruction;
    Instruction head = {.ip = ip};
    Decoder d = {.head = &head};
    head.ending = decode(&d);
    head.is_incomplete |= head.ending == END_TRAP || head.ending == END_OPAQUE;
    tl_assert(head.n_actions <= INSTRUCTION_MAX_ACTIONS);
    SizeT action_bytes = head.n_actions * sizeof(Action);
    instruction = VG_(OSetGen_AllocNode)(decoded, sizeof(Instruction) + action_bytes);
    *instruction = head;
    VG_(memcpy)(instruction->actions, d.actions, action_bytes);
    VG_(OSetGen_Insert)(decoded, instruction);
    return instruction;
}

UInt instructions_count(void) {
    return decoded ? VG_(OSetGen_Size)(decoded) : 0;
}

Bool instructions_forget(Addr start, SizeT size) {
    if (!decoded)
        return False;
    Addr from = start - VG_MIN(start, ARCH_LONGEST_INSTRUCTION);
    VG_(OSetGen_ResetIterAt)(decoded, &from);
    const Instruction *first = VG_(OSetGen_Next)(decoded);
    if (!first || (first->ip >= start && first->ip - start >= size))
        return False;
    VG_(OSetGen_Destroy)(decoded);
    decoded = NULL;
    n_writable = 0;
    return True;
}
