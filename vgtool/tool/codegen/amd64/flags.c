#include "codegen/amd64/flags.h"

enum { ALL_WORDS = (1 << FLAGS_N_WORDS) - 1, MOST_POINTS = 64 };

typedef struct {
    Addr ip;
    UInt dead;
} FlagsPoint;

static FlagsPoint points[MOST_POINTS];
static UInt n_points;

static void note(FlagsPoint point) {
    if (point.dead != 0 && n_points < MOST_POINTS)
        points[n_points++] = point;
}

UInt flags_dead_at(Addr ip) {
    for (UInt i = 0; i < n_points; i++)
        if (points[i].ip == ip)
            return points[i].dead;
    return 0;
}

static UInt words_read(const IRExpr *expression) {
    switch (expression->tag) {
    case Iex_RdTmp:
    case Iex_Const:
        return 0;
    case Iex_Get:
        return flags_word_at(expression->Iex.Get.offset);
    case Iex_Load:
        return words_read(expression->Iex.Load.addr);
    case Iex_Unop:
        return words_read(expression->Iex.Unop.arg);
    case Iex_Binop:
        return words_read(expression->Iex.Binop.arg1) | words_read(expression->Iex.Binop.arg2);
    default:
        return ALL_WORDS;
    }
}

void flags_drop_dead_writes(IRSB *block) {
    UInt live = ALL_WORDS;
    FlagsPoint following = {0};
    n_points = 0;
    for (Int i = block->stmts_used; i-- > 0;) {
        const IRStmt *statement = block->stmts[i];
        if (statement->tag == Ist_Put) {
            UInt word = flags_word_at(statement->Ist.Put.offset);
            if (word != 0 && !(live & word))
                block->stmts[i] = IRStmt_NoOp();
            else
                live = (live & ~word) | words_read(statement->Ist.Put.data);
        } else if (statement->tag == Ist_WrTmp) {
            live |= words_read(statement->Ist.WrTmp.data);
        } else if (statement->tag == Ist_Store) {
            live |= words_read(statement->Ist.Store.addr) | words_read(statement->Ist.Store.data);
        } else if (statement->tag == Ist_IMark) {
            following = (FlagsPoint){statement->Ist.IMark.addr, ALL_WORDS & ~live};
        } else if (statement->tag != Ist_NoOp && statement->tag != Ist_AbiHint) {
            note(following);
            following.dead = 0;
            live = ALL_WORDS;
        }
    }
    note(following);
}
