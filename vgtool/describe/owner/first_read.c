/* What the instruction that first read the bit says about its owner. */
#include "owner/owner.h"

#include "evidence/access.h"
#include "evidence/trace_back.h"

enum { MOST_CALLERS = 3 };

/* What an argument of the call in a frame points to. A void* parameter has its type in a caller. */
static TypedAddress argument_of(CallStack stack, size_t frame, int reg) {
    Function *function;
    const AsmInstruction *call = frame <= MOST_CALLERS ? instruction_in_frame(stack, frame, &function) : NULL;
    if (call == NULL)
        return (TypedAddress){.type = &type_opaque};
    TypedAddress address = address_in_register(function, call, reg);
    bool is_passed_on = type_is_raw(address.type) && address.variable != NULL && !address.in_frame &&
                        address.variable->argument_register != NO_REGISTER && address.offset == 0;
    return is_passed_on ? argument_of(stack, frame + 1, address.variable->argument_register) : address;
}

static bool fill_with(const Question *question, const Type *type, MemoryOwner *owner) {
    assert(type->size != 0);
    uint64_t total = question->facts.size_bytes;
    if (question->facts.storage == STORAGE_FRAME || total % type->size != 0 || owner->low != 0)
        return false;
    owner->object = (Extent){total == type->size ? type : type_array(type, total / type->size), 0, 8 * total};
    return true;
}

/* The read is in memcpy or its like, which is given whole objects. */
static bool type_by_arguments(const Question *question, MemoryOwner *owner) {
    static const int order[] = {SECOND_ARGUMENT, FIRST_ARGUMENT};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        TypedAddress address = argument_of(question->read, 1, order[i]);
        const Type *type = type_innermost(address.type);
        if (type_is_class(type) && !type_is_library(type) && type->size != 0 && address.offset == 0)
            return fill_with(question, type, owner);
    }
    return false;
}

static bool type_by_operand(const Question *question, MemoryOwner *owner) {
    Function *function;
    const AsmInstruction *read = instruction_in_frame(question->read, 0, &function);
    const AsmOperand *memory = read != NULL ? instruction_memory(read) : NULL;
    if (memory == NULL || memory->size == 0)
        return false;
    TypedAddress address = address_of_operand(function, read, memory);
    const Type *type = address.type;
    if (type_is_raw(type) && read->float_size != 0 && owner->object.type == NULL)
        type = type_named(function->module, read->float_size == sizeof(float) ? "float" : "double", 0);
    int64_t size = (int64_t)type->size;
    if (address.in_frame || size == 0 || type_is_raw(type))
        return false;

    int64_t byte = (int64_t)(question->facts.bit / 8);
    int64_t offset = (address.offset % size + size) % size;
    bool is_scalar = !type_is_class(type_innermost(type));
    bool is_in_step = (byte % size >= offset && byte % size < offset + memory->size) ||
                      (address.is_indexed && size == (int64_t)question->facts.size_bytes);
    if ((is_scalar || is_in_step) && fill_with(question, type, owner))
        return true;
    /* The read covered the bit, and is taken to be aligned as its width allows. */
    int64_t start = byte - (byte + (int64_t)question->facts.misalignment) % MIN(memory->size, WORD_BYTES) - offset;
    if (is_scalar || address.is_indexed || address.offset != offset || memory->size > WORD_BYTES || start < 0 ||
        start + size > (int64_t)question->facts.size_bytes)
        return false;
    owner->object = (Extent){type, 8 * start, 8 * size};
    owner->only_for_this_read = true;
    return true;
}

bool owner_as_read(const Question *question, MemoryOwner *owner) {
    const ElfModule *reader = question->read.depth > 0 ? question->read.frames[0].module : NULL;
    if (reader == NULL || !(module_is_runtime(reader) ? type_by_arguments : type_by_operand)(question, owner))
        return false;
    owner->certain = false;
    owner->is_from_read = true;
    return true;
}

bool element_was_used(const Question *question, Extent array) {
    assert(array.type->kind == TYPE_ARRAY && array.type->element->size != 0);
    const Type *element = array.type->element;
    uint64_t stride = 8 * element->size;
    uint64_t start = question->facts.bit - (question->facts.bit - array.start_bit) % stride;
    uint64_t written = question_count_bits(question, start, stride).written;
    if (start == (uint64_t)array.start_bit ||
        (written != 0 && written == question_count_bits(question, array.start_bit, stride).written))
        return true;
    Function *function;
    const AsmInstruction *read = instruction_in_frame(question->read, 0, &function);
    const AsmOperand *memory = read != NULL ? instruction_memory(read) : NULL;
    TypedAddress address =
        memory != NULL ? address_of_operand(function, read, memory) : argument_of(question->read, 1, SECOND_ARGUMENT);
    bool is_beyond = address.offset >= (int64_t)element->size && memory != NULL && memory->size == 1;
    return equal(type_name(address.type), type_name(element)) && !is_beyond;
}
