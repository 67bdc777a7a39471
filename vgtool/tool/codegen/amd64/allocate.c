#include "codegen/amd64/allocate.h"

#include "arch/arch.h"
#include "codegen/amd64/exits.h"
#include "codegen/amd64/flags.h"
#include "codegen/amd64/recovery.h"
#include "codegen/amd64/uses.h"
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
    UShort next_use; /* USE_NEVER after its last */
    UChar real;      /* or REG_NONE */
    UChar slot;
    Bool is_saved; /* at `saved`, which is in its slot or its home */
    Int saved;
    UShort awaited_by; /* the guest registers whose writes of it are waiting; it has a real register until then */
} Location;

static Location locations[REG_VIRTUAL + CODE_MOST_INSTRUCTIONS];
static Reg holders[REG_VIRTUAL];
static RealSet free_reals;
static RealSet busy_reals; /* the instruction at hand needs them */
static ULong free_slots;

/* The writes to guest registers that are waiting: see codegen/amd64/uses.h. */
static UInt waiting_set;
static struct {
    Reg value;
    UShort until;
} waiting[ARCH_N_INTEGER_REGISTERS];

static void store_waiting(UInt set) {
    for (; set != 0; set &= set - 1) {
        UInt number = __builtin_ctz(set);
        encode_store(state_address(guest_integer_offset(number)), locations[waiting[number].value].real, sizeof(ULong));
    }
}

static Address saved_at(Reg value) {
    Location *location = &locations[value];
    if (!location->is_saved && location->slot == NO_SLOT) {
        code.has_failed |= free_slots == 0;
        location->slot = free_slots != 0 ? __builtin_ctzll(free_slots) : 0;
        location->saved = SPILL_AREA + location->slot * SLOT_BYTES;
        free_slots &= free_slots - 1;
    }
    return state_address(location->saved);
}

static void save(Reg value) {
    if (!locations[value].is_saved)
        encode_store(saved_at(value), locations[value].real, code.registers[value].bytes);
}

static void spill(Reg value) {
    store_waiting(locations[value].awaited_by);
    waiting_set &= ~locations[value].awaited_by;
    locations[value].awaited_by = 0;
    if (locations[value].next_use != USE_NEVER)
        save(value);
    locations[value].is_saved = True;
    free_reals |= SET_OF(locations[value].real);
    locations[value].real = REG_NONE;
}

static inline Reg first_of(RealSet set) {
    return REG_RAX + __builtin_ctz(set);
}

/* With no register free, the value that is needed latest gives way. */
static Reg take_real(Reg value) {
    RealSet suitable = code.registers[value].bytes == 8 ? INTEGERS : VECTORS;
    if ((free_reals & suitable) == 0) {
        Reg victim = REG_NONE;
        for (RealSet rest = suitable & ~busy_reals; rest != 0; rest &= rest - 1)
            if (victim == REG_NONE || locations[holders[first_of(rest)]].next_use > locations[victim].next_use)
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
        encode_load(take_real(value), saved_at(value), code.registers[value].bytes);
    busy_reals |= SET_OF(locations[value].real);
    return locations[value].real;
}

static inline void release_if_last(Reg value) {
    Location *location = &locations[value];
    if (value < REG_VIRTUAL || location->next_use != USE_NEVER || location->awaited_by != 0)
        return;
    if (location->real != REG_NONE)
        free_reals |= SET_OF(location->real);
    if (location->slot != NO_SLOT)
        free_slots |= 1ULL << location->slot;
    location->real = REG_NONE;
    location->slot = NO_SLOT;
}

/* `instruction->tied` is real by now. */
static Reg take_tied(const HostInstruction *instruction, Reg tied) {
    Reg out = instruction->out;
    if (locations[tied].next_use != USE_NEVER || locations[tied].awaited_by != 0) {
        encode_move(take_real(out), instruction->tied, code.registers[out].bytes);
        return locations[out].real;
    }
    locations[tied].real = REG_NONE;
    holders[instruction->tied] = out;
    return locations[out].real = instruction->tied;
}

static void place_fields(HostInstruction *instruction, const Uses *next) {
    Reg *fields[N_FIELDS];
    Reg values[N_FIELDS];
    Reg out = instruction->out;
    uses_list_fields(instruction, fields);
    busy_reals = 0;
    locations[out] = (Location){.next_use = next->of_out, .slot = NO_SLOT};
    for (UInt i = 0; i < N_FIELDS; i++) {
        values[i] = *fields[i];
        if (values[i] >= REG_VIRTUAL && values[i] != out) {
            *fields[i] = fetch(values[i]);
            locations[values[i]].next_use = next->of_fields[i];
        }
    }
    Reg real = instruction->tied != REG_NONE ? take_tied(instruction, values[N_FIELDS - 1]) : REG_NONE;
    for (UInt i = 0; i < N_FIELDS; i++)
        if (values[i] != out)
            release_if_last(values[i]);
    if (out == REG_NONE)
        return;
    real = real != REG_NONE ? real : take_real(out);
    for (UInt i = 0; i < N_FIELDS; i++)
        if (values[i] == out)
            *fields[i] = real;
    release_if_last(out);
}

static void release_operands(const OperandList *operands, const Uses *next) {
    for (UInt i = 0; i < operands->count; i++) {
        locations[operands->registers[i]].next_use = next->of_operands[i];
        release_if_last(operands->registers[i]);
    }
}

/* Leaves every value where it is. */
static void store_flags(const OperandList *words) {
    for (UInt i = 0; i < words->count; i++) {
        Reg value = words->registers[i];
        Reg real = value != REG_NONE ? locations[value].real : REG_NONE;
        if (words->bytes[i] == 0)
            continue;
        if (value == REG_NONE)
            encode_constant(REG_RAX, words->constants[i]);
        else if (real == REG_NONE)
            encode_load(REG_RAX, saved_at(value), sizeof(ULong));
        real = real != REG_NONE ? real : REG_RAX;
        if (value != REG_NONE && code.registers[value].bits > 8 * words->bytes[i]) {
            encode_plain(&(HostInstruction){zero_extension(words->bytes[i]), .reg = REG_RAX, .rm = real});
            real = REG_RAX;
        }
        encode_store(state_address(flags_offset_of(i)), real, sizeof(ULong));
    }
}

/* A side exit lies out of the way. */
static void encode_exit(const HostInstruction *exit, const Uses *next) {
    if (exit->condition != CONDITION_ALWAYS) {
        encode_jump(exit->condition, encode_here(SECTION_COLD));
        encode_switch(SECTION_COLD);
    }
    store_waiting(waiting_set);
    if (exit->operands != NULL) {
        store_flags(exit->operands);
        release_operands(exit->operands, next);
    }
    exits_encode_exit(exit);
    encode_switch(SECTION_HOT);
}

/* Whatever a call may overwrite has been saved by now. */
static void pass_arguments(const OperandList *arguments) {
    static const Reg reals[MOST_OPERANDS] = {REG_RDI, REG_RSI, REG_RDX, REG_RCX, REG_R8, REG_R9};
    RealSet overwritten = 0;
    for (UInt i = 0; i < arguments->count; i++) {
        Reg value = arguments->registers[i];
        Reg real = value >= REG_VIRTUAL ? locations[value].real : value;
        if (value == REG_NONE)
            encode_constant(reals[i], arguments->constants[i]);
        else if (real != REG_NONE && !(overwritten & SET_OF(real)))
            encode_move(reals[i], real, sizeof(ULong));
        else
            encode_load(reals[i], saved_at(value), sizeof(ULong));
        overwritten |= SET_OF(reals[i]);
    }
}

/* A home lasts only until its value's last use, but a waiting write may need the value for longer. The call has been
   preceded by that write, so the value is there. */
static Address place_after_call(Reg value) {
    UInt awaited_by = locations[value].awaited_by;
    return awaited_by != 0 ? state_address(guest_integer_offset(__builtin_ctz(awaited_by))) : saved_at(value);
}

/* A conditional call lies out of the way, and leaves every value where it was. */
static void encode_call(const HostInstruction *call, const Uses *next) {
    Bool is_conditional = call->condition != CONDITION_ALWAYS;
    RealSet at_risk = (INTEGERS | VECTORS) & ~free_reals & ~KEPT_BY_CALLS;
    if (is_conditional) {
        encode_jump(call->condition, encode_here(SECTION_COLD));
        encode_switch(SECTION_COLD);
    }
    store_waiting(waiting_set);
    for (RealSet rest = at_risk; rest != 0; rest &= rest - 1) {
        save(holders[first_of(rest)]);
        locations[holders[first_of(rest)]].is_saved |= !is_conditional;
    }
    pass_arguments(call->operands);
    exits_encode_call(call->immediate);
    release_operands(call->operands, next);
    for (RealSet rest = at_risk & ~free_reals; rest != 0; rest &= rest - 1) {
        Reg value = holders[first_of(rest)];
        if (is_conditional)
            encode_load(first_of(rest), place_after_call(value), code.registers[value].bytes);
        else
            spill(value);
    }
    if (is_conditional) {
        encode_jump(CONDITION_ALWAYS, encode_here(SECTION_HOT));
        encode_switch(SECTION_HOT);
    }
}

static void start_waiting(const HostInstruction *write, UInt until) {
    UInt number = (write->address.displacement - guest_integer_offset(0)) / sizeof(ULong);
    waiting[number].value = write->reg;
    waiting[number].until = until;
    waiting_set |= 1U << number;
    locations[write->reg].awaited_by |= 1U << number;
}

static void drop_needless_writes(UInt now) {
    for (UInt rest = waiting_set; rest != 0; rest &= rest - 1) {
        UInt number = __builtin_ctz(rest);
        if (waiting[number].until >= now)
            continue;
        waiting_set &= ~(1U << number);
        locations[waiting[number].value].awaited_by &= ~(1U << number);
        release_if_last(waiting[number].value);
    }
}

static void note_missing_state(Addr unstored_ip) {
    UChar reals[ARCH_N_INTEGER_REGISTERS] = {REG_NONE};
    for (UInt rest = waiting_set; rest != 0; rest &= rest - 1)
        reals[__builtin_ctz(rest)] = locations[waiting[__builtin_ctz(rest)].value].real;
    recovery_note(unstored_ip, reals);
}

Bool allocate_and_encode(void) {
    const Uses *uses = uses_find();
    Addr unstored_ip = 0;
    free_reals = INTEGERS | VECTORS;
    free_slots = ~0ULL;
    waiting_set = 0;
    for (UInt now = 0; now < code.n_instructions; now++) {
        HostInstruction *instruction = &code.instructions[now];
        Location *moved = &locations[instruction->reg];
        Bool waits = uses[now].waits_until != USE_NEVER;
        drop_needless_writes(now);
        if (waits)
            start_waiting(instruction, uses[now].waits_until);
        place_fields(instruction, &uses[now]);
        if (uses[now].gives_home && !moved->is_saved) {
            moved->is_saved = True;
            moved->saved = instruction->address.displacement;
        }
        if (code.recovers && may_fault(instruction))
            note_missing_state(unstored_ip);
        if (instruction->kind == KIND_NOTE_IP || instruction->kind == KIND_SET_IP)
            unstored_ip = instruction->kind == KIND_NOTE_IP ? instruction->immediate : 0;
        if (instruction->kind == KIND_PLAIN && !waits)
            encode_plain(instruction);
        else if (instruction->kind == KIND_CONSTANT)
            encode_constant(instruction->reg, instruction->immediate);
        else if (instruction->kind == KIND_SET_IP)
            exits_encode_set_ip(instruction);
        else if (instruction->kind == KIND_EXIT)
            encode_exit(instruction, &uses[now]);
        else if (instruction->kind == KIND_CALL)
            encode_call(instruction, &uses[now]);
    }
    return !code.has_failed;
}
