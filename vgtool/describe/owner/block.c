/* The owner of a bit in a heap block. The evidence comes from the code around the allocation. */
#include "owner/owner.h"

#include "dwarf/catalogue.h"
#include "evidence/follow.h"
#include "code/source.h"
#include "evidence/trace_back.h"

/* New versions of LLVM put the type of a `new` expression on its call site. */
enum { DW_AT_LLVM_ALLOC_TYPE = 0x3e0e };

static void add_vtable(Evidence *evidence, const Question *question) {
    static const char prefix[] = "vtable for ";
    uint64_t start;
    const char *symbol = demangle(module_symbol(question->first_word, &start));
    if (!starts_with(symbol, prefix))
        return;
    /* The search by name reads the whole module, and is needless if the code has shown a class of the right size. */
    FOR_EACH(view, evidence->views) {
        if (view->kind != VIEW_HINT && view->offset == 0 && view->type->size == question->facts.size_bytes &&
            (view->kind == VIEW_ALLOCATOR || equal(type_name(view->type), symbol + strlen(prefix))))
            return;
    }
    const Type *class = type_named(question->first_word.module, symbol + strlen(prefix), question->facts.size_bytes);
    evidence_add_view(evidence, (TypeView){VIEW_OBJECT, class, 0, 0});
}

static void add_call_site(Evidence *evidence, Code code) {
    const Function *function = function_at(code);
    if (function == NULL)
        return;
    FOR_EACH(scope, function->scopes) {
        if (!scope_covers(*scope, code.address))
            continue;
        FOR_EACH_CHILD(site, &(*scope)->die) {
            Dwarf_Attribute attribute;
            Dwarf_Addr return_address;
            Dwarf_Die type;
            if (dwarf_formaddr(dwarf_attr(&site, DW_AT_call_return_pc, &attribute), &return_address) == 0 &&
                return_address == code.address + 1 && die_reference(&site, DW_AT_LLVM_ALLOC_TYPE, &type))
                evidence_add_view(evidence, (TypeView){VIEW_POINTER, type_from(code.module, &type), 0, 0});
        }
    }
}

/* The one variable that is declared at a position, or NULL. */
static const Variable *declared_at(const Function *function, const SourcePosition *position) {
    const Variable *only = NULL;
    FOR_EACH(variable, function->variables) {
        if (variable->scope->routine != position->routine || variable->is_parameter || variable->name == NULL ||
            die_number(&variable->die, DW_AT_decl_line, 0) != position->line)
            continue;
        if (only != NULL)
            return NULL;
        only = variable;
    }
    return only;
}

static void add_declared(Evidence *evidence, Code code, size_t frame) {
    Function *function = function_at(code);
    SourcePositions positions = source_positions(code);
    for (size_t i = 0; function != NULL && i < positions.count; i++) {
        const SourcePosition *position = &positions.items[i];
        const Variable *only = declared_at(function, position);
        if (only == NULL || routine_is_library(position->routine))
            continue;
        const Type *type = variable_type(function, only);
        bool is_vla = type->kind == TYPE_ARRAY && type->size == 0;
        bool is_container = i > 0 && routine_is_library(position[-1].routine) && type_is_library(type);
        if (!is_vla && !is_container && type->kind != TYPE_POINTER)
            continue;
        evidence_add_view(evidence, (TypeView){is_vla ? VIEW_OBJECT : VIEW_HINT, is_vla ? type : type_target(type), 0,
                                               STEP_OF_DECLARATION});
        evidence_add_holder(evidence, (PointerHolder){only->name, only, 0, is_container || type_target(type)->size != 0,
                                                      is_vla, frame, false});
    }
}

const PointerHolder *owner_from_evidence(Evidence *evidence, const Question *question, Code code, size_t frame,
                                         MemoryOwner *owner) {
    const PointerHolder *holder = NULL;
    for (int pass = 0; pass < 2 && holder == NULL; pass++) {
        if (pass == 1)
            add_declared(evidence, code, frame);
        bool is_typed = evidence_choose_type(evidence, question, 0, question->facts.size_bytes, owner);
        holder = evidence_choose_holder(evidence, question, is_typed ? owner->object.start_bit / 8 : 0);
    }
    return holder;
}

/* The object on which the user's code called a library: `this` of an inlined call, or the first argument of a real one.
 */
static const char *library_object(Function *function, Code code, const CodeScope *inlined) {
    const AsmInstruction *call = function_instruction_over(function, code.address);
    if (call == NULL)
        return NULL;
    const char *name = call_receiver(function, call);
    FOR_EACH(location, *locations_of(function)) {
        if (name != NULL || location->variable->scope->routine != inlined || !equal(location->variable->name, "this") ||
            location->kind != LOCATION_IS_VALUE)
            continue;
        const AsmInstruction *at = location_holds(location, call->code.address) || location->is_lasting
                                       ? call
                                       : instruction_at((Code){code.module, location->span.low});
        AsmOperand object = {OPERAND_MEMORY, WORD_BYTES, location->reg, NO_REGISTER, 1, location->offset};
        if (at != NULL)
            name = content_library_object(content_at(address_of_operand(function, at, &object)));
    }
    return name;
}

/* Notes the container whose member a routine is. Returns whether that is another than the one before. */
static bool enters_container(Dwarf_Die *routine, const char **container) {
    Dwarf_Die class;
    const char *name = die_parent(routine, &class) ? dwarf_diename(&class) : NULL;
    if (!starts_with_one_of(name, WORDS("vector<", "deque<", "list<", "map<", "unordered_map<")))
        return false;
    bool is_another = *container != NULL && !equal(name, *container);
    *container = name;
    return is_another;
}

/* Rust's allocator takes a size and no type. The type is an argument of the Vec or Box that calls it. */
static const Type *rust_element(ElfModule *module, Dwarf_Die *routine) {
    const char *name = language_of_die(routine) == LANGUAGE_RUST ? die_qualified_name(routine) : NULL;
    bool is_container = starts_with_one_of(name, WORDS("alloc::raw_vec::RawVec<", "alloc::vec::", "alloc::boxed::"));
    return is_container ? type_argument(module, routine) : &type_opaque;
}

/* Parts of Rust's standard library come without debug information. */
static bool is_called_from_rust(CallStack stack, size_t frame) {
    enum { MOST_BARE_FRAMES = 4 };
    for (size_t i = frame + 1; i < MIN(stack.depth, frame + MOST_BARE_FRAMES); i++) {
        if (language_of_code(stack.frames[i]) == LANGUAGE_RUST)
            return true;
    }
    return false;
}

/* In `let v = Vec::with_capacity(n)`, the container is the result of the call. */
static const char *rust_container(const Function *function, Code code, const CodeScope *routine) {
    SourcePositions positions = source_positions(code);
    FOR_EACH(position, positions) {
        const Variable *variable = position->routine == routine ? declared_at(function, position) : NULL;
        if (variable != NULL && language_of_die(&variable->die) == LANGUAGE_RUST)
            return variable->name;
    }
    return NULL;
}

/* Goes up the allocation's stack through the library's routines, whose names and results tell the block's type.
   Returns the name of the container on which the user's code called them, or NULL. */
static const char *add_library_frames(Evidence *evidence, const Question *question) {
    bool in_library = false;
    bool in_users = false;
    bool is_nested = false;
    const char *container = NULL;
    for (size_t frame = 1; frame < question->born.depth; frame++) {
        Code code = question->born.frames[frame];
        Function *function = function_at(code);
        uint64_t start;
        if (function == NULL) {
            in_library |= name_is_library(LANGUAGE_C, demangle(module_symbol(code, &start)));
            if (code.module == NULL || !(module_is_runtime(code.module) || is_called_from_rust(question->born, frame)))
                return NULL;
            continue;
        }
        const CodeScope *inlined = NULL;
        for (const CodeScope *routine = function_routine_at(function, code.address); routine != NULL;
             inlined = routine, routine = routine_caller(routine)) {
            Dwarf_Die *die = (Dwarf_Die *)&routine->die;
            const char *name = dwarf_diename(die);
            bool is_library = routine_is_library(routine);
            /* A container may get its memory from the user's allocator, but a callback's block is not its caller's. */
            if (is_library && !in_library && in_users && !equal(name, "allocate"))
                return NULL;
            if (equal(name, "allocate") && is_library)
                evidence_add_view(evidence, (TypeView){VIEW_ALLOCATOR, type_target(type_of(code.module, die)), 0, 0});
            else if (rust_element(code.module, die)->size != 0)
                evidence_add_view(evidence, (TypeView){VIEW_ALLOCATOR, rust_element(code.module, die), 0, 0});
            else if (starts_with(name, "make_unique") && is_library)
                evidence_add_view(evidence, (TypeView){VIEW_POINTER, type_argument(code.module, die), 0, 0});
            else if (routine->parent != NULL && frame == 1)
                evidence_add_view(
                    evidence, (TypeView){VIEW_HINT, type_target(type_of(code.module, die)), 0, STEP_OF_DECLARATION});
            in_users |= !is_library && !module_is_runtime(code.module);
            if (!is_library && !module_is_runtime(code.module) && in_library) {
                const char *owner = rust_container(function, code, routine) ?: library_object(function, code, inlined);
                return owner != NULL && is_nested ? format("%s[]", owner) : owner;
            }
            is_nested |= enters_container(die, &container);
            in_library |= is_library;
        }
    }
    return NULL;
}

/* A client's request may announce a block from anywhere. Only a function that returns a pointer may be its allocator.
 */
static bool is_result(Evidence *evidence, const Question *question) {
    Code code = question->born.frames[0];
    const Function *function = code.module != NULL && !module_is_runtime(code.module) ? function_at(code) : NULL;
    if (function == NULL)
        return true;
    const CodeScope *body = function_body(function);
    const Type *result = type_of(code.module, (Dwarf_Die *)&body->die);
    bool at_entry = body->spans.items[0].low == code.address;
    if (!type_is_raw(type_target(result)))
        evidence_add_view(evidence, (TypeView){at_entry ? VIEW_POINTER : VIEW_HINT, type_target(result), 0, 0});
    return at_entry || (result->kind == TYPE_POINTER && type_is_raw(type_target(result)));
}

BlockClues owner_gather_evidence(Evidence *evidence, const Question *question) {
    BlockClues clues = {{NULL, 0}, NULL};
    if (question->born.depth > 1 && is_result(evidence, question)) {
        clues = (BlockClues){question->born.frames[1], add_library_frames(evidence, question)};
        add_call_site(evidence, clues.call);
        follow_allocation(evidence, question);
    }
    add_vtable(evidence, question);
    return clues;
}

void owner_in_block(const Question *question, MemoryOwner *owner) {
    Evidence evidence = NO_EVIDENCE;
    BlockClues clues = owner_gather_evidence(&evidence, question);
    const PointerHolder *holder = owner_from_evidence(&evidence, question, clues.call, 1, owner);
    owner->name = clues.container ?: holder != NULL ? holder->name : NULL;
    evidence_free(&evidence);
}

bool owner_as_stated(const Question *question, MemoryOwner *owner) {
    uint64_t size = question->facts.size_bytes;
    ElfModule *first = question->born.depth > 0 ? question->born.frames[0].module : NULL;
    const Type *type = type_named(first, question->stated_type, size);
    if (type->size == 0)
        type = type_named(first, format(CATALOGUE_ANY_SCOPE "%s", question->stated_type), size);
    if (type->size == 0)
        return false;
    if (layout_flexible_field(type) == NULL && size >= 2 * type->size)
        type = type_array(type, size / type->size);
    uint64_t length = layout_flexible_field(type) != NULL ? MAX(size, type->size) : type->size;
    if (question->facts.bit >= 8 * length) {
        owner->low = (int64_t)length;
        return false;
    }
    owner->object = (Extent){type, 0, 8 * length};
    return true;
}
