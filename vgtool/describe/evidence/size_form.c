#include "evidence/size_form.h"

#include "code/changes.h"

enum { LONGEST_CHAIN = 14 };

static const SizeForm anything = {1, 0};

/* A frame of the allocation's stack, whose arguments may come from the next. */
typedef struct {
    CallStack stack;
    Function *function;
} SizeSearch;

static SizeForm form_in_register(SizeSearch context, const AsmInstruction *at, int reg, int chain);

static uint64_t common_divisor(uint64_t a, uint64_t b) {
    return b == 0 ? a : common_divisor(b, a % b);
}

static SizeForm sum(SizeForm a, SizeForm b) {
    return (SizeForm){common_divisor(a.multiple, b.multiple), a.addend + b.addend};
}

static SizeForm product(SizeForm a, SizeForm b) {
    uint64_t mixed = common_divisor(a.multiple * b.addend, b.multiple * a.addend);
    return (SizeForm){common_divisor(a.multiple * b.multiple, mixed), a.addend * b.addend};
}

static SizeForm constant(uint64_t value) {
    return (SizeForm){0, value};
}

/* An argument of the call that the stack starts with. A call of anything but `callee` went on by a tail call. */
static SizeForm form_of_argument(CallStack stack, const Function *callee, int reg, int chain) {
    SizeSearch context = {stack, stack.depth > 0 ? function_at(stack.frames[0]) : NULL};
    const AsmInstruction *call =
        context.function ? function_instruction_over(context.function, stack.frames[0].address) : NULL;
    if (call == NULL || call->operation != OP_CALL || function_at(instruction_callee(call).code) != callee)
        return anything;
    return form_in_register(context, call, reg, chain);
}

static SizeForm form_of(SizeSearch context, const AsmInstruction *at, const AsmOperand *operand, int chain) {
    FrameSlot slot;
    if (operand->kind == OPERAND_CONSTANT)
        return constant(operand->value);
    if (operand->kind == OPERAND_REGISTER)
        return form_in_register(context, at, operand->reg, chain);
    const AsmInstruction *store =
        slot_of_operand(at->code, operand, &slot) ? last_store(context.function, at, slot) : NULL;
    if (store == NULL || store->operation != OP_MOVE)
        return anything;
    return form_of(context, store, &store->right, chain + 1);
}

static SizeForm form_of_address(SizeSearch context, const AsmInstruction *at, const AsmOperand *memory, int chain) {
    SizeForm form = constant(memory->value);
    uint64_t scale = memory->scale + (memory->index == memory->reg);
    if (memory->reg != NO_REGISTER && memory->reg != memory->index)
        form = sum(form, form_in_register(context, at, memory->reg, chain));
    if (memory->index != NO_REGISTER)
        form = sum(form, product(form_in_register(context, at, memory->index, chain), constant(scale)));
    return form;
}

static SizeForm form_in_register(SizeSearch context, const AsmInstruction *at, int reg, int chain) {
    if (++chain > LONGEST_CHAIN)
        return anything;
    const AsmInstruction *change = last_change(context.function, at, reg);
    if (change == NULL)
        return form_of_argument((CallStack){context.stack.depth - 1, context.stack.frames + 1}, context.function, reg,
                                chain);
    if (change->target.kind != OPERAND_REGISTER || change->target.reg != reg)
        return anything;
    switch (change->operation) {
    case OP_MOVE:
        return form_of(context, change, &change->right, chain);
    case OP_ADDRESS:
        return form_of_address(context, change, &change->right, chain + 1);
    case OP_ADD:
        return sum(form_of(context, change, &change->left, chain + 1),
                   form_of(context, change, &change->right, chain + 1));
    case OP_MULTIPLY:
        return product(form_of(context, change, &change->left, chain + 1),
                       form_of(context, change, &change->right, chain + 1));
    case OP_SHIFT_LEFT:
        if (change->right.kind != OPERAND_CONSTANT)
            return anything;
        return product(form_of(context, change, &change->left, chain), constant(1ULL << (change->right.value & 63)));
    default:
        return anything;
    }
}

SizeForm size_form(const Question *question) {
    static const struct {
        const char *allocator;
        int argument;
    } sizes[] = {{"malloc", 0},   {"operator new", 0},  {"realloc", 1},
                 {"memalign", 1}, {"aligned_alloc", 1}, {"posix_memalign", 2}};
    CallStack born = question->born;
    for (size_t i = 0; i < COUNT_OF(sizes) && born.depth > 1; i++)
        if (starts_with(question->allocator, sizes[i].allocator))
            return form_of_argument((CallStack){born.depth - 1, born.frames + 1}, NULL,
                                    argument_registers[sizes[i].argument], 0);
    return anything;
}
