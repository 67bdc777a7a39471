#include "codegen/amd64/uses.h"

#include "pub_tool_libcassert.h"

#include "arch/arch.h"
#include "base/bytes.h"
#include "shadow/thread.h"

/* The homes are the 16 integer registers, and the word by which generated code finds the shadow. */
enum { SHADOW_BASE_HOME = ARCH_N_INTEGER_REGISTERS, N_HOMES, NO_HOME = N_HOMES };

static Uses uses[CODE_MOST_INSTRUCTIONS];

/* These two are indexed by value. They, and the two below, tell of the instructions after the one at hand. */
static UShort next_use[REG_VIRTUAL + CODE_MOST_INSTRUCTIONS];
static UShort last_use[REG_VIRTUAL + CODE_MOST_INSTRUCTIONS];
static UShort next_write[N_HOMES];
static UShort next_write_of_any;

/* Sets of guest registers: those that are next overwritten whole, and those of them that nothing may need until then.
 */
static UInt overwritten, unneeded;
static UShort last_need[ARCH_N_INTEGER_REGISTERS];

static UInt home_at(const HostInstruction *instruction) {
    if (!instruction->in_memory || instruction->address.base != REG_STATE)
        return NO_HOME;
    if (instruction->address.displacement == THREAD_WORD(half_shadow_base))
        return SHADOW_BASE_HOME;
    UInt index = (UInt)(instruction->address.displacement - guest_integer_offset(0)) / sizeof(ULong);
    return index < SHADOW_BASE_HOME ? index : NO_HOME;
}

/* The tool's conditional calls change only shadow. */
static Bool may_write_any_home(const HostInstruction *instruction) {
    if (instruction->kind != KIND_CALL)
        return False;
    tl_assert(instruction->operands != NULL);
    Bool may_write = instruction->condition == CONDITION_ALWAYS;
    for (UInt i = 0; i < instruction->operands->count; i++)
        may_write |= instruction->operands->registers[i] == REG_STATE;
    return may_write;
}

static void find_home(const HostInstruction *instruction, UInt now) {
    UInt home = home_at(instruction);
    Reg value = instruction->reg;
    Bool moves_word = instruction->opcode == (0x8B | WIDE) || instruction->opcode == (0x89 | WIDE);
    uses[now].gives_home = home != NO_HOME && moves_word && next_use[value] != USE_NEVER &&
                           last_use[value] < next_write[home] && last_use[value] < next_write_of_any;
    if (home != NO_HOME && instruction->out == REG_NONE)
        next_write[home] = now;
    if (may_write_any_home(instruction))
        next_write_of_any = now;
}

static Bool is_division(const HostInstruction *instruction) {
    return (instruction->opcode & ~WIDE & ~DIGIT(1)) == (0xF7 | DIGIT(6));
}

static void find_wait(const HostInstruction *instruction, UInt now) {
    UInt home = home_at(instruction);
    /* Nothing recovers from the fault of a division. */
    if (may_write_any_home(instruction) || is_division(instruction)) {
        overwritten = 0;
    } else if (instruction->kind == KIND_EXIT || instruction->kind == KIND_CALL || may_fault(instruction)) {
        for (; unneeded != 0; unneeded &= unneeded - 1)
            last_need[__builtin_ctz(unneeded)] = now;
    } else if (home < ARCH_N_INTEGER_REGISTERS) {
        Bool stores_register = instruction->opcode == (0x89 | WIDE);
        Bool overwrites = stores_register || instruction->opcode == (0xC7 | WIDE | IMMEDIATE_32);
        if (stores_register && overwritten >> home & 1) {
            uses[now].waits_until = unneeded >> home & 1 ? now : last_need[home];
            uses[now].gives_home = False;
        }
        overwritten = (overwritten & ~(1U << home)) | overwrites << home;
        unneeded |= 1U << home;
    }
}

static inline void note_use(Reg value, UInt now) {
    if (next_use[value] == USE_NEVER)
        last_use[value] = now;
    next_use[value] = now;
}

const Uses *uses_find(void) {
    bytes_fill(next_use, 0xFF, code.n_registers * sizeof *next_use);
    bytes_fill(next_write, 0xFF, sizeof next_write);
    next_write_of_any = USE_NEVER;
    overwritten = unneeded = 0;
    for (UInt now = code.n_instructions; now-- > 0;) {
        HostInstruction *instruction = &code.instructions[now];
        UInt n_operands = instruction->operands != NULL ? instruction->operands->count : 0;
        Reg *fields[N_FIELDS];
        uses_list_fields(instruction, fields);
        find_home(instruction, now);
        uses[now].waits_until = USE_NEVER;
        if (code.recovers)
            find_wait(instruction, now);
        uses[now].of_out = next_use[instruction->out];
        for (UInt i = 0; i < N_FIELDS; i++)
            uses[now].of_fields[i] = next_use[*fields[i]];
        for (UInt i = 0; i < n_operands; i++)
            uses[now].of_operands[i] = next_use[instruction->operands->registers[i]];
        for (UInt i = 0; i < N_FIELDS; i++)
            note_use(*fields[i], now);
        for (UInt i = 0; i < n_operands; i++)
            note_use(instruction->operands->registers[i], now);
    }
    return uses;
}
