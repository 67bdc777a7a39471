#include "lookahead/path.h"

#include "pub_tool_libcassert.h"

#include "shadow/shadow.h"
#include "shadow/thread.h"
#include "vgcore/client.h"

enum { MAX_WRITES = 4096, MAX_WRITES_PER_STEP = INSTRUCTION_MAX_ACTIONS * VALUE_MAX_BYTES / 8 };

/* The symbols of the thread's own bytes are their addresses, and for registers these plus their offsets. */
#define REGISTER_SYMBOLS ARCH_ADDRESS_LIMIT

static const Thread *thread;
static Write writes[MAX_WRITES];
static UInt n_writes;
static SymbolicValue temporaries[INSTRUCTION_MAX_ACTIONS];

void paths_begin(ThreadId tid) {
    thread = thread_get(tid);
    n_writes = 0;
}

const Write *write_overlapping(const Write *newest, Addr where, UInt bytes) {
    while (newest && (newest->where >= where + bytes || where >= newest->where + newest->bytes))
        newest = newest->older;
    return newest;
}

static ULong read_bytes(const UChar *from, UInt bytes) {
    if (bytes == 8)
        return *(const ULong *)from;
    ULong word = 0;
    for (UInt i = 0; i < bytes; i++)
        word |= (ULong)from[i] << 8 * i;
    return word;
}

static SymbolicWord read_unwritten(const Path *path, Bool in_memory, Addr where, UInt bytes) {
    if (!in_memory) {
        return (SymbolicWord){
            word_of(read_bytes(thread->guest + where, bytes), read_bytes(thread->registers.undefined + where, bytes)),
            REGISTER_SYMBOLS + where};
    }
    if (path->call)
        return (SymbolicWord){{0, low_bits(8 * bytes)}, path->call + where};
    return (SymbolicWord){word_of(read_bytes((const UChar *)where, bytes), read_bytes(shadow_bits(where), bytes)),
                          where};
}

static SymbolicWord read_piece(const Path *path, Bool in_memory, Addr where, UInt bytes) {
    tl_assert(8 * bytes >= 8 && 8 * bytes <= 64);
    const Write *write = write_overlapping(in_memory ? path->memory : path->registers, where, bytes);
    if (!write)
        return read_unwritten(path, in_memory, where, bytes);
    if (write->where <= where && where + bytes <= write->where + write->bytes)
        return symbolic_part(write->piece, where - write->where, bytes);

    UInt split = write->where > where ? write->where - where : write->where + write->bytes - where;
    SymbolicWord low = read_piece(path, in_memory, where, split);
    SymbolicWord high = read_piece(path, in_memory, where + split, bytes - split);
    SymbolicWord whole = {
        {low.bits.min | high.bits.min << 8 * split, low.bits.undefined | high.bits.undefined << 8 * split},
        low.bits.undefined ? low.symbol : high.symbol - split};
    if (high.bits.undefined && high.symbol != whole.symbol + split)
        whole.symbol = symbolic_hash(symbolic_hash(split, low), high);
    return whole;
}

SymbolicWord path_register(const Path *path, UInt offset, UInt bytes) {
    if (!(path->written & parts_in(offset, bytes)))
        return read_unwritten(path, False, offset, bytes);
    return read_piece(path, False, offset, bytes);
}

SymbolicWord path_memory(const Path *path, Addr address, UInt bytes) {
    return read_piece(path, True, address, bytes);
}

ALWAYS_INLINE void write_value(const Write **newest, Write first, const SymbolicValue *value, UInt bytes) {
    for (UInt done = 0; done < bytes; done += 8) {
        const SymbolicWord *piece = &value->piece[done / 8];
        writes[n_writes] = (Write){*newest, first.where + done, first.writer, VG_MIN(bytes, 8), first.is_push, *piece};
        *newest = &writes[n_writes++];
    }
}

static Bool is_readable(Partial address, UInt bytes) {
    return !address.undefined && shadow_covers(address.min, bytes) && client_is_readable(address.min, bytes);
}

/* Sets *exit if the action leaves the instruction. */
static Stop run_action(Path *path, const Instruction *instruction, UInt index, ForkChoice choice, Addr *exit) {
    const Action *action = &instruction->actions[index];
    SymbolicWord *out = temporaries[index].piece;
    const Partial *first = &temporaries[action->operand[0]].piece[0].bits;
    UInt data = action->operand[action->kind == ACTION_STORE];
    UInt data_bytes = instruction->actions[data].bytes;
    switch (action->kind) {
    case ACTION_CONSTANT:
        for (UInt done = 0; done < action->bytes; done += 8)
            *out++ = (SymbolicWord){{action->number, 0}, 0};
        return STOP_NONE;
    case ACTION_GET:
        for (UInt done = 0; done < action->bytes; done += 8)
            *out++ = path_register(path, action->number + done, VG_MIN(action->bytes, 8));
        return STOP_NONE;
    case ACTION_PUT:
        path->written |= parts_in(action->number, data_bytes);
        write_value(&path->registers, (Write){.where = action->number, .writer = path->ip}, &temporaries[data],
                    data_bytes);
        return STOP_NONE;
    case ACTION_LOAD:
        if (!is_readable(*first, action->bytes))
            return STOP_LOST;
        for (UInt done = 0; done < action->bytes; done += 8)
            *out++ = path_memory(path, first->min + done, VG_MIN(action->bytes, 8));
        return STOP_NONE;
    case ACTION_STORE:
        if (!is_readable(*first, data_bytes))
            return STOP_LOST;
        write_value(&path->memory, (Write){.where = first->min, .is_push = instruction->writes == PARTS_STACK_POINTER},
                    &temporaries[data], data_bytes);
        return STOP_NONE;
    case ACTION_EXIT:
        if (!action->number)
            return word_max(*first) ? STOP_LOST : STOP_NONE;
        if (first->undefined && choice == FORK_STOP)
            return STOP_FORK;
        if (first->undefined ? choice == FORK_TAKE : first->min != 0)
            *exit = action->number;
        return STOP_NONE;
    default:
        value_compute(instruction, index, temporaries);
        return STOP_NONE;
    }
}

/* Sets *target to where the instruction goes. */
static Stop run_instruction(Path *path, const Instruction *instruction, ForkChoice choice, SymbolicWord *target) {
    if (instruction->is_incomplete || n_writes + MAX_WRITES_PER_STEP > MAX_WRITES)
        return STOP_LOST;
    Addr exit = 0;
    for (UInt i = 0; i < instruction->n_actions && !exit; i++) {
        Stop stop = run_action(path, instruction, i, choice, &exit);
        if (stop != STOP_NONE)
            return stop;
    }
    if (exit || instruction->target)
        *target = (SymbolicWord){{exit ? exit : instruction->target, 0}, 0};
    else
        *target = temporaries[instruction->target_temporary].piece[0];
    return STOP_NONE;
}

Stop path_step(Path *path, ForkChoice choice) {
    const Instruction *instruction = instruction_at(path->ip);
    if (instruction->ending == END_CALL || instruction->ending == END_TAIL_CALL)
        return STOP_CALL;
    Path next = *path;
    SymbolicWord target;
    Stop stop = run_instruction(&next, instruction, choice, &target);
    if (stop != STOP_NONE)
        return stop;
    if (target.bits.undefined)
        return STOP_LOST;
    next.ip = target.bits.min;
    next.unread = (next.unread & ~parts_whole_registers(instruction->reads)) | instruction->writes;
    next.has_worked |= instruction->n_actions > 0;
    *path = next;
    return STOP_NONE;
}

Bool path_callee(const Path *path, SymbolicWord *callee) {
    Path scratch = *path;
    return run_instruction(&scratch, instruction_at(path->ip), FORK_STOP, callee) == STOP_NONE;
}

Bool path_step_over_call(Path *path, ULong name) {
    const Instruction *call = instruction_at(path->ip);
    if (call->ending != END_CALL || n_writes + MAX_WRITES_PER_STEP > MAX_WRITES)
        return False;
    path->call = name;
    path->memory = NULL;
    for (Parts rest = PARTS_RESULTS & ~PARTS_UPPER_HALVES; rest; rest &= rest - 1) {
        RegisterRange range = parts_range(__builtin_ctzll(rest));
        Partial unknown = {0, low_bits(8 * VG_MIN(range.bytes, 8))};
        ULong symbol = path->call + REGISTER_SYMBOLS + range.offset;
        write_value(&path->registers, (Write){.where = range.offset},
                    &(SymbolicValue){{{unknown, symbol}, {unknown, symbol + 8}}}, range.bytes);
        path->written |= rest & -rest;
    }
    path->unread &= PARTS_PRESERVED;
    path->ip = call->following;
    return True;
}
