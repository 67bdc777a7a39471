/* Finds where a plain function enters a block, whose variables then begin a new life. */
#include "watch/watch.h"

static uint64_t scope_start(const CodeScope *scope) {
    uint64_t start = UINT64_MAX;
    FOR_EACH(span, scope->spans) {
        start = MIN(start, span->low);
    }
    return start;
}

/* Whether a variable from outside the block has a part of the slot at this address. gcc lets blocks share slots. */
static bool is_shared_at(const PlainFunction *plain, const VariableSlot *slot, uint64_t address) {
    FOR_EACH(other, plain->slots) {
        if (other->variable->scope != slot->variable->scope && other->start < slot->end && slot->start < other->end &&
            scope_covers(other->variable->scope, address))
            return true;
    }
    return false;
}

/* Whether the block may read the variable before it writes it. False also if the variable is used before the block's
   start, since the debug information then has that start wrong. */
static bool may_be_left_unset(const PlainFunction *plain, const VariableSlot *slot, uint64_t start) {
    const CodeScope *scope = slot->variable->scope;
    uint64_t furthest_jump = 0;
    FOR_EACH(item, plain->code) {
        const AsmInstruction *at = *item;
        uint64_t address = at->code.address;
        int64_t offset;
        if (instruction_is_jump(at) && address >= start) {
            uint64_t target = at->right.kind == OPERAND_CONSTANT ? (uint64_t)at->right.value : UINT64_MAX;
            furthest_jump =
                target == UINT64_MAX || scope_covers(scope, target) ? MAX(furthest_jump, target) : furthest_jump;
        }
        if (!plain_slot_used_by(plain, at, &offset) || offset < slot->start || offset >= slot->end)
            continue;
        if (address >= start)
            return at->operation != OP_MOVE || !instruction_writes_memory(at) ||
                   at->target.size != slot->end - slot->start || furthest_jump > address;
        if (!is_shared_at(plain, slot, address))
            return false;
    }
    return false;
}

/* clang counts the last branch of `do { ... } while (test)` to the body's block, though not the test before it. */
static bool comes_from_inside(const PlainFunction *plain, const CodeScope *scope, const AsmInstruction *at) {
    if (!scope_covers(scope, at->code.address))
        return false;
    if (!plain->is_clangs || !instruction_is_jump(at) || at->operation == OP_JUMP)
        return true;
    AsmInstructions before = function_predecessors(plain->function, at);
    return before.count != 1 || scope_covers(scope, before.items[0]->code.address);
}

static bool has_label_in(const Function *function, uint64_t first, uint64_t last) {
    FOR_EACH(scope, function->scopes) {
        FOR_EACH_CHILD(child, &(*scope)->die) {
            Dwarf_Addr label;
            if (dwarf_tag(&child) == DW_TAG_label && dwarf_lowpc(&child, &label) == 0 && first <= label &&
                label <= last)
                return true;
        }
    }
    return false;
}

/* Code that the compiler adds, such as a counter of --coverage, may be the true start of a block and yet lie before it.
   Such code runs straight into the block, and uses no slot. */
static uint64_t earliest_start(const PlainFunction *plain, uint64_t start) {
    uint64_t earliest = start;
    for (size_t i = plain->code.count; i-- > 0;) {
        const AsmInstruction *at = plain->code.items[i];
        int64_t offset;
        if (at->next == earliest && !instruction_is_jump(at) && at->operation != OP_CALL &&
            !plain_slot_used_by(plain, at, &offset))
            earliest = at->code.address;
    }
    return earliest;
}

/* Whether the block may jump back to its start in a way that the start's predecessors do not show: by a computed goto,
   or through added code. */
static bool may_restart_unseen(const PlainFunction *plain, const CodeScope *scope, uint64_t start) {
    uint64_t earliest = earliest_start(plain, start);
    bool has_computed_goto = false;
    FOR_EACH(item, plain->code) {
        const AsmInstruction *at = *item;
        has_computed_goto |= at->operation == OP_JUMP && at->right.kind != OPERAND_CONSTANT;
        if (instruction_is_jump(at) && at->right.kind == OPERAND_CONSTANT &&
            (uint64_t)at->right.value - earliest < start - earliest && comes_from_inside(plain, scope, at))
            return true;
    }
    return has_computed_goto && has_label_in(plain->function, earliest, start);
}

static void add_watch(FoundWatches *watches, const PlainFunction *plain, const VariableSlot *slot, Code at,
                      uint64_t start) {
    FrameSlot base;
    if (is_shared_at(plain, slot, at.address) || !slot_at(at, FRAME_POINTER, 0, &base) || base.base != CFA)
        return;
    WatchFacts facts = {WATCH_SCOPE,
                        at.address,
                        start,
                        .reg = FRAME_POINTER,
                        .offset = slot->start - base.offset,
                        .size = slot->end - slot->start,
                        .frame_end = -slot->start};
    LIST_ADD(*watches, (FoundWatch){.facts = facts});
}

/* A loop or a label at the block's start runs its first instruction again, and the variable lives on. The watches are
   then at the instructions that lead there from outside. */
static void watch_variable(FoundWatches *watches, const PlainFunction *plain, const VariableSlot *slot) {
    const CodeScope *scope = slot->variable->scope;
    uint64_t start = scope_start(scope);
    if (!may_be_left_unset(plain, slot, start) || may_restart_unseen(plain, scope, start))
        return;
    const AsmInstruction *first = instruction_at((Code){plain->function->module, start});
    if (first == NULL || is_shared_at(plain, slot, start))
        return;
    AsmInstructions before = function_predecessors(plain->function, first);
    bool repeats_first = false;
    FOR_EACH(at, before) {
        repeats_first |= comes_from_inside(plain, scope, *at);
    }
    if (!repeats_first)
        add_watch(watches, plain, slot, first->code, start);
    FOR_EACH(at, before) {
        if (repeats_first && !comes_from_inside(plain, scope, *at))
            add_watch(watches, plain, slot, (*at)->code, start);
    }
}

void watch_scopes(FoundWatches *watches, const PlainFunction *plain) {
    const CodeScope *body = function_body(plain->function);
    FOR_EACH(slot, plain->slots) {
        const Variable *variable = slot->variable;
        if (variable->scope != body && variable->scope->routine == body && variable->scope->spans.count != 0 &&
            variable->name != NULL && slot->start < slot->end && slot->end <= 0)
            watch_variable(watches, plain, slot);
    }
}
