#include "object/constructor.h"

#include "evidence/follow.h"
#include "path/members.h"

enum { MOST_CONSTRUCTORS = 32, MOST_SYMBOLS = 256 };

typedef struct {
    Dwarf_Die die; /* its definition if that is known, or else its declaration */
    const char *name;
    bool copies;
    const Function *code; /* NULL if it is only inlined, or is never used */
} Constructor;

typedef struct {
    Constructor items[MOST_CONSTRUCTORS];
    size_t count;
} Constructors;

static const char *bare_name(Dwarf_Die *die) {
    const char *name = dwarf_diename(die) ?: "";
    return format("%.*s", (int)strcspn(name, "<"), name);
}

static Constructor read_constructor(ElfModule *module, const Type *class, Dwarf_Die *die) {
    Dwarf_Die declaration = die_declaration(die);
    Constructor constructor = {.die = *die};
    const char *parameters = NULL;
    FOR_EACH_CHILD(child, &declaration) {
        if (dwarf_tag(&child) != DW_TAG_formal_parameter || die_flag(&child, DW_AT_artificial))
            continue;
        const Type *type = type_of(module, &child);
        constructor.copies = parameters == NULL && type->kind == TYPE_POINTER &&
                             dwarf_tag((Dwarf_Die *)&type->die) != DW_TAG_pointer_type &&
                             type_same(type_target(type), class);
        parameters = parameters == NULL ? type_name(type) : format("%s, %s", parameters, type_name(type));
        /* Only this tells a move from a copy. */
        if (dwarf_tag((Dwarf_Die *)&type->die) == DW_TAG_rvalue_reference_type)
            parameters = format("%s&", parameters);
    }
    constructor.name =
        format("%s::%s(%s)", die_qualified_name((Dwarf_Die *)&class->die), bare_name(die), parameters ?: "");
    return constructor;
}

static bool is_memberwise_or_forbidden(Dwarf_Die *die, const Type *class) {
    bool is_private = dwarf_tag((Dwarf_Die *)&class->die) == DW_TAG_class_type;
    return die_flag(die, DW_AT_artificial) || die_number(die, DW_AT_defaulted, DW_DEFAULTED_no) != DW_DEFAULTED_no ||
           die_number(die, DW_AT_accessibility, is_private ? DW_ACCESS_private : DW_ACCESS_public) != DW_ACCESS_public;
}

static Constructors declared_constructors(const Type *class) {
    Constructors all = {.count = 0};
    const char *name = type_is_class(class) ? bare_name((Dwarf_Die *)&class->die) : "";
    if (*name == '\0' || class->language != LANGUAGE_C)
        return all;
    FOR_EACH_CHILD(child, (Dwarf_Die *)&class->die) {
        if (dwarf_tag(&child) != DW_TAG_subprogram || !equal(bare_name(&child), name) ||
            die_flag(&child, DW_AT_deleted) || all.count == MOST_CONSTRUCTORS)
            continue;
        Constructor constructor = read_constructor(class->module, class, &child);
        if (!constructor.copies || !is_memberwise_or_forbidden(&child, class))
            all.items[all.count++] = constructor;
    }
    return all;
}

bool class_has_constructor(const Type *class) {
    return declared_constructors(class).count != 0;
}

/* Finds the definitions, by their symbols. Returns false if there is one that the class's unit does not declare, as may
   be so for a template. */
static bool add_code(Constructors *all, const Type *class) {
    const char *name = bare_name((Dwarf_Die *)&class->die);
    bool is_template = strchr(dwarf_diename((Dwarf_Die *)&class->die), '<') != NULL;
    const char *mangled = format("%zu%s%s", strlen(name), name, is_template ? "I" : "C");
    Code start;
    for (size_t position = 0, seen = 0;
         seen < MOST_SYMBOLS && module_next_symbol(class->module, mangled, &position, &start);) {
        uint64_t ignored;
        const char *symbol = module_symbol(start, &ignored);
        if (symbol == NULL || (strstr(symbol, "C1") == NULL && strstr(symbol, "C2") == NULL) ||
            strchr(symbol, '.') != NULL)
            continue;
        seen++;
        const Function *function = function_at(start);
        if (function == NULL || !type_same(routine_constructs(function->module, function_body(function)), class))
            continue;
        Constructor defined = read_constructor(function->module, class, (Dwarf_Die *)&function_body(function)->die);
        bool is_declared = defined.copies;
        FOR_EACH(constructor, *all) {
            if (equal(constructor->name, defined.name)) {
                constructor->code = function;
                constructor->die = defined.die;
                is_declared = true;
            }
        }
        if (!is_declared)
            return false;
    }
    return true;
}

static bool sets_member(const Function *constructor, int64_t offset) {
    Evidence evidence = NO_EVIDENCE;
    Dwarf_Addr entry;
    if (dwarf_entrypc((Dwarf_Die *)&function_body(constructor)->die, &entry) != 0)
        entry = function_body(constructor)->spans.items[0].low;
    follow_register(&evidence, (Code){constructor->module, entry}, FIRST_ARGUMENT, 0, 0);
    bool sets = false;
    FOR_EACH(write, evidence.writes) {
        sets |= write->offset <= offset && offset < write->offset + write->size;
    }
    evidence_free(&evidence);
    return sets;
}

/* The class's only constructor, or the only one that does not set the member. */
static bool by_elimination(const Type *class, bool is_base, int64_t offset, Constructor *found) {
    Constructors all = declared_constructors(class);
    if (!add_code(&all, class))
        return false;
    size_t n_suspects = 0;
    FOR_EACH(constructor, all) {
        bool is_cleared = constructor->code != NULL && !is_base && sets_member(constructor->code, offset);
        if (!is_cleared) {
            *found = *constructor;
            n_suspects++;
        }
    }
    return n_suspects == 1;
}

/* Returns how many different constructors were seen to write to the object, but at most 2. */
static int by_writes(Extent object, const Evidence *writers, Constructor *found) {
    int count = 0;
    FOR_EACH(write, writers->writes) {
        const CodeScope *routine = extent_covers(object, 8 * write->offset) ? write->routine : NULL;
        while (routine != NULL && !type_same(routine_constructs(write->module, routine), object.type))
            routine = routine_caller(routine);
        if (routine == NULL)
            continue;
        Constructor writer = read_constructor(write->module, object.type, (Dwarf_Die *)&routine->die);
        if (count != 0 && !equal(writer.name, found->name))
            return 2;
        *found = writer;
        count = 1;
    }
    return count;
}

bool constructor_of(Extent object, bool is_base, Extent member, const Evidence *writers, const Question *question,
                    SourcePosition *position) {
    Constructor constructor;
    int n_writing = by_writes(object, writers, &constructor);
    /* Memory that has room for an object need not have been constructed. */
    bool was_constructed = question_count_bits(question, object.start_bit, object.length_bits).written != 0;
    if (!was_constructed ||
        (n_writing != 1 &&
         !by_elimination(object.type, is_base, (member.start_bit - object.start_bit) / 8, &constructor)))
        return false;
    /* A constructor that the compiler wrote has no line of its own. */
    Dwarf_Die *die =
        die_number(&constructor.die, DW_AT_decl_line, 0) != 0 ? &constructor.die : (Dwarf_Die *)&object.type->die;
    *position =
        (SourcePosition){constructor.name, die_file(die, DW_AT_decl_file), .line = die_number(die, DW_AT_decl_line, 0)};
    return true;
}
