#include "code/function.h"

enum { DEEPEST_SCOPE = 256, MOST_INSTRUCTIONS = 1 << 18 };

typedef struct FlowGraph {
    AsmInstructions all;
    Map predecessors; /* Instructions, by address */
} FlowGraph;

/* Returns the register in which a parameter arrives. A class that is passed by value may take any number of registers,
   so the parameters after one get NO_REGISTER. */
static int next_argument_register(Dwarf_Die *parameter, int *used) {
    Dwarf_Die type;
    if (!die_reference(parameter, DW_AT_type, &type) || dwarf_peel_type(&type, &type) != 0 || die_is_class(&type))
        *used = N_ARGUMENT_REGISTERS;
    else if (die_number(&type, DW_AT_encoding, 0) == DW_ATE_float)
        return NO_REGISTER;
    return *used < N_ARGUMENT_REGISTERS ? argument_registers[(*used)++] : NO_REGISTER;
}

static void add_scope(Function *function, Dwarf_Die *die, const CodeScope *parent) {
    CodeScope *scope = lasting(sizeof *scope);
    bool is_block = parent != NULL && dwarf_tag(die) != DW_TAG_inlined_subroutine;
    *scope =
        (CodeScope){*die, parent, is_block ? parent->routine : scope, .depth = parent != NULL ? parent->depth + 1 : 0};
    Dwarf_Addr base;
    CodeRange span;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &span.low, &span.high)) > 0;)
        LIST_ADD(scope->spans, span);
    LIST_ADD(function->scopes, scope);

    Dwarf_Die result;
    bool returns_class =
        die_reference(die, DW_AT_type, &result) && dwarf_peel_type(&result, &result) == 0 && die_is_class(&result);
    int registers_used = parent == NULL && !returns_class ? 0 : N_ARGUMENT_REGISTERS;
    FOR_EACH_CHILD(child, die) {
        int tag = dwarf_tag(&child);
        if (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter) {
            Variable variable = {child, scope, dwarf_diename(&child), tag == DW_TAG_formal_parameter, NO_REGISTER};
            if (die_flag(&child, DW_AT_artificial) && !equal(variable.name, "this"))
                variable.name = NULL;
            if (variable.is_parameter && registers_used < N_ARGUMENT_REGISTERS)
                variable.argument_register = next_argument_register(&child, &registers_used);
            LIST_ADD(function->variables, variable);
        } else if ((tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine) && scope->depth < DEEPEST_SCOPE) {
            add_scope(function, &child, scope);
        }
    }
}

bool scope_covers(const CodeScope *scope, uint64_t address) {
    FOR_EACH(span, scope->spans) {
        if (span->low <= address && address < span->high)
            return true;
    }
    /* A block with no code of its own only groups declarations. */
    return scope->spans.count == 0 && scope->routine != scope && scope_covers(scope->parent, address);
}

Function *function_at(Code code) {
    static Map functions;
    static Function *last;
    if (last != NULL && last->module == code.module && scope_covers(function_body(last), code.address))
        return last;
    Dwarf_Die die;
    if (!die_function_at(code, &die))
        return NULL;
    last = map_get(&functions, (uint64_t)die.addr);
    if (last == NULL) {
        last = lasting(sizeof *last);
        last->module = code.module;
        add_scope(last, &die, NULL);
        map_put(&functions, (uint64_t)die.addr, last);
    }
    return last;
}

const CodeScope *function_routine_at(const Function *function, uint64_t address) {
    const CodeScope *innermost = function_body(function);
    FOR_EACH(scope, function->scopes) {
        if ((*scope)->routine == *scope && (*scope)->depth > innermost->depth && scope_covers(*scope, address))
            innermost = *scope;
    }
    return innermost;
}

bool routine_is_library(const CodeScope *routine) {
    Dwarf_Die *die = (Dwarf_Die *)&routine->die;
    return name_is_library(language_of_die(die), die_qualified_name(die)) ||
           starts_with(dwarf_diename(die), "operator new");
}

const Type *routine_constructs(ElfModule *module, const CodeScope *routine) {
    Dwarf_Die class;
    const char *name = dwarf_diename((Dwarf_Die *)&routine->die);
    if (name != NULL && die_parent((Dwarf_Die *)&routine->die, &class) && die_is_class(&class)) {
        const char *class_name = dwarf_diename(&class) ?: "";
        size_t length = strcspn(name, "<");
        if (length == strcspn(class_name, "<") && strncmp(name, class_name, length) == 0)
            return type_from(module, &class);
    }
    return &type_opaque;
}

const Type *function_result(const Function *function) {
    return type_of(function->module, (Dwarf_Die *)&function_body(function)->die);
}

const Type *variable_type(const Function *function, const Variable *variable) {
    return type_of(function->module, (Dwarf_Die *)&variable->die);
}

const Type *function_result_in_memory(const Function *function) {
    const Type *result = function_result(function);
    return type_is_class(result) && result->size > 2 * WORD_BYTES ? result : NULL;
}

static const FlowGraph *graph_of(Function *function) {
    if (function->graph != NULL)
        return function->graph;
    FlowGraph *graph = function->graph = lasting(sizeof *graph);
    FOR_EACH(span, function_body(function)->spans) {
        for (uint64_t address = span->low; address < span->high && graph->all.count < MOST_INSTRUCTIONS;) {
            const AsmInstruction *instruction = instruction_at((Code){function->module, address});
            if (instruction == NULL)
                break;
            LIST_ADD(graph->all, instruction);
            uint64_t successors[2];
            for (int i = 0, count = instruction_successors(instruction, successors); i < count; i++) {
                AsmInstructions *before = map_get(&graph->predecessors, successors[i]) ?: lasting(sizeof *before);
                LIST_ADD(*before, instruction);
                map_put(&graph->predecessors, successors[i], before);
            }
            address = instruction->next;
        }
    }
    return graph;
}

AsmInstructions function_instructions(Function *function) {
    return graph_of(function)->all;
}

AsmInstructions function_predecessors(Function *function, const AsmInstruction *instruction) {
    const AsmInstructions *before = map_get(&graph_of(function)->predecessors, instruction->code.address);
    return before != NULL ? *before : (AsmInstructions){NULL, 0};
}

const AsmInstruction *function_instruction_over(Function *function, uint64_t address) {
    FOR_EACH(instruction, graph_of(function)->all) {
        if ((*instruction)->code.address <= address && address < (*instruction)->next)
            return *instruction;
    }
    return NULL;
}
