#include "subject.h"

#include "follow.h"
#include "trace_back.h"

enum { MOST_STARTS = 12 };

/* Types bytes [low, high) of a frame by what their address is given to. That finds temporaries, objects that were
   placed in a buffer, and alloca blocks of a fixed size. */
static bool type_by_use(const Question *question, Function *function, FrameBases bases, int64_t low, int64_t high,
                        Subject *subject) {
    int64_t byte = (int64_t)(question->facts.bit / 8);
    Instructions all = function_instructions(function);
    bool found = false;
    int64_t limit = byte + 1;
    for (int tries = 0; tries < MOST_STARTS; tries++) {
        Evidence evidence = NO_EVIDENCE;
        int64_t start = low - 1;
        /* The first pass finds the next lower address that the function takes, and the second follows it. */
        for (int pass = 0; pass < 2; pass++) {
            int followed = 0;
            FOR_EACH(item, all) {
                const Instruction *at = *item;
                Slot slot;
                bool takes_address = at->operation == OP_ADDRESS
                                         ? slot_of_operand(at->code, &at->right, &slot)
                                         : at->operation == OP_MOVE && at->right.kind == OPERAND_REGISTER &&
                                               at->right.reg == RSP && slot_at(at->code, RSP, 0, &slot);
                if (!takes_address || at->target.kind != OPERAND_REGISTER || at->target.reg == RSP)
                    continue;
                int64_t address = frame_address(bases, slot);
                if (pass == 0 && address < limit)
                    start = MAX(start, address);
                else if (pass == 1 && address == start && start >= low && followed++ < MOST_STARTS)
                    follow_register(&evidence, (Code){at->code.module, at->next}, at->target.reg,
                                    (question->facts.misalignment + start) % PROTOCOL_ALIGNMENT);
            }
        }
        if (start < low)
            break;
        limit = start;
        /* Nothing tells where a temporary ends, so a class is one object, and scalars need a variable that holds them. */
        FOR_EACH(view, evidence.views) {
            if (type_is_class(view->type) && view->kind != VIEW_HINT && subject->variable == NULL)
                view->kind = VIEW_OBJECT;
        }
        Subject tried = *subject;
        if (evidence_choose_type(&evidence, question, start, high - start, &tried)) {
            const Holder *holder = evidence_choose_holder(&evidence, question, tried.object.start_bit / 8 - start);
            bool is_held = holder != NULL && holder->variable != NULL && !holder->variable->is_parameter;
            bool is_class = type_is_class(type_innermost(tried.object.type)) && !type_is_raw(tried.object.type);
            if (is_class || (is_held && subject->variable == NULL && !found)) {
                if (subject->variable == NULL && is_held)
                    tried.name = holder->name, tried.variable = holder->variable;
                *subject = tried;
                found = true;
            }
        }
        evidence_free(&evidence);
    }
    return found;
}

void subject_in_frame(const Question *question, Subject *subject) {
    const PlaceFacts *facts = &question->facts;
    Function *function = question->born.depth > 0 ? function_at(question->born.frames[0]) : NULL;
    if (function == NULL)
        return;
    FrameBases bases = {facts->cfa, facts->sp, facts->fp};
    Occupant occupant = frame_occupant(function, question->born.frames[0], bases, (int64_t)(facts->bit / 8));
    subject->low = MAX(subject->low, occupant.low);
    subject->high = MIN(subject->high, occupant.high);
    if (occupant.variable == NULL) {
        subject->is_local = type_by_use(question, function, bases, subject->low, MIN(subject->high, facts->cfa), subject);
        subject->certain = !subject->is_local;
        return;
    }
    subject->object = (Extent){occupant.type, 8 * occupant.start, 8 * occupant.type->size};
    subject->name = occupant.variable->name;
    subject->variable = occupant.variable;
    subject->is_local = true;
    if (type_is_raw(occupant.type) && occupant.type->size >= 2)
        type_by_use(question, function, bases, occupant.start, occupant.start + (int64_t)occupant.type->size, subject);
    subject->certain &= occupant.certain;
}

void subject_in_dynamic_frame(const Question *question, Subject *subject) {
    Function *function = question->born.depth > 0 ? function_at(question->born.frames[0]) : NULL;
    const Instruction *growth = function ? function_instruction_over(function, question->born.frames[0].address) : NULL;
    if (growth == NULL)
        return;
    /* clang computes the new stack pointer in another register, and may put that to use first. */
    int reg = RSP;
    const Instruction *source = growth;
    if (growth->operation == OP_MOVE && growth->right.kind == OPERAND_REGISTER) {
        reg = growth->right.reg;
        source = last_change(function, growth, reg) ?: growth;
    }
    Evidence evidence = NO_EVIDENCE;
    follow_register(&evidence, (Code){function->module, source->next}, reg, question->facts.misalignment);
    if (evidence.holders.count == 0)
        subject_add_declared(&evidence, growth->code, 0);
    subject->is_local = evidence_choose_type(&evidence, question, 0, question->facts.size_bytes, subject);
    const Holder *holder =
        evidence_choose_holder(&evidence, question, subject->is_local ? subject->object.start_bit / 8 : 0);
    if (holder != NULL) {
        subject->name = holder->name;
        subject->variable = holder->variable;
    }
    evidence_free(&evidence);
}
