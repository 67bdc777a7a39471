#include "dwarf/catalogue.h"

#include <ctype.h>

typedef struct CatalogueEntry {
    struct CatalogueEntry *namesake; /* of another size */
    Dwarf_Die die;
    uint64_t size;
} CatalogueEntry;

typedef struct Catalogue {
    Map types;   /* by the hash of the qualified name */
    Map statics; /* by address */
} Catalogue;

/* Spellings of one type differ in spaces, in keywords, in the order of words ("long unsigned int", "unsigned long") and
   in the suffixes of numbers. So the words that move are only counted. */
typedef struct {
    uint64_t ordered, counted;
} NameHash;

static bool is_word(const char *start, size_t length, const char *word) {
    return strlen(word) == length && memcmp(start, word, length) == 0;
}

static NameHash hash_name(NameHash hash, const char *name) {
    static const char anonymous[] = "(anonymous namespace)::";
    while (*name != '\0') {
        size_t length = 0;
        while (isalnum((unsigned char)name[length]) || name[length] == '_')
            length++;
        if (length == 0 && *name == '(' && starts_with(name, anonymous)) {
            length = strlen(anonymous);
        } else if (length == 0) {
            length = 1;
            if (!isspace((unsigned char)*name) && *name != ':')
                hash.ordered = hash_number(hash.ordered, *name);
        } else if (is_word(name, length, "unsigned") || is_word(name, length, "const")) {
            hash.counted += hash_number(0, length);
        } else if (!is_word(name, length, "int") && !is_word(name, length, "struct") &&
                   !is_word(name, length, "class") && !is_word(name, length, "union") &&
                   !is_word(name, length, "enum")) {
            bool is_number = isdigit((unsigned char)*name);
            for (size_t i = 0; i < length && (!is_number || isdigit((unsigned char)name[i])); i++)
                hash.ordered = hash_number(hash.ordered, name[i]);
            hash.ordered = hash_number(hash.ordered, 0);
        }
        name += length;
    }
    return hash;
}

static uint64_t key_of(NameHash hash) {
    return hash.ordered + hash.counted;
}

static void add_entry(Map *map, uint64_t key, Dwarf_Die *die) {
    CatalogueEntry *first = map_get(map, key);
    uint64_t size = die_number(die, DW_AT_byte_size, 0);
    for (CatalogueEntry *entry = first; entry != NULL; entry = entry->namesake)
        if (entry->size == size)
            return;
    CatalogueEntry *entry = lasting(sizeof *entry);
    *entry = (CatalogueEntry){first, *die, size};
    map_put(map, key, entry);
}

static unsigned char *add_children(Catalogue *catalogue, Dwarf_Die *parent, NameHash scope, int depth);

/* Returns the end of its children if it has gone through them. */
static unsigned char *add_die(Catalogue *catalogue, Dwarf_Die *die, NameHash scope, int depth, bool in_class) {
    int tag = dwarf_tag(die);
    uint64_t address = tag == DW_TAG_variable ? die_static_address(die) : 0;
    if (address != 0)
        add_entry(&catalogue->statics, address, die);
    bool is_class = die_is_class(die);
    bool is_alias = tag == DW_TAG_typedef && !in_class;
    if (!is_class && !is_alias && tag != DW_TAG_namespace && tag != DW_TAG_base_type && tag != DW_TAG_enumeration_type)
        return NULL;
    const char *name = dwarf_diename(die);
    NameHash hash = name == NULL                              ? scope
                    : dwarf_hasattr(die, DW_AT_specification) ? hash_name((NameHash){0}, die_qualified_name(die))
                                                              : hash_name(scope, name);
    if (name != NULL && tag != DW_TAG_namespace && !dwarf_hasattr(die, DW_AT_declaration)) {
        add_entry(&catalogue->types, key_of(hash), die);
        if (depth > 0 && strchr(name, '<') == NULL)
            add_entry(&catalogue->types, key_of(hash_name(hash_name((NameHash){0}, CATALOGUE_ANY_SCOPE), name)), die);
    }
    bool has_types = (is_class || tag == DW_TAG_namespace) && depth < DEEPEST_NESTING;
    return has_types ? add_children(catalogue, die, hash, depth + 1) : NULL;
}

/* Returns the null entry that ends the children, or NULL. clang writes no DW_AT_sibling, so without that libdw would
   read each entry again for every scope around it. */
static unsigned char *add_children(Catalogue *catalogue, Dwarf_Die *parent, NameHash scope, int depth) {
    Dwarf_Die child;
    if (dwarf_child(parent, &child) != 0)
        return NULL;
    bool in_class = die_is_class(parent);
    for (;;) {
        unsigned char *end = add_die(catalogue, &child, scope, depth, in_class);
        Dwarf_Die next = {0};
        if (end != NULL && *end == 0 && dwarf_die_addr_die(dwarf_cu_getdwarf(child.cu), end + 1, &next) != NULL &&
            next.cu == child.cu) {
            if (end[1] == 0)
                return end + 1;
        } else {
            int status = dwarf_siblingof(&child, &next);
            if (status != 0)
                return status > 0 ? next.addr : NULL;
        }
        child = next;
    }
}

static void add_units(Catalogue *catalogue, Dwarf *dwarf) {
    Dwarf_Die unit;
    Dwarf_Die split;
    uint8_t kind;
    for (Dwarf_CU *next = NULL; dwarf_get_units(dwarf, next, &next, NULL, &kind, &unit, &split) == 0;)
        add_children(catalogue, kind == DW_UT_skeleton && split.addr != NULL ? &split : &unit, (NameHash){0}, 0);
}

static const Catalogue *catalogue_of(ElfModule *module) {
    if (module->catalogue == NULL) {
        module->catalogue = lasting(sizeof(Catalogue));
        Dwarf *dwarf = module_dwarf(module);
        add_units(module->catalogue, dwarf);
        add_units(module->catalogue, dwarf_getalt(dwarf));
    }
    return module->catalogue;
}

static bool find_type(ElfModule *module, uint64_t key, uint64_t size_hint, TypeDefinition *definition) {
    if (module == NULL || module_is_runtime(module))
        return false;
    const CatalogueEntry *best = NULL;
    int best_fit = -1;
    for (const CatalogueEntry *entry = map_get(&catalogue_of(module)->types, key); entry != NULL;
         entry = entry->namesake) {
        /* A typedef has no size, and gives way to the struct of the same name. */
        int fit = entry->size == 0 ? 0 : size_hint == entry->size ? 3 : size_hint % entry->size == 0 ? 2 : 1;
        if (fit >= best_fit) {
            *definition = (TypeDefinition){module, entry->die, .ambiguous = fit == best_fit};
            best = entry;
            best_fit = fit;
        }
    }
    return best != NULL;
}

bool catalogue_type(ElfModule *first, const char *name, uint64_t size_hint, TypeDefinition *definition) {
    uint64_t key = key_of(hash_name((NameHash){0}, name));
    bool found = find_type(first, key, size_hint, definition);
    for (uint64_t number = 1; !found && module_numbered(number) != NULL; number++)
        found = find_type(module_numbered(number), key, size_hint, definition);
    return found;
}

bool catalogue_static(Code start, Dwarf_Die *variable) {
    const CatalogueEntry *entry = map_get(&catalogue_of(start.module)->statics, start.address);
    if (entry != NULL)
        *variable = entry->die;
    return entry != NULL;
}
