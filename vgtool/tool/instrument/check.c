#include "instrument/check.h"

#include "finding/report.h"
#include "instrument/step_point.h"
#include "instrument/track.h"
#include "lookahead/lookahead.h"
#include "origin/source.h"
#include "pub_tool_libcassert.h"

typedef struct {
    StepPoint place;
    Addr taken;
    Addr not_taken; /* 0 unless both ways start an instruction */
} Branch;

static void report(const Step *step, StepPoint *place, FindingKind kind) {
    ThreadId tid = step_point_enter(place);
    site_refresh(&place->site);
    report_value_use(tid, kind, site_trace(&place->site, tid), step->in[0], step->in_bytes[0], NULL);
}

static void run_address_check(const Step *step) {
    if (step->in[0]->undefined.u64[0] << (64 - 8 * step->in_bytes[0]) != 0)
        report(step, step->detail, FINDING_VALUE);
}

/* A constant-time test marks a secret as undefined. Any branch on it gives it away, whatever the two sides do. */
static Bool is_on_secret(const Shadow *condition) {
    ULong offset;
    const Source *source = origin_source(origin_of_bit(condition->origin[0], 0), &offset);
    return source != NULL && source->object.mark == MARK_LIVE_DATA;
}

static Bool is_excused(const Step *step, const Branch *branch) {
    return branch->not_taken != 0 && !rules_are_strict && !is_on_secret(step->in[0]) &&
           lookahead_branch_is_harmless(step_point_enter(&branch->place), branch->taken, branch->not_taken);
}

static void run_branch_check(const Step *step) {
    Branch *branch = step->detail;
    if ((step->in[0]->undefined.u8[0] & 1) && !is_excused(step, branch))
        report(step, &branch->place, FINDING_CONDITION);
}

void check_address(Superblock *block, IRExpr *atom) {
    Temporary *temporary = block_temporary(block, atom);
    if (temporary == NULL || temporary->cell == NULL || temporary->is_checked)
        return;
    temporary->is_checked = True;
    Step *step = track_step(block, run_address_check);
    track_operand(block, step, atom, False);
    step_point_fill(block, step->detail = track_detail(sizeof(StepPoint)));
    track_sync(block);
}

IRExpr *check_target_of(const Superblock *block, const IRStmt *exit) {
    const Temporary *condition = block_temporary(block, exit->Ist.Exit.guard);
    const IRExpr *test = condition != NULL ? condition->definition : NULL;
    return test != NULL && test->tag == Iex_Binop && test->Iex.Binop.op == CHECK_TARGET_DIFFERS ? test->Iex.Binop.arg1
                                                                                                : NULL;
}

static Addr address_after_exit(const Superblock *block) {
    for (Int i = block->index + 1; i < block->in->stmts_used; i++) {
        const IRStmt *statement = block->in->stmts[i];
        if (statement->tag == Ist_IMark)
            return statement->Ist.IMark.addr;
        Bool moves_ip = statement->tag == Ist_Put && statement->Ist.Put.offset == ARCH_IP;
        if (statement->tag != Ist_NoOp && statement->tag != Ist_WrTmp && !moves_ip)
            return 0;
    }
    const IRExpr *next = block->in->next;
    return next->tag == Iex_Const && block->in->jumpkind == Ijk_Boring ? next->Iex.Const.con->Ico.U64 : 0;
}

/* Other exits than plain jumps are VEX's own tests, as of an address's alignment. */
void check_branch(Superblock *block, const IRStmt *exit) {
    tl_assert(exit->tag == Ist_Exit);
    if (exit->Ist.Exit.jk != Ijk_Boring || track_cell(block, exit->Ist.Exit.guard) == NULL)
        return;
    Step *step = track_step(block, run_branch_check);
    track_operand(block, step, exit->Ist.Exit.guard, False);
    Branch *branch = step->detail = track_detail(sizeof *branch);
    step_point_fill(block, &branch->place);
    branch->taken = exit->Ist.Exit.dst->Ico.U64;
    branch->not_taken = address_after_exit(block);
}
