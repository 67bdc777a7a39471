#include "codegen/amd64/deferred.h"

#include "libvex.h"

#include "arch/arch.h"
#include "codegen/amd64/flags.h"
#include "codegen/amd64/lower.h"
#include "codegen/amd64/value.h"

/* NULL where the guest state is current. */
static const IRExpr *flags[FLAGS_N_WORDS];
static const IRExpr *ip;
static Bool ip_is_noted;

void deferred_begin(void) {
    for (UInt i = 0; i < FLAGS_N_WORDS; i++)
        flags[i] = NULL;
    ip = NULL;
}

Bool deferred_covers(Int offset) {
    return offset == ARCH_IP || flags_word_at(offset) != 0;
}

void deferred_write(Int offset, const IRExpr *data) {
    ip_is_noted &= offset != ARCH_IP;
    *(offset == ARCH_IP ? &ip : &flags[__builtin_ctz(flags_word_at(offset))]) = data;
}

static UInt words_waiting(void) {
    UInt words = 0;
    for (UInt i = 0; i < FLAGS_N_WORDS; i++)
        words |= (flags[i] != NULL) << i;
    return words;
}

void deferred_reach(Addr address) {
    for (UInt dead = words_waiting() != 0 ? flags_dead_at(address) : 0; dead != 0; dead &= dead - 1)
        flags[__builtin_ctz(dead)] = NULL;
}

void deferred_flush_flags(void) {
    for (UInt i = 0; i < FLAGS_N_WORDS; i++) {
        if (flags[i] != NULL)
            lower_store(state_address(flags_offset_of(i)), flags[i]);
        flags[i] = NULL;
    }
}

void deferred_flush(void) {
    deferred_flush_flags();
    if (ip != NULL)
        code_add(lower_target(KIND_SET_IP, ip));
    ip = NULL;
}

void deferred_flush_for_access(void) {
    if (!code.recovers || ip == NULL || ip->tag != Iex_Const) {
        deferred_flush();
        return;
    }
    deferred_flush_flags();
    if (!ip_is_noted)
        code_add(lower_target(KIND_NOTE_IP, ip));
    ip_is_noted = True;
}

/* A word of the flags is usually a narrower value, widened with zeros. The exit can do that too. */
static const IRExpr *unwidened(const IRExpr *atom) {
    const IRExpr *narrow = value_pending_unary(atom, Iop_8Uto16, Iop_32Uto64);
    return narrow != NULL ? narrow : atom;
}

const OperandList *deferred_flags(void) {
    if (words_waiting() == 0)
        return NULL;
    OperandList *words = LibVEX_Alloc(sizeof *words);
    *words = (OperandList){.count = FLAGS_N_WORDS};
    for (UInt i = 0; i < FLAGS_N_WORDS; i++) {
        if (flags[i] == NULL)
            continue;
        words->bytes[i] = value_bytes(unwidened(flags[i]));
        if (flags[i]->tag == Iex_Const)
            words->constants[i] = flags[i]->Iex.Const.con->Ico.U64;
        else
            words->registers[i] = value_of(unwidened(flags[i]));
    }
    return words;
}
