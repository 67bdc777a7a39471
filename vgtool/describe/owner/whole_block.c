#include "owner/whole_block.h"

#include <inttypes.h>

#include "code/tail_call.h"

/* A container's node has its links first, and then the value. */
enum { LONGEST_NODE_HEADER_BYTES = 64 };

static bool is_in_runtime(const Question *question, size_t frame) {
    ElfModule *module = frame < question->born.depth ? question->born.frames[frame].module : NULL;
    return module != NULL && module_is_runtime(module);
}

static const char *import_called_at(Code code) {
    Function *function = function_at(code);
    const AsmInstruction *call = function != NULL ? function_instruction_over(function, code.address) : NULL;
    return call != NULL ? instruction_callee(call).import : NULL;
}

static bool returns_text(const char *function) {
    return is_one_of(function, WORDS("strdup", "strndup", "realpath", "canonicalize_file_name", "getcwd"));
}

/* Some functions of the C library return a block that they have filled. The pointer cannot be followed through their
   code, so they are taken for the allocator. */
static void start_at_library_result(Question *question) {
    size_t caller = 1;
    while (is_in_runtime(question, caller))
        caller++;
    if (caller == 1 || caller >= question->born.depth)
        return;
    const Code *frames = question->born.frames;
    Code jump = tail_call_between(frames[caller - 1], frames[caller]);
    const char *callee = import_called_at(jump.module != NULL ? jump : frames[caller]);
    if (!returns_text(callee) &&
        !is_one_of(callee, WORDS("wcsdup", "fopen", "fopen64", "fdopen", "popen", "opendir", "fdopendir")))
        return;
    question->born = (CallStack){question->born.depth - (caller - 1), frames + (caller - 1)};
    question->allocator = callee;
}

static bool is_text(const Question *question) {
    uint64_t start;
    return returns_text(question->allocator) ||
           (is_in_runtime(question, 1) &&
            starts_with(demangle(module_symbol(question->born.frames[1], &start)), "std::__cxx11::basic_string<char,"));
}

/* A byte that is not in the count before a new[] array, nor in a wrapper's header. */
static uint64_t telling_byte(const Evidence *evidence, const Question *question) {
    uint64_t size = question->facts.size_bytes;
    if (starts_with(question->allocator, "operator new[]"))
        return size - 1;
    return (uint64_t)evidence->returned_offset < size ? evidence->returned_offset : 0;
}

/* A library's handle points to a class that is defined nowhere. */
static const char *opaque_target(const Question *question, const PointerHolder *holder) {
    if (holder == NULL || holder->variable == NULL || holder->offset != 0)
        return NULL;
    const Function *function = function_at(question->born.frames[holder->frame]);
    const Type *pointer = function != NULL ? variable_type(function, holder->variable) : &type_opaque;
    if (pointer->kind != TYPE_POINTER)
        return NULL;
    const char *name = type_name(pointer);
    size_t length = strlen(name) - 1;
    return type_target(pointer)->kind == TYPE_OPAQUE && name[length] == '*' && !equal(name, "void*")
               ? format("%.*s", (int)length, name)
               : NULL;
}

/* The user's code says "std::string" where the library's has all the template's arguments. */
static void shorten_spelling(const Evidence *evidence, Extent *object) {
    FOR_EACH(view, evidence->views) {
        if (type_same(view->type, object->type) && strlen(type_name(view->type)) < strlen(type_name(object->type)))
            object->type = view->type;
    }
}

static Extent value_in_node(const Question *question, Extent node) {
    for (uint64_t byte = 0; byte < MIN(node.type->size, LONGEST_NODE_HEADER_BYTES + 1); byte += WORD_BYTES) {
        Extent value = path_to(node, node.start_bit + 8 * (int64_t)byte, question).root;
        if (value.type != node.type)
            return value;
    }
    return node;
}

WholeBlock whole_block_find(Question question) {
    const MemoryOwner nothing = {.certain = true, .high = (int64_t)question.facts.size_bytes};
    WholeBlock block = {nothing, NULL};
    MemoryOwner *owner = &block.owner;
    if (question.stated_type != NULL) {
        block.type_name = owner_as_stated(&question, owner) ? NULL : question.stated_type;
        return block;
    }
    start_at_library_result(&question);
    Evidence evidence = NO_EVIDENCE;
    BlockClues clues = owner_gather_evidence(&evidence, &question);
    owner_drop_false_hints(&evidence, &question);

    const PointerHolder *holder = NULL;
    const uint64_t bytes[] = {telling_byte(&evidence, &question), 0};
    for (size_t i = 0; i < COUNT_OF(bytes) && owner->object.type == NULL; i++) {
        *owner = nothing;
        question.facts.bit = 8 * bytes[i];
        holder = owner_from_evidence(&evidence, &question, clues.call, 1, owner);
        owner->name = clues.container ?: holder != NULL ? holder->name : NULL;
        owner_correct(&question, owner);
    }

    if (owner->object.type == NULL)
        owner_as_spelt(&question, owner);

    if (owner->object.type == NULL && is_text(&question)) {
        block.type_name = format("char[%" PRIu64 "]", question.facts.size_bytes);
    } else if (owner->object.type == NULL) {
        block.type_name = opaque_target(&question, holder);
        owner->certain = block.type_name == NULL;
    } else if (type_is_class(owner->object.type) && type_is_library(owner->object.type)) {
        shorten_spelling(&evidence, &owner->object);
        owner->object = value_in_node(&question, owner->object);
    }
    evidence_free(&evidence);
    return block;
}
