#include "codegen/amd64/flags.h"

#include "arch/arch.h"

/* Bit i stands for word i of the record. */
enum { ALL_WORDS = 15 };

static UInt word_at(Int offset) {
    return offset >= ARCH_FLAGS && offset < ARCH_FLAGS + ARCH_FLAGS_BYTES ? 1U << (offset - ARCH_FLAGS) / 8 : 0;
}

static UInt words_read(const IRExpr *expression) {
    switch (expression->tag) {
    case Iex_RdTmp:
    case Iex_Const:
        return 0;
    case Iex_Get:
        return word_at(expression->Iex.Get.offset);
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
    for (Int i = block->stmts_used; i-- > 0;) {
        const IRStmt *statement = block->stmts[i];
        if (statement->tag == Ist_Put) {
            UInt word = word_at(statement->Ist.Put.offset);
            if (word != 0 && !(live & word))
                block->stmts[i] = IRStmt_NoOp();
            else
                live = (live & ~word) | words_read(statement->Ist.Put.data);
        } else if (statement->tag == Ist_WrTmp) {
            live |= words_read(statement->Ist.WrTmp.data);
        } else if (statement->tag == Ist_Store) {
            live |= words_read(statement->Ist.Store.addr) | words_read(statement->Ist.Store.data);
        } else if (statement->tag != Ist_IMark && statement->tag != Ist_NoOp) {
            live = ALL_WORDS;
        }
    }
}
