/* Chooses how to look for the owner, and corrects it where the language or the compiler tells more. */
#include "owner/owner.h"

MemoryOwner owner_find(const Question *question) {
    MemoryOwner owner = {.certain = true, .high = (int64_t)question->facts.size_bytes};
    if (question->stated_type != NULL && owner_as_stated(question, &owner))
        return owner;
    if (question->facts.storage == STORAGE_BLOCK)
        owner_in_block(question, &owner);
    else if (question->facts.storage == STORAGE_WATCHED)
        owner_as_watched(question, &owner);
    else if (question->facts.has_returned)
        owner_in_returned_frame(question, &owner);
    else if (question->facts.storage == STORAGE_FRAME)
        owner_in_frame(question, &owner);
    else if (question->facts.storage == STORAGE_DYNAMIC)
        owner_in_dynamic_frame(question, &owner);

    if (owner.may_be_header)
        owner.certain &= element_was_used(question, owner.object);

    /* Bytes stay bytes if they are read as numbers, but not if they are read as a class. */
    MemoryOwner as_read = owner;
    const Type *type = owner.object.type;
    if ((type == NULL || type_is_raw(type)) && owner_as_read(question, &as_read) &&
        (type == NULL || type_is_class(type_innermost(as_read.object.type))))
        return as_read;
    return owner;
}

/* clang describes a coroutine's frame in a variable of the function that allocates it. Members that it could not match
   with a variable have made-up names and types. */
static void correct_coroutine(const Question *question, MemoryOwner *owner) {
    const Function *function = question->born.depth > 1 ? function_at(question->born.frames[1]) : NULL;
    if (function == NULL || !starts_with(question->allocator, "operator new"))
        return;
    FOR_EACH(variable, function->variables) {
        const Type *type =
            equal(dwarf_diename(&variable->die), "__coro_frame") ? variable_type(function, variable) : &type_opaque;
        if (type->kind != TYPE_STRUCT || type->size != question->facts.size_bytes)
            continue;
        Extent frame = {type, 0, 8 * type->size};
        const char *path = path_to(frame, (int64_t)question->facts.bit, question).text;
        if (*path != '\0' && !starts_with_one_of(path, WORDS("struct_", "class_", "union_", "__int_", "__float",
                                                             "__double", "Pointer", "Unknown"))) {
            owner->object = frame;
            owner->certain = true;
        }
    }
}

/* new[] keeps its count in as many bytes as the elements are aligned to. What starts elsewhere was placed there. */
static void correct_placed_object(const Question *question, MemoryOwner *owner) {
    Extent *object = &owner->object;
    if (object->type == NULL || object->type->kind != TYPE_ARRAY || !type_is_class(object->type->element) ||
        !starts_with(question->allocator, "operator new[]") ||
        object->start_bit / 8 <= (int64_t)MAX(WORD_BYTES, layout_alignment_bytes(object->type->element)))
        return;
    *object = (Extent){object->type->element, object->start_bit, 8 * object->type->element->size};
    if (!extent_covers(*object, (int64_t)question->facts.bit))
        object->type = NULL;
}

/* owner_find sees the array behind the count of a new[] only if the size of its elements is a multiple of a word. */
static void correct_counted_array(const Question *question, MemoryOwner *owner) {
    if (!starts_with(question->allocator, "operator new[]") || question->facts.bit < 8 * WORD_BYTES ||
        (owner->object.type != NULL && !type_is_class(owner->object.type)))
        return;
    Question at_first = *question;
    at_first.facts.bit = 8 * WORD_BYTES;
    at_first.read.depth = 0;
    MemoryOwner first = owner_find(&at_first);
    const Type *element = first.object.type;
    uint64_t room = question->facts.size_bytes - WORD_BYTES;
    if (element == NULL || !type_is_class(element) || first.object.start_bit != 8 * WORD_BYTES ||
        element->size % WORD_BYTES == 0 || room % element->size != 0 || room == element->size)
        return;
    *owner = first;
    owner->object = (Extent){type_array(element, room / element->size), 8 * WORD_BYTES, 8 * room};
    owner->high = (int64_t)question->facts.size_bytes;
}

/* A value that is passed to Rust's library, as to Box::new, goes by the name of that function's parameter. */
static void forget_rusts_variable(MemoryOwner *owner) {
    const Variable *variable = owner->variable;
    if (variable != NULL && language_of_die(&variable->die) == LANGUAGE_RUST &&
        routine_is_library(variable->scope->routine)) {
        owner->variable = NULL;
        owner->name = NULL;
    }
}

void owner_correct(const Question *question, MemoryOwner *owner) {
    if (question->stated_type != NULL || question->facts.has_returned)
        return;
    if (owner_is_fortran_block(question)) {
        owner_as_fortran_array(question, owner);
    } else if (question->facts.storage == STORAGE_BLOCK) {
        owner_without_false_hints(question, owner);
        correct_coroutine(question, owner);
        correct_placed_object(question, owner);
        correct_counted_array(question, owner);
    } else if (question->facts.storage == STORAGE_FRAME || question->facts.storage == STORAGE_DYNAMIC) {
        owner_as_alloca(question, owner);
        if (question->facts.storage == STORAGE_FRAME)
            owner_as_temporary(question, owner);
        forget_rusts_variable(owner);
    }
}
