#include "events/fatal_access.h"

#include "pub_tool_machine.h"

#include "base/checks.h"
#include "finding/bad_access.h"
#include "lookahead/instruction.h"
#include "memory/addressable.h"
#include "vgcore/client.h"
#include "vgcore/core.h"

/* A fault this close to the stack pointer is an overflow of the stack, which the core explains. */
enum { NEAR_STACK_BYTES = 1 << 20 };

typedef struct {
    Addr value;
    Addr base; /* the register to which the rest was added, or 0 */
} AddressPart;

/* Returns False for a value that takes more than the arithmetic of an address. */
static Bool evaluate(ThreadId tid, const Instruction *instruction, UInt index, AddressPart *result) {
    const Action *action = &instruction->actions[index];
    if (action->kind == ACTION_CONSTANT) {
        *result = (AddressPart){action->number, 0};
        return True;
    }
    if (action->kind == ACTION_GET && action->bytes == sizeof(Addr)) {
        Addr value = *(const Addr *)(core_guest_state(tid) + action->number);
        *result = (AddressPart){value, value};
        return True;
    }
    AddressPart left, right;
    if (action->kind != ACTION_OPERATION || (action->number != Iop_Add64 && action->number != Iop_Shl64) ||
        !evaluate(tid, instruction, action->operand[0], &left) ||
        !evaluate(tid, instruction, action->operand[1], &right))
        return False;
    if (action->number == Iop_Add64)
        *result = (AddressPart){left.value + right.value, left.base != 0 ? left.base : right.base};
    else
        *result = (AddressPart){left.value << right.value % 64, 0};
    return True;
}

/* Returns False if the load or store is not what faulted. */
static Bool report_if_unmapped(ThreadId tid, const Instruction *instruction, const Action *access) {
    Bool is_write = access->kind == ACTION_STORE;
    UInt size = is_write ? instruction->actions[access->operand[1]].bytes : access->bytes, valid = 0;
    AddressPart at;
    if (!evaluate(tid, instruction, access->operand[0], &at))
        return False;
    while (valid < size && client_is_mapped(at.value + valid, 1))
        valid++;
    Addr first = at.value + valid;
    if (valid == size || first - (VG_(get_SP)(tid) - NEAR_STACK_BYTES) < 2 * NEAR_STACK_BYTES ||
        access_ignores_part_of((Span){first, first + 1}))
        return False;
    report_bad_access(
        &(Use){is_write ? FINDING_INVALID_WRITE : FINDING_INVALID_READ, trace_of_thread(tid), .value_size = size},
        (Occurrence){
            .tid = tid, .address = at.value, .size = size, .offset = valid, .is_write = is_write, .base = at.base});
    return True;
}

/* Nothing but a fault ends a thread while it is in generated code. */
void fatal_access_check(ThreadId tid) {
    if (!check_is_on(CHECK_BOUNDS) || !core_thread_is_ending(tid))
        return;
    const Instruction *instruction = instruction_at(VG_(get_IP)(tid));
    for (UInt i = 0; i < instruction->n_actions; i++) {
        const Action *action = &instruction->actions[i];
        if ((action->kind == ACTION_LOAD || action->kind == ACTION_STORE) &&
            report_if_unmapped(tid, instruction, action))
            return;
    }
}
