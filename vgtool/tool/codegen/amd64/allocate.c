#include "codegen/amd64/allocate.h"

#include "arch/arch.h"
#include "codegen/amd64/exits.h"
#include "pub_tool_libcassert.h"

/* Bit i stands for the register REG_RAX + i. */
typedef UInt RealSet;
#define SET_OF(real) (1U << ((real)-REG_RAX))

#define INTEGERS (0xFFFF & ~(SET_OF(REG_RAX) | SET_OF(REG_RDX) | SET_OF(REG_RSP) | SET_OF(REG_STATE)))
#define VECTORS 0xFFFF0000
#define KEPT_BY_CALLS (SET_OF(REG_RBX) | 15 * SET_OF(REG_R12))

/* The core leaves room for spills after the guest state and its two shadows. */
enum { SPILL_AREA = 3 * ARCH_STATE_BYTES, SLOT_BYTES = 32, N_SLOTS = 64, NO_SLOT = N_SLOTS };
_Static_assert(N_SLOTS *SLOT_BYTES <= LibVEX_N_SPILL_BYTES, "the slots fit");

typedef struct {
    UShort last_use;
    UChar real; /* or REG_NONE */
    UChar slot;
    Bool is_in_slot;
} Location;

static Location locations[REG_VIRTUAL + CODE_MOST_INSTRUCTIONS];
static Reg holders[REG_VIRTUAL];
static RealSet free_reals;
static RealSet busy_reals; /* the instruction at hand needs them */
static ULong free_slots;

enum { N_FIELDS = 6 };

static inline void list_fields(HostInstruction *instruction, Reg *fields[N_FIELDS]) {
    fields[0] = &instruction->reg;
    fields[1] = &instruction->rm;
    fields[2] = &instruction->vvvv;
    fields[3] = &instruction->address.base;
    fields[4] = &instruction->address.index;
    fields[5] = &instruction->tied;
}

static void find_last_uses(void) {
    for (UInt i = 0; i < code.n_instructions; i++) {
        HostInstruction *instruction = &code.instructions[i];
        Reg *fields[N_FIELDS];
        list_fields(instruction, fields);
        locations[instruction->out] = (Location){.last_use = i, .slot = NO_SLOT};
        for (UInt field = 0; field < N_FIELDS; field++)
            locations[*fields[field]].last_use = i;
        for (UInt n = 0; instruction->kind == KIND_CALL && n < instruction->arguments->count; n++)
            locations[instruction->arguments->registers[n]].last_use = i;
    }
}

static Address slot_of(Reg value) {
    Location *location = &locations[value];
    if (location->slot == NO_SLOT) {
        code.has_failed |= free_slots == 0;
        location->slot = free_slots != 0 ? __builtin_ctzll(free_slots) : 0;
        free_slots &= free_slots - 1;
    }
    return state_address(SPILL_AREA + location->slot * SLOT_BYTES);
}

static void save(Reg value) {
    if (!locations[value].is_in_slot)
        encode_store(slot_of(value), locations[value].real, code.registers[value].bytes);
}

static void spill(Reg value) {
    save(value);
    locations[value].is_in_slot = True;
    free_reals |= SET_OF(locations[value].real);
    locations[value].real = REG_NONE;
}

static inline Reg first_of(RealSet set) {
    return REG_RAX + __builtin_ctz(set);
}

/* With no register free, the value that lives longest gives way. */
static Reg take_real(Reg value) {
    RealSet suitable = code.registers[value].bytes == 8 ? INTEGERS : VECTORS;
    if ((free_reals & suitable) == 0) {
        Reg victim = REG_NONE;
        for (RealSet rest = suitable & ~busy_reals; rest != 0; rest &= rest - 1)
            if (victim == REG_NONE || locations[holders[first_of(rest)]].last_use > locations[victim].last_use)
                victim = holders[first_of(rest)];
        tl_assert(victim != REG_NONE);
        spill(victim);
    }
    Reg real = first_of(free_reals & suitable);
    free_reals &= ~SET_OF(real);
    holders[real] = value;
    return locations[value].real = real;
}

static inline Reg fetch(Reg value) {
    if (locations[value].real == REG_NONE)
        encode_load(take_real(value), slot_of(value), code.registers[value].bytes);
    busy_reals |= SET_OF(locations[value].real);
    return locations[value].real;
}

static inline void release_if_last(Reg value, UInt now) {
    Location *location = &locations[value];
    if (value < REG_VIRTUAL || location->last_use != now)
        return;
    if (location->real != REG_NONE)
        free_reals |= SET_OF(location->real);
    if (location->slot != NO_SLOT)
        free_slots |= 1ULL << location->slot;
    location->real = REG_NONE;
    location->slot = NO_SLOT;
}

/* `instruction->tied` is real by now. */
static Reg take_tied(const HostInstruction *instruction, Reg tied, UInt now) {
    Reg out = instruction->out;
    if (locations[tied].last_use != now) {
        encode_move(take_real(out), instruction->tied, code.registers[out].bytes);
        return locations[out].real;
    }
    locations[tied].real = REG_NONE;
    holders[instruction->tied] = out;
    return locations[out].real = instruction->tied;
}

static void place_operands(HostInstruction *instruction, UInt now) {
    Reg *fields[N_FIELDS];
    Reg values[N_FIELDS];
    Reg out = instruction->out;
    list_fields(instruction, fields);
    busy_reals = 0;
    for (UInt i = 0; i < N_FIELDS; i++) {
        values[i] = *fields[i];
        if (values[i] >= REG_VIRTUAL && values[i] != out)
            *fields[i] = fetch(values[i]);
    }
    Reg real = instruction->tied != REG_NONE ? take_tied(instruction, values[N_FIELDS - 1], now) : REG_NONE;
    for (UInt i = 0; i < N_FIELDS; i++)
        if (values[i] != out)
            release_if_last(values[i], now);
    if (out == REG_NONE)
        return;
    real = real != REG_NONE ? real : take_real(out);
    for (UInt i = 0; i < N_FIELDS; i++)
        if (values[i] == out)
            *fields[i] = real;
    release_if_last(out, now);
}

/* Whatever a call may overwrite is in its slot by now. */
static void pass_arguments(const Arguments *arguments) {
    static const Reg reals[CALL_MOST_ARGUMENTS] = {REG_RDI, REG_RSI, REG_RDX, REG_RCX, REG_R8, REG_R9};
    RealSet overwritten = 0;
    for (UInt i = 0; i < arguments->count; i++) {
        Reg value = arguments->registers[i];
        Reg real = value >= REG_VIRTUAL ? locations[value].real : value;
        if (value == REG_NONE)
            encode_constant(reals[i], arguments->constants[i]);
        else if (real != REG_NONE && !(overwritten & SET_OF(real)))
            encode_move(reals[i], real, sizeof(ULong));
        else
            encode_load(reals[i], slot_of(value), sizeof(ULong));
        overwritten |= SET_OF(reals[i]);
    }
}

/* A conditional call lies out of the way, and leaves every value where it was. */
static void encode_call(const HostInstruction *call, UInt now) {
    Bool is_conditional = call->condition != CONDITION_ALWAYS;
    RealSet at_risk = (INTEGERS | VECTORS) & ~free_reals & ~KEPT_BY_CALLS;
    if (is_conditional) {
        encode_jump(call->condition, encode_here(SECTION_COLD));
        encode_switch(SECTION_COLD);
    }
    for (RealSet rest = at_risk; rest != 0; rest &= rest - 1) {
        save(holders[first_of(rest)]);
        locations[holders[first_of(rest)]].is_in_slot |= !is_conditional;
    }
    pass_arguments(call->arguments);
    exits_encode_call(call->immediate);
    for (UInt i = 0; i < call->arguments->count; i++)
        release_if_last(call->arguments->registers[i], now);
    for (RealSet rest = at_risk & ~free_reals; rest != 0; rest &= rest - 1) {
        Reg value = holders[first_of(rest)];
        if (is_conditional)
            encode_load(first_of(rest), slot_of(value), code.registers[value].bytes);
        else
            spill(value);
    }
    if (is_conditional) {
        encode_jump(CONDITION_ALWAYS, encode_here(SECTION_HOT));
        encode_switch(SECTION_HOT);
    }
}

Bool allocate_and_encode(void) {
    find_last_uses();
    free_reals = INTEGERS | VECTORS;
    free_slots = ~0ULL;
    for (UInt now = 0; now < code.n_instructions; now++) {
        HostInstruction *instruction = &code.instructions[now];
        place_operands(instruction, now);
        if (instruction->kind == KIND_PLAIN)
            encode_plain(instruction);
        else if (instruction->kind == KIND_CONSTANT)
            encode_constant(instruction->reg, instruction->immediate);
        else if (instruction->kind == KIND_SET_IP)
            exits_encode_set_ip(instruction);
        else if (instruction->kind == KIND_EXIT)
            exits_encode_exit(instruction);
        else
            encode_call(instruction, now);
    }
    return !code.has_failed;
}
