/* The owner of a bit on the stack: a variable, a temporary, a VLA or an alloca block. */
#include "owner/owner.h"

#include "code/source.h"
#include "evidence/follow.h"
#include "evidence/trace_back.h"
#include "path/members.h"

enum { MOST_FOLLOWED = 32 };

/* Where in the frame an instruction makes a register point, or UNKNOWN_ADDRESS. */
static int64_t address_taken(const AsmInstruction *at, FrameBases bases) {
    FrameSlot slot;
    if (at->target.kind != OPERAND_REGISTER || at->target.reg == STACK_POINTER)
        return UNKNOWN_ADDRESS;
    bool copies_sp = at->operation == OP_MOVE && at->right.kind == OPERAND_REGISTER && at->right.reg == STACK_POINTER;
    bool takes = copies_sp ? slot_at(at->code, STACK_POINTER, 0, &slot)
                           : at->operation == OP_ADDRESS && slot_of_operand(at->code, &at->right, &slot);
    return takes ? frame_address(bases, slot) : UNKNOWN_ADDRESS;
}

/* Looks at each pointer that the function makes to [low, byte]. Those made shortly before it stopped come first. */
static void gather_uses(Evidence *evidence, const Question *question, Function *function, FrameBases bases,
                        int64_t low) {
    Code code = question->born.frames[0];
    int64_t byte = (int64_t)(question->facts.bit / 8);
    AsmInstructions all = function_instructions(function);
    size_t stop = 0;
    while (stop < all.count && all.items[stop]->next <= code.address)
        stop++;
    for (size_t i = 0, followed = 0; i < all.count && followed < MOST_FOLLOWED; i++) {
        const AsmInstruction *at = all.items[(stop + all.count - i) % all.count];
        int64_t address = address_taken(at, bases);
        if (address >= low && address <= byte) {
            follow_register(evidence, (Code){code.module, at->next}, at->target.reg, address - low,
                            (question->facts.misalignment + low) % PROTOCOL_ALIGNMENT);
            followed++;
        }
    }
    FOR_EACH(location, *locations_of(function)) {
        const Variable *variable = location->variable;
        FrameSlot slot;
        if (location->kind != LOCATION_IS_VALUE || location->piece_size != 0 || !location_slot(location, code, &slot))
            continue;
        int64_t address = frame_address(bases, slot);
        if (address < low || address > byte)
            continue;
        const Type *target = type_target(variable_type(function, variable));
        evidence_add_view(evidence, (TypeView){VIEW_POINTER, target, address - low, 0});
        if (!routine_is_library(variable->scope->routine))
            evidence_add_holder(evidence, (PointerHolder){variable->name, variable, address - low, .is_typed = true});
    }
}

/* Temporaries share their memory, so each class that was seen there must have the same member at the bit. */
static bool views_agree(const Evidence *evidence, const Question *question, int64_t low, const MemoryOwner *owner) {
    int64_t bit = (int64_t)question->facts.bit;
    const char *field = path_to(owner->object, bit, question).field;
    FOR_EACH(view, evidence->views) {
        Extent other = {view->type, 8 * (low + view->offset), 8 * view->type->size};
        if (view->kind != VIEW_OBJECT || !extent_covers(other, bit))
            continue;
        const char *other_field = path_to(other, bit, question).field;
        bool is_inside = other.start_bit >= owner->object.start_bit && other.length_bits < owner->object.length_bits;
        if (other_field != field && !equal(other_field, field) && !(is_inside && other_field == NULL))
            return false;
    }
    return true;
}

static bool has_own_slot(Function *function, const Variable *variable) {
    FOR_EACH(location, *locations_of(function)) {
        if (location->variable == variable && location->is_lasting && location->kind == LOCATION_IN_MEMORY)
            return location->reg == CFA || location->reg == STACK_POINTER || location->reg == FRAME_POINTER;
    }
    return false;
}

/* Types bytes [low, high) of a frame by what their address is given to. That finds temporaries, objects that were
   placed in a buffer, and alloca blocks of a fixed size. */
static void type_by_use(const Question *question, Function *function, FrameBases bases, int64_t low, int64_t high,
                        MemoryOwner *owner) {
    Evidence evidence = NO_EVIDENCE;
    gather_uses(&evidence, question, function, bases, low);
    const PointerHolder *nearest = NULL;
    FOR_EACH(holder, evidence.holders) {
        if (holder->variable != NULL && !holder->variable->is_parameter && !holder->in_callee &&
            low + holder->offset <= (int64_t)(question->facts.bit / 8) &&
            (!nearest || holder->offset > nearest->offset))
            nearest = holder;
    }
    /* Nothing tells where a temporary ends. So a view of a class stands for one object, never for an array. A view of
       numbers counts only if a variable points to them. */
    bool in_buffer = owner->variable != NULL;
    FOR_EACH(view, evidence.views) {
        if (type_is_class(view->type) && !type_is_raw(view->type))
            view->kind = view->kind == VIEW_HINT || in_buffer ? view->kind : VIEW_OBJECT;
        else if (in_buffer || nearest == NULL || nearest->offset != view->offset)
            view->type = &type_opaque;
    }
    if (evidence_choose_type(&evidence, question, low, high - low, owner) && !in_buffer) {
        bool is_held = nearest != NULL && 8 * (low + nearest->offset) == owner->object.start_bit;
        owner->name = is_held ? nearest->name : NULL;
        owner->variable = is_held ? nearest->variable : NULL;
        owner->certain &= type_is_class(owner->object.type) && views_agree(&evidence, question, low, owner);
    }
    evidence_free(&evidence);
}

/* A function that returns a large class builds it in its caller's memory, and its own variable is only another name for
   that. Finds that variable. */
static const Variable *find_builder(Function *function, FrameBases bases, Extent object) {
    const Variable *builder = NULL;
    AsmInstructions all = function_instructions(function);
    FOR_EACH(call, all) {
        Function *callee = (*call)->operation == OP_CALL ? function_at(instruction_callee(*call).code) : NULL;
        const Type *result = callee != NULL ? function_result_in_memory(callee) : NULL;
        if (result == NULL || result->size != object.type->size || routine_is_library(function_body(callee)))
            continue;
        TypedAddress address = address_in_register(function, *call, RESULT_ADDRESS_REGISTER);
        if (!address.in_frame || frame_address(bases, address.slot) != object.start_bit / 8)
            continue;
        FOR_EACH(variable, callee->variables) {
            if (variable->is_parameter || variable->scope->routine->parent != NULL || variable->name == NULL ||
                type_of(callee->module, &variable->die)->die.addr != result->die.addr || has_own_slot(callee, variable))
                continue;
            if (builder != NULL && builder != variable)
                return NULL;
            builder = variable;
        }
    }
    return builder;
}

void owner_in_frame(const Question *question, MemoryOwner *owner) {
    const PlaceFacts *facts = &question->facts;
    Function *function = question->born.depth > 0 ? function_at(question->born.frames[0]) : NULL;
    if (function == NULL)
        return;
    FrameBases bases = {facts->cfa, facts->sp, facts->fp};
    FrameVariable occupant = frame_variable_at(function, question->born.frames[0], bases, (int64_t)(facts->bit / 8));
    owner->low = MAX(owner->low, occupant.low);
    owner->high = MIN(owner->high, occupant.high);
    MemoryOwner temporary = *owner;
    if (!occupant.owns_slot && (occupant.variable == NULL || !type_is_class(type_innermost(occupant.type))))
        type_by_use(question, function, bases, MAX(0, occupant.room_low), MIN(occupant.room_high, facts->cfa),
                    &temporary);
    if (occupant.variable == NULL) {
        *owner = temporary;
    } else if (temporary.object.type != NULL && type_is_class(temporary.object.type) &&
               occupant.type->kind != TYPE_ARRAY) {
        /* A scalar that is out of scope, or a copy of the temporary's member. */
        *owner = temporary;
        owner->certain &= routine_is_library(occupant.variable->scope->routine);
    } else {
        owner->object = (Extent){occupant.type, 8 * occupant.start, 8 * occupant.type->size};
        owner->name = occupant.variable->name;
        owner->variable = occupant.variable;
        if (type_is_raw(occupant.type) && occupant.type->size >= 2)
            type_by_use(question, function, bases, occupant.start, occupant.start + (int64_t)occupant.type->size,
                        owner);
        owner->certain &= occupant.certain;
    }
    if (owner->object.type != NULL && type_is_class(owner->object.type))
        owner->builder = find_builder(function, bases, owner->object);
    if (owner->variable == NULL && owner->builder != NULL) {
        owner->variable = owner->builder;
        owner->name = owner->builder->name;
        owner->builder = NULL;
    }
}

static bool is_plain_pointer(const Function *function, const Variable *variable) {
    return variable != NULL && !variable->is_parameter &&
           dwarf_tag((Dwarf_Die *)&variable_type(function, variable)->die) == DW_TAG_pointer_type;
}

static bool mentions_alloca(const Variable *variable) {
    const char *line = source_line(source_declaration(variable));
    return strstr(line, "alloca") != NULL || strstr(line, "ALLOCA") != NULL;
}

void owner_as_alloca(const Question *question, MemoryOwner *owner) {
    const PlaceFacts *facts = &question->facts;
    Function *function = question->born.depth > 0 ? function_at(question->born.frames[0]) : NULL;
    if (function == NULL)
        return;
    if (owner->variable != NULL) {
        owner->is_open_ended = owner->object.type != NULL && owner->object.type->kind == TYPE_ARRAY &&
                               variable_type(function, owner->variable)->kind == TYPE_POINTER;
        return;
    }
    if (facts->storage != STORAGE_FRAME || owner->object.type != NULL)
        return;
    int64_t byte = (int64_t)(facts->bit / 8);
    FrameBases bases = {facts->cfa, facts->sp, facts->fp};
    FrameVariable room = frame_variable_at(function, question->born.frames[0], bases, byte);
    int64_t low = MAX(0, room.room_low);
    Evidence evidence = NO_EVIDENCE;
    gather_uses(&evidence, question, function, bases, low);
    const PointerHolder *nearest = NULL;
    FOR_EACH(holder, evidence.holders) {
        if (!holder->in_callee && is_plain_pointer(function, holder->variable) && low + holder->offset <= byte &&
            mentions_alloca(holder->variable) && (nearest == NULL || holder->offset > nearest->offset))
            nearest = holder;
    }
    const Type *element = nearest != NULL ? type_target(variable_type(function, nearest->variable)) : &type_opaque;
    int64_t start = nearest != NULL ? low + nearest->offset : 0;
    uint64_t count = element->size != 0 ? (MIN(room.room_high, facts->cfa) - start) / element->size : 0;
    if (nearest != NULL && (uint64_t)(byte - start) < count * element->size) {
        Extent own = {element, 8 * (byte - (byte - start) % (int64_t)element->size), 8 * element->size};
        owner->object = (Extent){type_array(element, count), 8 * start, 8 * count * element->size};
        owner->name = nearest->name;
        owner->variable = nearest->variable;
        owner->is_open_ended = true;
        owner->certain = members_confirm(own, question);
    }
    evidence_free(&evidence);
}

static void frame_writers(const Question *question, Function *function, Extent object, Evidence *writers) {
    FrameBases bases = {question->facts.cfa, question->facts.sp, question->facts.fp};
    AsmInstructions all = function_instructions(function);
    size_t followed = 0;
    FOR_EACH(item, all) {
        const AsmInstruction *at = *item;
        FrameSlot slot;
        int64_t address = address_taken(at, bases);
        if (address == object.start_bit / 8 && followed++ < MOST_FOLLOWED) {
            follow_register(writers, (Code){function->module, at->next}, at->target.reg, address,
                            question->facts.misalignment);
        } else if (instruction_writes_memory(at) && slot_of_operand(at->code, &at->target, &slot) &&
                   frame_address(bases, slot) != UNKNOWN_ADDRESS) {
            const CodeScope *routine = function_routine_at(function, at->code.address);
            LIST_ADD(writers->writes, (PointerWrite){frame_address(bases, slot), at->target.size, function->module,
                                                     routine, 0, routine});
        }
    }
}

void owner_writers(const Question *question, const MemoryOwner *owner, Evidence *writers) {
    Function *function = question->born.depth > 0 ? function_at(question->born.frames[0]) : NULL;
    if (question->facts.storage == STORAGE_BLOCK)
        follow_allocation(writers, question);
    else if (question->facts.storage == STORAGE_WATCHED)
        owner_watched_writers(question, writers);
    else if (question->facts.storage == STORAGE_FRAME && function != NULL)
        frame_writers(question, function, owner->object, writers);
}

static bool grows_frame(const AsmInstruction *at) {
    return at->target.kind == OPERAND_REGISTER && at->target.reg == STACK_POINTER && at->right.kind == OPERAND_REGISTER;
}

void owner_in_dynamic_frame(const Question *question, MemoryOwner *owner) {
    Function *function = question->born.depth > 0 ? function_at(question->born.frames[0]) : NULL;
    const AsmInstruction *growth =
        function ? function_instruction_over(function, question->born.frames[0].address) : NULL;
    /* The tool sees the stack pointer move only at the next access to memory. */
    for (int i = 0; i < MOST_FOLLOWED && growth != NULL && !grows_frame(growth); i++)
        growth = last_change(function, growth, STACK_POINTER);
    if (growth == NULL)
        return;
    /* clang computes the new stack pointer in another register, and may put that to use first. */
    int reg = STACK_POINTER;
    const AsmInstruction *source = growth;
    if (growth->operation == OP_MOVE && growth->right.kind == OPERAND_REGISTER) {
        reg = growth->right.reg;
        source = last_change(function, growth, reg) ?: growth;
    }
    Evidence evidence = NO_EVIDENCE;
    follow_register(&evidence, (Code){function->module, source->next}, reg, 0, question->facts.misalignment);
    const PointerHolder *holder = owner_from_evidence(&evidence, question, growth->code, 0, owner);
    if (holder != NULL) {
        owner->name = holder->name;
        owner->variable = holder->variable;
    }
    evidence_free(&evidence);
}
