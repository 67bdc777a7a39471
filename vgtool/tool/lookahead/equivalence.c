#include "lookahead/equivalence.h"

#include "lookahead/format.h"
#include "lookahead/liveness.h"

static UInt times_made(const Path *path, const Write *store) {
    UInt count = 0;
    for (const Write *other = path->memory; other; other = other->older)
        count +=
            other->where == store->where && other->bytes == store->bytes && symbolic_equal(other->piece, store->piece);
    return count;
}

/* A store that only one side makes is an effect even if it changes nothing, is never read or is soon overwritten: the
   program's author asked for it. Only the compiler's own pushes are forgotten once they have been popped. */
static Bool stores_are_matched(const Path *path, const Path *other) {
    Addr stack_pointer = path->memory ? path_register(path, ARCH_SP, 8).bits.min : 0;
    for (const Write *store = path->memory; store; store = store->older) {
        if (store->is_push && store->where < stack_pointer)
            continue;
        if (times_made(path, store) != times_made(other, store) ||
            !symbolic_equal(path_memory(path, store->where, store->bytes),
                            path_memory(other, store->where, store->bytes)))
            return False;
    }
    return True;
}

static Bool same_memory(const Path *a, const Path *b) {
    return a->call == b->call && (a->memory == b->memory || (stores_are_matched(a, b) && stores_are_matched(b, a)));
}

static Bool part_differs(const Path *a, const Path *b, UInt part) {
    RegisterRange range = parts_range(part);
    UInt size = VG_MIN(range.bytes, 8);
    for (UInt offset = range.offset; offset < range.offset + range.bytes; offset += size) {
        if (parts_in(offset, size) >> part & 1 &&
            !symbolic_equal(path_register(a, offset, size), path_register(b, offset, size)))
            return True;
    }
    return False;
}

static Parts differing_parts(const Path *a, const Path *b, Parts among) {
    Parts differing = 0;
    for (; among; among &= among - 1) {
        if (part_differs(a, b, __builtin_ctzll(among)))
            differing |= among & -among;
    }
    return differing;
}

static Addr writer_of(const Path *path, UInt part) {
    const Write *write = write_overlapping(path->registers, parts_range(part).offset, parts_range(part).bytes);
    return write ? write->writer : 0;
}

/* Nothing says how many arguments a function in another library takes. But it is likely to take one, and a compiler
   computes no value without a use. So a register counts as an argument if a side has written it and not yet used it, or
   if both wrote it in the code that they share. What one side alone has written and used was its scratch, unless a
   format string asks for it. */
static Bool is_scratch(const Path *a, const Path *b, Parts parts) {
    if (parts & (PARTS_FIRST_ARGUMENT | a->unread | b->unread))
        return False;
    for (Parts rest = parts; rest; rest &= rest - 1) {
        if (writer_of(a, __builtin_ctzll(rest)) == writer_of(b, __builtin_ctzll(rest)))
            return False;
    }
    return !parts || !(parts & format_arguments_ahead(*a));
}

static Bool same_live_registers(const Path *a, const Path *b, Liveness live) {
    return !differing_parts(a, b, live.read) && is_scratch(a, b, differing_parts(a, b, live.passed & ~live.read));
}

Bool paths_are_equivalent(const Path *a, const Path *b) {
    return same_memory(a, b) && same_live_registers(a, b, liveness_at(a->ip, a->written | b->written));
}

Bool paths_make_same_call(const Path *a, const Path *b) {
    SymbolicWord callee_a, callee_b;
    if (!path_callee(a, &callee_a) || !path_callee(b, &callee_b) || !symbolic_equal(callee_a, callee_b))
        return False;
    Liveness live = liveness_in_callee(instruction_at(a->ip), a->written | b->written);
    live.read |= PARTS_STACK_POINTER;
    return same_memory(a, b) && same_live_registers(a, b, live);
}
