/* Finds the functions that hooks ask for in the symbol tables. */
#include "hooks/hooks.h"

#include "pub_tool_libcassert.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_oset.h"
#include "pub_tool_seqmatch.h"
#include "pub_tool_xarray.h"

#include "hooks/hook_sites.h"
#include "vgcore/core.h"
#include "vgcore/debuginfo.h"

typedef void (*Observer)(const DebugInfo *object);

/* A library has up to a million symbols, so most are turned down by their first letters. */
typedef struct {
    const Hook *hook;
    ULong prefix, prefix_mask;
} Pattern;

static XArray *patterns;
static XArray *observers;
static OSet *seen_objects;
static Bool any_demangled;

static XArray *list(XArray **array, Word element_bytes) {
    if (*array == NULL)
        *array = VG_(newXA)(VG_(malloc), "undefgrind.hooks", VG_(free), element_bytes);
    return *array;
}

static ULong first_letters(const HChar *text, ULong *mask) {
    ULong letters = 0;
    *mask = 0;
    for (UInt i = 0; i < sizeof letters && text[i] != '\0' && text[i] != '*' && text[i] != '?'; i++) {
        letters |= (ULong)(UChar)text[i] << 8 * i;
        *mask |= 0xFFULL << 8 * i;
    }
    return letters;
}

void hooks_add(const Hook *hook) {
    tl_assert(hook->symbol != NULL);
    Pattern pattern = {.hook = hook};
    pattern.prefix = first_letters(hook->symbol, &pattern.prefix_mask);
    VG_(addToXA)(list(&patterns, sizeof pattern), &pattern);
    any_demangled |= hook->also_demangled;
}

void hooks_add_at(const Hook *hook, Addr function) {
    hook_sites_add(function, hook);
    core_discard_translations(function, 1);
}

void hooks_observe_objects(Observer observer) {
    VG_(addToXA)(list(&observers, sizeof observer), &observer);
}

/* The names of a symbol, and then NULL. */
static const HChar *name_of(const Symbol *symbol, UInt index) {
    return index == 0 ? symbol->name : symbol->aliases != NULL ? symbol->aliases[index - 1] : NULL;
}

Addr hooks_find_symbol(const DebugInfo *object, const HChar *wanted) {
    for (UInt i = 0, count = core_symbol_count(object); i < count; i++) {
        Symbol symbol;
        core_symbol(object, i, &symbol);
        for (UInt n = 0; name_of(&symbol, n) != NULL; n++)
            if (VG_(strcmp)(name_of(&symbol, n), wanted) == 0)
                return symbol.start;
    }
    return 0;
}

/* Where the parameter list begins, or NULL. */
static HChar *find_parameters(HChar *name) {
    Int depth = 0;
    for (HChar *c = VG_(strrchr)(name, ')'); c != NULL && c >= name; c--) {
        depth += (*c == ')') - (*c == '(');
        if (depth == 0)
            return c;
    }
    return NULL;
}

/* An instance of a function template has its result type in front. */
static Bool matches_name(const HChar *pattern, const HChar *name) {
    Int depth = 0;
    for (const HChar *c = name; *c != '\0'; c++) {
        depth += (*c == '<' || *c == '(') - (*c == '>' || *c == ')');
        if (*c == ' ' && depth == 0 && VG_(string_match)(pattern, c + 1))
            return True;
    }
    return VG_(string_match)(pattern, name);
}

static void match_demangled(Addr function, const HChar *mangled, const Pattern *all, Word count) {
    HChar *name = VG_(strdup)("undefgrind.demangled", core_demangle(mangled));
    for (UInt pass = 0; pass < 2; pass++) {
        for (Word i = 0; i < count; i++)
            if (all[i].hook->also_demangled && matches_name(all[i].hook->symbol, name))
                hook_sites_add(function, all[i].hook);
        HChar *parameters = find_parameters(name);
        if (parameters == NULL)
            break;
        *parameters = '\0';
    }
    VG_(free)(name);
}

/* Whether the symbol is a piece that the compiler has split off a function, or a copy with other parameters. */
static Bool is_clone(const HChar *name) {
    const HChar *suffix = VG_(strchr)(name, '.');
    return suffix != NULL && (VG_(strstr)(suffix, ".cold") != NULL || VG_(strstr)(suffix, ".part.") != NULL ||
                              VG_(strstr)(suffix, ".isra.") != NULL || VG_(strstr)(suffix, ".constprop.") != NULL);
}

/* A pattern that has a dot asks for a clone. */
static void match_name(Addr function, const HChar *name, const Pattern *all, Word count) {
    ULong mask;
    ULong letters = first_letters(name, &mask);
    for (Word i = 0; i < count; i++)
        if ((letters & all[i].prefix_mask) == all[i].prefix && VG_(string_match)(all[i].hook->symbol, name) &&
            (!is_clone(name) || VG_(strchr)(all[i].hook->symbol, '.') != NULL))
            hook_sites_add(function, all[i].hook);
    if (any_demangled && name[0] == '_' && (name[1] == 'Z' || name[1] == 'R') && !is_clone(name))
        match_demangled(function, name, all, count);
}

static void scan(const DebugInfo *object) {
    for (Word i = 0; i < VG_(sizeXA)(list(&observers, sizeof(Observer))); i++)
        (*(Observer *)VG_(indexXA)(observers, i))(object);
    Pattern *all;
    Word n_patterns;
    VG_(getContentsXA_UNSAFE)(list(&patterns, sizeof *all), (void **)&all, &n_patterns);
    for (UInt i = 0, count = core_symbol_count(object); i < count && n_patterns > 0; i++) {
        Symbol symbol;
        core_symbol(object, i, &symbol);
        for (UInt n = 0; symbol.is_code && name_of(&symbol, n) != NULL; n++)
            match_name(symbol.start, name_of(&symbol, n), all, n_patterns);
    }
}

/* The core reorders its list as it is searched, so scan only once the walk is over. */
void hooks_scan_objects(void) {
    static UInt generation = ~0U;
    if (generation == core_debug_info_generation())
        return;
    generation = core_debug_info_generation();
    OSet *before = seen_objects;
    seen_objects = VG_(OSetWord_Create)(VG_(malloc), "undefgrind.objects", VG_(free));
    XArray *added = NULL;
    list(&added, sizeof(DebugInfo *));
    for (const DebugInfo *object = VG_(next_DebugInfo)(NULL); object != NULL; object = VG_(next_DebugInfo)(object)) {
        if (VG_(DebugInfo_get_text_size)(object) == 0)
            continue;
        VG_(OSetWord_Insert)(seen_objects, (UWord)object);
        if (before == NULL || !VG_(OSetWord_Contains)(before, (UWord)object))
            VG_(addToXA)(added, &object);
    }
    for (Word i = VG_(sizeXA)(added); i-- > 0;)
        scan(*(const DebugInfo **)VG_(indexXA)(added, i));
    VG_(deleteXA)(added);
    if (before != NULL)
        VG_(OSetWord_Destroy)(before);
}
