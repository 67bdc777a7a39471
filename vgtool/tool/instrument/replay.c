#include "instrument/replay.h"

#include "base/bytes.h"
#include "origin/node.h"
#include "rules/operand.h"

enum {
    FEWEST_STEPS = 3,
    /* A recording that served fewer runs was not worth making, so the next one waits twice as long. */
    WORTHWHILE_HITS = 8,
    LONGEST_WAIT = 256,
};

/* Positions advance by less than this, and only from where that cannot overflow. */
#define LONGEST_ADVANCE (1ULL << 32)
#define HIGHEST_POSITION (ORIGIN_POSITION_MASK - 2 * LONGEST_ADVANCE)

/* 16 bytes of a cell or of a value, as they were. Only the bits in `mask` matter. */
typedef struct {
    Bytes16 *at;
    Half was, mask;
} Piece;

typedef struct {
    Piece *start, *end;
} Pieces;

typedef struct {
    Step step;
    const Step **steps;
    const Shadow **inputs;
    Shadow **outputs;
    UInt n_steps, n_inputs, n_outputs;
    UInt hits, wait, interval;

    /* The recording. */
    const Origin *anchor; /* an input's origin, which gives the advance; NULL if there is no recording */
    ULong anchor_was;
    ULong sweeps;
    Pieces input_bits, input_origins, values, output_bits, output_origins;
} Replay;

static inline Bool is_zero(Half bits) {
    return (bits[0] | bits[1]) == 0;
}

static inline Bool is_defined(const Shadow *cell) {
    return is_zero(((const Half *)&cell->undefined)[0] | ((const Half *)&cell->undefined)[1]);
}

static inline Bool are_alike(Pieces pieces, ULong advance) {
    Half differences = {0, 0};
    for (const Piece *piece = pieces.start; piece < pieces.end; piece++)
        differences |= (*piece->at ^ (piece->was + advance)) & piece->mask;
    return is_zero(differences);
}

static inline void restore(Pieces pieces, ULong advance) {
    for (const Piece *piece = pieces.start; piece < pieces.end; piece++)
        *piece->at = piece->was + advance;
}

static inline Bool try_replay(const Replay *replay) {
    if (replay->anchor == NULL || replay->sweeps != nodes_sweeps)
        return False;
    ULong advance = replay->anchor->raw - replay->anchor_was;
    if (advance >= LONGEST_ADVANCE || !are_alike(replay->input_bits, 0) || !are_alike(replay->input_origins, advance) ||
        !are_alike(replay->values, 0))
        return False;
    restore(replay->output_bits, 0);
    restore(replay->output_origins, advance);
    return True;
}

static void add_piece(Pieces *pieces, const void *at, Half mask) {
    if (!is_zero(mask))
        *pieces->end++ = (Piece){(Bytes16 *)at, *(const Bytes16 *)at, mask};
}

static Bool can_advance(Origin origin) {
    return origin_node(origin) != ORIGIN_NODE_UNKNOWN && origin_node(origin) != ORIGIN_NODE_RECORD &&
           (origin.raw & ORIGIN_POSITION_MASK) <= HIGHEST_POSITION;
}

static Bool record_cell(const Shadow *cell, Pieces *bits, Pieces *origins) {
    add_piece(bits, &cell->undefined.u64[0], (Half){~0ULL, ~0ULL});
    add_piece(bits, &cell->undefined.u64[2], (Half){~0ULL, ~0ULL});
    const UInt *undefined = cell->undefined.u32;
    for (UInt slot = 0; slot < VALUE_MAX_SLOTS; slot++) {
        if (undefined[slot] != 0 && !can_advance(cell->origin[slot]))
            return False;
        if (slot % 2 == 0)
            add_piece(origins, &cell->origin[slot], (Half){-(ULong) !!undefined[slot], -(ULong) !!undefined[slot + 1]});
    }
    return True;
}

/* A rule looks at the values of undefined bits only where both operands hold the same garbage. */
static Bool depends_on_garbage(const Step *step) {
    if (step->n_operands != 2 || step->same_01 || step->value[0] == NULL || step->value[1] == NULL)
        return False;
    for (UInt i = 0; i < words_in(step->in_bytes[0]); i++)
        if (twin_bits_by_origin(step, i, step->in[0]->undefined.u64[i] & step->in[1]->undefined.u64[i]) != 0)
            return True;
    return False;
}

static Bool reads_variable(const Step *step, UInt operand) {
    return step->value[operand] != NULL && !(step->constants >> operand & 1);
}

/* The defined bits of the values that the step reads. They do not matter if all its operands are defined. */
static void record_values(const Step *step, Pieces *values) {
    Bool any_undefined = False;
    for (UInt i = 0; i < step->n_operands; i++)
        any_undefined |= !is_defined(step->in[i]);
    for (UInt i = 0; any_undefined && i < step->n_operands; i++) {
        UInt bytes = reads_variable(step, i) ? step->in_bytes[i] : 0;
        Half size = bytes >= 16 || bytes == 0 ? (Half){~0ULL, ~0ULL} : (Half){low_bits(8 * bytes), 0};
        for (UInt half = 0; 16 * half < bytes; half++)
            add_piece(values, &step->value[i]->u64[2 * half], size & ~((const Half *)&step->in[i]->undefined)[half]);
    }
}

/* The steps have just run, and `undefined` is an input with an undefined bit. */
static void record(Replay *replay, const Shadow *undefined) {
    replay->anchor = NULL;
    for (Pieces *pieces = &replay->input_bits; pieces <= &replay->output_origins; pieces++)
        pieces->end = pieces->start;
    for (UInt i = 0; i < replay->n_inputs; i++)
        if (!record_cell(replay->inputs[i], &replay->input_bits, &replay->input_origins))
            return;
    for (UInt i = 0; i < replay->n_outputs; i++)
        if (!record_cell(replay->outputs[i], &replay->output_bits, &replay->output_origins))
            return;
    for (UInt i = 0; i < replay->n_steps; i++) {
        if (depends_on_garbage(replay->steps[i]))
            return;
        record_values(replay->steps[i], &replay->values);
    }
    UInt slot = 0;
    while (undefined->undefined.u32[slot] == 0)
        slot++;
    replay->anchor = &undefined->origin[slot];
    replay->anchor_was = replay->anchor->raw;
    replay->sweeps = nodes_sweeps;
}

static __attribute__((noinline)) void run_rules(Replay *replay, const Shadow *undefined) {
    for (UInt i = 0; i < replay->n_steps; i++)
        replay->steps[i]->run(replay->steps[i]);
    if (replay->wait-- != 0)
        return;
    replay->interval = replay->hits >= WORTHWHILE_HITS ? 0 : VG_MIN(2 * replay->interval + 1, LONGEST_WAIT);
    replay->wait = replay->interval;
    replay->hits = 0;
    record(replay, undefined);
}

static void run_replay(const Step *step) {
    Replay *replay = (Replay *)step;
    UInt input = 0;
    while (input < replay->n_inputs && is_defined(replay->inputs[input]))
        input++;
    if (input == replay->n_inputs) {
        for (UInt i = 0; i < replay->n_outputs; i++)
            shadow_clear(replay->outputs[i]);
    } else if (try_replay(replay)) {
        replay->hits++;
    } else {
        run_rules(replay, replay->inputs[input]);
    }
}

/* Whether operand `operand` of steps[index] is the first use of a cell that none of the steps writes. */
static Bool is_new_input(const Step *const *steps, UInt index, UInt operand) {
    const Shadow *cell = steps[index]->in[operand];
    for (UInt i = 0; i <= index; i++) {
        for (UInt earlier = 0; earlier < (i < index ? steps[i]->n_operands : operand); earlier++)
            if (steps[i]->in[earlier] == cell)
                return False;
        if (steps[i]->out == cell)
            return False;
    }
    return cell != &plan_defined_cell;
}

static Pieces allocate_pieces(Plan *plan, UInt count) {
    Piece *start = plan_allocate(plan, count * sizeof *start);
    return (Pieces){start, start};
}

const Step *replay_create(Plan *plan, const Step *const *steps, const Bool *is_output, UInt n_steps) {
    UInt n_inputs = 0;
    UInt n_outputs = 0;
    UInt n_value_pieces = 0;
    for (UInt i = 0; i < n_steps; i++) {
        n_outputs += is_output[i];
        for (UInt operand = 0; operand < steps[i]->n_operands; operand++) {
            n_inputs += is_new_input(steps, i, operand);
            n_value_pieces += reads_variable(steps[i], operand) ? (steps[i]->in_bytes[operand] + 15) / 16 : 0;
        }
    }
    if (n_steps < FEWEST_STEPS || 2 * n_steps <= n_inputs + n_outputs + 2)
        return NULL;
    Replay *replay = plan_allocate(plan, sizeof *replay);
    *replay = (Replay){
        .step.run = run_replay,
        .steps = plan_allocate(plan, n_steps * sizeof(Step *)),
        .inputs = plan_allocate(plan, n_inputs * sizeof(Shadow *)),
        .outputs = plan_allocate(plan, n_outputs * sizeof(Shadow *)),
        .input_bits = allocate_pieces(plan, 2 * n_inputs),
        .input_origins = allocate_pieces(plan, VALUE_MAX_SLOTS / 2 * n_inputs),
        .values = allocate_pieces(plan, n_value_pieces),
        .output_bits = allocate_pieces(plan, 2 * n_outputs),
        .output_origins = allocate_pieces(plan, VALUE_MAX_SLOTS / 2 * n_outputs),
    };
    for (UInt i = 0; i < n_steps; i++) {
        replay->steps[replay->n_steps++] = steps[i];
        if (is_output[i])
            replay->outputs[replay->n_outputs++] = steps[i]->out;
        for (UInt operand = 0; operand < steps[i]->n_operands; operand++)
            if (is_new_input(steps, i, operand))
                replay->inputs[replay->n_inputs++] = steps[i]->in[operand];
    }
    return &replay->step;
}
