#include "codegen/path.h"

#include "pub_tool_libcassert.h"

#include "codegen/counting.h"
#include "codegen/path_index.h"
#include "instrument/check.h"
#include "instrument/speculation.h"
#include "vgcore/translate.h"

enum {
    MOST_INSTRUCTIONS = 100, /* a path takes no further block once it has as many */
    MOST_BLOCKS = 32,
    /* Shares of the runs, in 1024ths. */
    ALL_RUNS = 1024,
    LEAST_SHARE = 100,           /* of the runs that enter a path, which get to its next block */
    LEAST_SHARE_OF_TARGET = 800, /* of an indirect jump's runs, which go where the run before went */
};

typedef struct {
    IRSB *block;
    BasicBlock last;
    BlockProfile *profile; /* of `last` */
    UInt n_instructions;
    UInt share; /* of the runs that get to the end of the path so far */
    /* Each block, with the return address of the call that it runs in. The same function may be inlined twice. */
    struct {
        Addr start, returns_to;
    } visited[MOST_BLOCKS];
    UInt n_blocks;
    Addr return_addresses[MOST_BLOCKS + 1]; /* the first is 0, for the function that the path starts in */
    UInt depth;
} HotPath;

/* Of the translation at hand. */
static BlockProfile *counted;
static Bool is_hot;

Bool path_is_hot(void) {
    return is_hot;
}

IRSB *path_finish(IRSB *block) {
    return counted != NULL ? counting_add(block, counted) : block;
}

void path_end(Bool went_to_vex) {
    if (counted != NULL)
        counted->needs_vex = went_to_vex;
    counted = NULL;
    is_hot = False;
}

/* Loads are always tracked in a block that writes the x87 registers. */
static Bool runs_on_defined_data(const IRSB *block, Int first) {
    for (Int i = first; i < block->stmts_used; i++) {
        const IRStmt *statement = block->stmts[i];
        if (statement->tag == Ist_PutI ||
            (statement->tag == Ist_IMark && speculation_has_failed_at(statement->Ist.IMark.addr)))
            return False;
    }
    return True;
}

static Bool append(HotPath *path, Addr ip) {
    Int first = path->block->stmts_used;
    BasicBlock decoded;
    if (!decode_basic_block(path->block, ip, &decoded) || !runs_on_defined_data(path->block, first)) {
        path->block->stmts_used = first;
        return False;
    }
    path->last = decoded;
    path->n_instructions += decoded.n_instructions;
    path->visited[path->n_blocks].start = ip;
    path->visited[path->n_blocks++].returns_to = path->return_addresses[path->depth];
    return True;
}

static IRExpr **target_of(const HotPath *path) {
    IRStmt *jump = path->block->stmts[path->block->stmts_used - 1];
    tl_assert(jump->tag == Ist_Put && jump->Ist.Put.offset == ARCH_IP);
    return &jump->Ist.Put.data;
}

static UInt share_of_strays(const BlockProfile *profile) {
    UInt runs = profile_runs(profile);
    if (profile->has_one_way || profile->steady_runs >= runs)
        return 0;
    return (ULong)ALL_RUNS * (runs - profile->steady_runs) / runs;
}

/* Turns a closing branch around if that puts its likelier way last. Returns the share of the runs that go there. */
static UInt put_likelier_way_last(HotPath *path) {
    UInt strays = share_of_strays(path->profile);
    IRStmt *branch = path->block->stmts[path->block->stmts_used - 2];
    if (branch->tag != Ist_Exit || branch->Ist.Exit.jk != Ijk_Boring || path->last.jump != Ijk_Boring ||
        strays <= ALL_RUNS / 2)
        return ALL_RUNS - strays;
    IRConst *other = (*target_of(path))->Iex.Const.con;
    *target_of(path) = IRExpr_Const(branch->Ist.Exit.dst);
    branch->Ist.Exit.dst = other;
    branch->Ist.Exit.guard = IRExpr_Unop(Iop_Not1, branch->Ist.Exit.guard);
    return strays;
}

/* The index after the statement that computes an indirect jump's target, or 0 if the jump has an effect before that. */
static Int index_after_target(const HotPath *path) {
    const IRExpr *target = *target_of(path);
    for (Int i = path->last.last_mark + 1; target->tag == Iex_RdTmp && path->block->stmts[i]->tag == Ist_WrTmp; i++)
        if (path->block->stmts[i]->Ist.WrTmp.tmp == target->Iex.RdTmp.tmp)
            return i + 1;
    return 0;
}

/* Makes an indirect jump a direct one. If it is about to go elsewhere, the path leaves to the jump itself, which then
   starts a superblock. So the first instruction of a superblock is never changed like this. */
static Bool expect_target(HotPath *path, Addr expected) {
    IRSB *block = path->block;
    Int index = index_after_target(path);
    if (index == 0 || path->n_instructions == 1)
        return False;
    IRExpr *differs = IRExpr_Binop(CHECK_TARGET_DIFFERS, *target_of(path), mkIRExpr_HWord(expected));
    IRConst *itself = IRConst_U64(block->stmts[path->last.last_mark]->Ist.IMark.addr);
    *target_of(path) = mkIRExpr_HWord(expected);
    decode_insert(block, index, IRStmt_Exit(differs, Ijk_Boring, itself, ARCH_IP));
    return True;
}

/* Gives the last block a constant target if there is a likely one. Returns the share of its runs that go there. */
static UInt choose_way(HotPath *path) {
    if ((*target_of(path))->tag == Iex_Const)
        return put_likelier_way_last(path);
    if (path->last.jump == Ijk_Ret && path->depth > 0)
        return expect_target(path, path->return_addresses[path->depth--]) ? ALL_RUNS : 0;
    UInt share = ALL_RUNS - share_of_strays(path->profile);
    Addr target = path->profile->last_target;
    return share >= LEAST_SHARE_OF_TARGET && target != 0 && expect_target(path, target) ? share : 0;
}

static Bool has_visited(const HotPath *path, Addr ip) {
    for (UInt i = 0; i < path->n_blocks; i++)
        if (path->visited[i].start == ip && path->visited[i].returns_to == path->return_addresses[path->depth])
            return True;
    return False;
}

static Bool extend(HotPath *path) {
    IRJumpKind jump = path->last.jump;
    if (jump != Ijk_Boring && jump != Ijk_Call && jump != Ijk_Ret)
        return False;
    path->share = path->share * choose_way(path) / ALL_RUNS;
    if (jump == Ijk_Call)
        path->return_addresses[++path->depth] = path->last.end;
    if (path->share < LEAST_SHARE || path->n_instructions >= MOST_INSTRUCTIONS || path->n_blocks == MOST_BLOCKS)
        return False;
    Addr ip = (*target_of(path))->Iex.Const.con->Ico.U64;
    path->profile = profile_if_run(ip);
    return path->profile != NULL && !path->profile->needs_vex && !has_visited(path, ip) && decode_may_follow(ip) &&
           append(path, ip);
}

IRJumpKind path_build(IRSB *block, Addr entry) {
    HotPath path = {.block = block, .share = ALL_RUNS};
    if (!append(&path, entry))
        return Ijk_INVALID;
    BlockProfile *first = path.profile = profile_of(entry);
    if (!first->is_hot) {
        counted = first;
        translate_optimise_less();
        return path.last.jump;
    }
    if (first->needs_vex)
        return Ijk_INVALID;
    is_hot = True;
    path_index_remove(first);
    while (extend(&path)) {
        path_index_add(first, &path.last);
        profile_restart_countdown(path.profile);
    }
    return path.last.jump;
}
