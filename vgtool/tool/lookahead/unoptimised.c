/* Three things must hold together, since optimised code may show any one or two of them: the function sets up a frame
   pointer, it hardly ever keeps a value in a register from one basic block to the next, and it does something that an
   optimiser would have removed. */
#include "lookahead/unoptimised.h"

#include "lookahead/instruction.h"
#include "vgcore/debuginfo.h"

enum { PROLOGUE_INSTRUCTIONS = 3, MAX_INSTRUCTIONS = 256, MAX_STORED_SLOTS = 16, BLOCKS_FOR_EACH_CARRY = 5 };

#define PARTS_OF_VALUES (PARTS_REGISTERS & ~(PARTS_STACK_POINTER | PARTS_FRAME_POINTER))

/* What has been seen of a function's instructions, in the order of their addresses. */
typedef struct {
    UInt blocks, carrying_blocks;
    Parts set_in_block;
    Bool block_carries;
    Bool is_wasteful;
    UInt n_stored;
    struct {
        Long slot;
        UInt block;
        Bool is_constant;
    } stored[MAX_STORED_SLOTS]; /* the frame's slots that were written since the last call or jump */
} Sweep;

static Bool sets_up_frame_pointer(Addr ip) {
    for (UInt i = 0; i < PROLOGUE_INSTRUCTIONS; i++) {
        const Instruction *instruction = instruction_at(ip);
        if (instruction->reads == PARTS_STACK_POINTER && instruction->writes == PARTS_FRAME_POINTER)
            return True;
        ip = instruction->following;
    }
    return False;
}

/* Whether the action loads or stores at a constant distance from the frame pointer, and which. */
static Bool accesses_slot(const Instruction *instruction, const Action *access, Long *slot) {
    if (access->kind != ACTION_LOAD && access->kind != ACTION_STORE)
        return False;
    const Action *sum = &instruction->actions[access->operand[0]];
    if (sum->kind != ACTION_OPERATION || sum->number != Iop_Add64)
        return False;
    const Action *base = &instruction->actions[sum->operand[0]];
    const Action *distance = &instruction->actions[sum->operand[1]];
    *slot = (Long)distance->number;
    return base->kind == ACTION_GET && base->number == ARCH_FP && distance->kind == ACTION_CONSTANT;
}

/* An optimiser uses the value that it has just stored, and does not load it again. It may spill a register for a later
   basic block, but not a constant. */
static Bool reloads_slot(Sweep *sweep, const Instruction *instruction) {
    for (const Action *action = instruction->actions; action < instruction->actions + instruction->n_actions;
         action++) {
        Long slot;
        if (!accesses_slot(instruction, action, &slot))
            continue;
        if (action->kind == ACTION_STORE && sweep->n_stored < MAX_STORED_SLOTS)
            sweep->stored[sweep->n_stored++] = (__typeof__(*sweep->stored)){
                slot, sweep->blocks, instruction->actions[action->operand[1]].kind == ACTION_CONSTANT};
        for (UInt i = 0; action->kind == ACTION_LOAD && i < sweep->n_stored; i++)
            if (sweep->stored[i].slot == slot &&
                (sweep->stored[i].block == sweep->blocks || sweep->stored[i].is_constant))
                return True;
    }
    return False;
}

/* It would also compute an argument from the frame in its final register, and not in a scratch one first. */
static Bool moves_needlessly(const Instruction *previous, const Instruction *move) {
    Bool only_copies = move->n_actions == 2 && move->actions[0].kind == ACTION_GET;
    return only_copies && previous->reads == PARTS_FRAME_POINTER && previous->writes == move->reads &&
           !(move->reads & (PARTS_PRESERVED | PARTS_ARGUMENTS)) && (move->writes & PARTS_ARGUMENTS);
}

static void follow_registers(Sweep *sweep, const Instruction *instruction) {
    sweep->block_carries |= (instruction->reads & PARTS_OF_VALUES & ~sweep->set_in_block) != 0;
    sweep->set_in_block |= parts_whole_registers(instruction->writes);
    Bool goes_on = instruction->ending == END_JUMP &&
                   (instruction->target == instruction->following || instruction->branch == instruction->following);
    if (!goes_on)
        sweep->n_stored = 0;
    if (goes_on && !instruction->branch)
        return;
    sweep->blocks++;
    sweep->carrying_blocks += sweep->block_carries;
    sweep->block_carries = False;
    sweep->set_in_block = instruction->ending == END_CALL ? PARTS_RESULTS : 0;
}

Bool code_is_unoptimised(Addr ip) {
    PtrdiffT offset;
    if (!core_offset_in_function(ip, &offset) || !sets_up_frame_pointer(ip - offset))
        return False;
    Addr entry = ip - offset;
    Sweep sweep = {.set_in_block = PARTS_ALL};
    const Instruction *previous = instruction_at(entry);
    for (UInt i = 0; i < MAX_INSTRUCTIONS; i++) {
        Addr next = previous->following;
        if (next == 0 || !core_offset_in_function(next, &offset) || next - offset != entry)
            break;
        const Instruction *instruction = instruction_at(next);
        Addr destination = instruction->branch == instruction->following ? instruction->target : instruction->branch;
        sweep.is_wasteful |= reloads_slot(&sweep, instruction) || moves_needlessly(previous, instruction) ||
                             (destination && parts_branch_is_too_long(next, instruction->following, destination));
        follow_registers(&sweep, instruction);
        previous = instruction;
    }
    return sweep.is_wasteful && sweep.carrying_blocks * BLOCKS_FOR_EACH_CARRY <= sweep.blocks;
}
