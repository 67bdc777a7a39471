#include "code/siblings.h"

#include "code/bare_code.h"
#include "code/callee_name.h"
#include "code/line_text.h"
#include "code/source.h"

/* The lines of one file on which a place and its siblings lie, each once. */
typedef struct {
    const char *path;
    uint64_t own;
    LIST(uint64_t) all;
} Lines;

static void add_line(Lines *lines, uint64_t line) {
    FOR_EACH(known, lines->all) {
        if (*known == line)
            return;
    }
    if (line != 0)
        LIST_ADD(lines->all, line);
}

static void mark_name(SiteMarks *marks, const char *name) {
    marks->by_rank = hash_string(marks->by_rank, name);
    marks->by_text = hash_string(marks->by_text, name);
    marks->by_siblings_text = hash_string(marks->by_siblings_text, name);
}

/* Adds a line to the marks, and frees the list. Lines that have the same text are still told apart by rank. */
static void mark_line(SiteMarks *marks, const ElfModule *module, Lines *lines) {
    add_line(lines, lines->own);
    uint64_t own_text = 0;
    if (lines->own != 0 && !line_text_hash(module, lines->path, lines->own, &own_text))
        marks->lacks_text = true;
    uint64_t rank = 0;
    uint64_t twins = 0;
    uint64_t rank_among_twins = 0;
    FOR_EACH(line, lines->all) {
        uint64_t text;
        bool is_twin = line_text_hash(module, lines->path, *line, &text) && text == own_text;
        rank += *line < lines->own;
        twins += is_twin;
        rank_among_twins += is_twin && *line < lines->own;
    }
    uint64_t by_text = hash_number(hash_number(own_text, rank_among_twins), twins);
    marks->by_rank = hash_number(hash_number(marks->by_rank, rank), MAX(lines->all.count, 1));
    marks->by_text = hash_number(marks->by_text, by_text);
    marks->by_siblings_text = hash_number(marks->by_siblings_text, lines->all.count > 1 ? by_text : 0);
    free(lines->all.items);
}

/* ---- Functions ---- */

/* The entry that all copies of a function refer to, whether they are inlined or not. */
static Dwarf_Die declaration_of(const CodeScope *routine) {
    Dwarf_Die die = routine->die;
    Dwarf_Attribute link;
    for (int i = 0; i < DEEPEST_NESTING; i++) {
        if (!dwarf_formref_die(dwarf_attr(&die, DW_AT_abstract_origin, &link), &die) &&
            !dwarf_formref_die(dwarf_attr(&die, DW_AT_specification, &link), &die))
            break;
    }
    return die;
}

static bool are_copies(const CodeScope *routine, const CodeScope *other) {
    return routine == other || (other != NULL && declaration_of(routine).addr == declaration_of(other).addr);
}

static Lines declaration_line(Dwarf_Die *die) {
    return (Lines){die_file(die, DW_AT_decl_file), die_number(die, DW_AT_decl_line, 0), {NULL, 0}};
}

static void add_declaration(Lines *lines, Dwarf_Die *die) {
    Lines declared = declaration_line(die);
    if (equal(declared.path, lines->path))
        add_line(lines, declared.own);
}

static void add_overloads(Lines *lines, Dwarf_Die *parent, const char *name) {
    size_t length = strcspn(name, "<");
    FOR_EACH_CHILD(child, parent) {
        bool is_function = dwarf_tag(&child) == DW_TAG_subprogram && dwarf_hasattr(&child, DW_AT_name);
        const char *other = is_function ? dwarf_diename(&child) : NULL;
        if (other != NULL && strcspn(other, "<") == length && strncmp(name, other, length) == 0 &&
            !die_flag(&child, DW_AT_artificial))
            add_declaration(lines, &child);
    }
}

/* A lambda's class has no name, or one such as "<lambda(int)>". */
static bool is_closure(Dwarf_Die *die) {
    return die_is_class(die) && (dwarf_diename(die) == NULL || dwarf_diename(die)[0] == '<');
}

/* gcc gives the class no line, but only the members that it makes for it. */
static Dwarf_Die closure_with_line(Dwarf_Die *closure) {
    if (!dwarf_hasattr(closure, DW_AT_decl_line)) {
        FOR_EACH_CHILD(member, closure) {
            if (dwarf_hasattr(&member, DW_AT_decl_line))
                return member;
        }
    }
    return *closure;
}

static void add_closures(Lines *lines, Dwarf_Die *scope, int depth) {
    FOR_EACH_CHILD(child, scope) {
        if (is_closure(&child)) {
            Dwarf_Die declared = closure_with_line(&child);
            add_declaration(lines, &declared);
        } else if (dwarf_tag(&child) == DW_TAG_lexical_block && depth < DEEPEST_NESTING) {
            add_closures(lines, &child, depth + 1);
        }
    }
}

/* All instances of a template get the same marks. A lambda is known by the function that it is written in. */
static void mark_function(SiteMarks *marks, const ElfModule *module, const CodeScope *routine) {
    Dwarf_Die die = declaration_of(routine);
    Dwarf_Die parent;
    Dwarf_Die around;
    Lines lines = declaration_line(&die);
    bool has_parent = die_parent(&die, &parent) || dwarf_diecu(&die, &parent, NULL, NULL) != NULL;
    if (has_parent && is_closure(&parent) && die_parent(&parent, &around)) {
        Dwarf_Die declared = closure_with_line(&parent);
        lines = declaration_line(&declared);
        add_closures(&lines, &around, 0);
        die = around;
    } else if (has_parent && dwarf_diename(&die) != NULL) {
        add_overloads(&lines, &parent, dwarf_diename(&die));
    }
    mark_name(marks, name_without_brackets(die_qualified_name(&die)));
    mark_line(marks, module, &lines);
}

/* ---- Calls ---- */

/* A call may be inlined on one line and not on the next, and a copy of the routine may have lost some of its calls. So
   this looks at both kinds of call, in every copy that the function holds. */
static void add_calls(Lines *lines, Function *function, const CodeScope *routine, const char *callee) {
    FOR_EACH(item, function->scopes) {
        Dwarf_Die *die = &(*item)->die;
        if ((*item)->routine == *item && are_copies(routine, routine_caller(*item)) &&
            equal(callee, short_name(dwarf_diename(die))))
            add_line(lines, die_number(die, DW_AT_call_line, 0));
    }
    AsmInstructions all = function_instructions(function);
    FOR_EACH(item, all) {
        Code code = (*item)->code;
        if (equal(callee, callee_name(*item)) && are_copies(routine, function_routine_at(function, code.address)))
            add_line(lines, source_positions(code).items[0].line);
    }
}

static bool line_has_another_call(Function *function, const AsmInstruction *call, uint64_t line) {
    const char *callee = callee_name(call);
    AsmInstructions all = function_instructions(function);
    FOR_EACH(item, all) {
        Code code = (*item)->code;
        if (equal(callee, callee_name(*item)) && source_positions(code).items[0].line == line &&
            source_column(code) != source_column(call->code))
            return true;
    }
    return false;
}

/* For a place that calls nothing, every line with code is a sibling. */
static void add_all_lines(Lines *lines, Function *function, const CodeScope *routine) {
    AsmInstructions all = function_instructions(function);
    FOR_EACH(item, all) {
        if (function_routine_at(function, (*item)->code.address) == routine)
            add_line(lines, source_positions((*item)->code).items[0].line);
    }
}

SiteMarks siblings_mark_frame(Code code, uint64_t depth, bool is_top) {
    Function *function = function_at(code);
    SourcePositions positions = source_positions(code);
    if (function == NULL || depth >= positions.count) {
        uint64_t mark = bare_code_mark(code, is_top);
        return (SiteMarks){.by_rank = mark, .by_text = mark, .by_siblings_text = mark};
    }
    const SourcePosition *position = &positions.items[depth];
    const AsmInstruction *call = depth == 0 ? function_instruction_over(function, code.address) : NULL;
    const char *callee = call != NULL ? callee_name(call) : NULL;
    if (depth > 0)
        callee = short_name(dwarf_diename((Dwarf_Die *)&position[-1].routine->die));

    SiteMarks marks = {.shares_line = call != NULL && line_has_another_call(function, call, position->line)};
    Lines lines = {position->path, position->line, {NULL, 0}};
    if (callee != NULL)
        add_calls(&lines, function, position->routine, callee);
    else
        add_all_lines(&lines, function, position->routine);
    mark_function(&marks, code.module, position->routine);
    mark_name(&marks, callee);
    mark_line(&marks, code.module, &lines);
    return marks;
}

/* ---- Variables ---- */

static const Variable *find_variable(const Function *function, const char *name, uint64_t line) {
    FOR_EACH(variable, function->variables) {
        if (equal(variable->name, name) && die_number(&variable->die, DW_AT_decl_line, 0) == line)
            return variable;
    }
    return NULL;
}

SiteMarks siblings_mark_variable(Code code, const char *name, uint64_t line) {
    SiteMarks marks = {0};
    const Function *function = function_at(code);
    const Variable *own = function != NULL ? find_variable(function, name, line) : NULL;
    if (own == NULL)
        return marks;
    Lines lines = declaration_line((Dwarf_Die *)&own->die);
    FOR_EACH(variable, function->variables) {
        if (equal(variable->name, name) && are_copies(own->scope->routine, variable->scope->routine))
            add_declaration(&lines, &variable->die);
    }
    mark_function(&marks, code.module, own->scope->routine);
    mark_line(&marks, code.module, &lines);
    return marks;
}
