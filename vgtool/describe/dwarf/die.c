#include "dwarf/die.h"

bool die_reference(Dwarf_Die *die, int attribute, Dwarf_Die *target) {
    Dwarf_Attribute found;
    return dwarf_formref_die(dwarf_attr_integrate(die, attribute, &found), target) != NULL;
}

uint64_t die_number(Dwarf_Die *die, int attribute, uint64_t otherwise) {
    Dwarf_Attribute found;
    Dwarf_Word number;
    return dwarf_formudata(dwarf_attr_integrate(die, attribute, &found), &number) == 0 ? number : otherwise;
}

bool die_flag(Dwarf_Die *die, int attribute) {
    Dwarf_Attribute found;
    bool flag;
    return dwarf_formflag(dwarf_attr_integrate(die, attribute, &found), &flag) == 0 && flag;
}

bool die_is_class(Dwarf_Die *die) {
    int tag = dwarf_tag(die);
    return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

const char *die_full_path(Dwarf_Die *die, const char *path) {
    Dwarf_Die unit;
    Dwarf_Attribute found;
    if (path == NULL || *path == '/' || dwarf_diecu(die, &unit, NULL, NULL) == NULL)
        return path;
    const char *folder = dwarf_formstring(dwarf_attr_integrate(&unit, DW_AT_comp_dir, &found));
    return folder == NULL || starts_with(path, format("%s/", folder)) ? path : format("%s/%s", folder, path);
}

/* dwarf_decl_file rejects file 0, which clang uses in DWARF 5. */
const char *die_file(Dwarf_Die *die, int attribute) {
    Dwarf_Attribute found;
    Dwarf_Word index;
    Dwarf_Die unit;
    Dwarf_Files *files;
    if (dwarf_formudata(dwarf_attr_integrate(die, attribute, &found), &index) != 0 ||
        dwarf_cu_die(found.cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL) == NULL ||
        dwarf_getsrcfiles(&unit, &files, NULL) != 0)
        return NULL;
    return die_full_path(&unit, dwarf_filesrc(files, index, NULL, NULL));
}

uint64_t die_static_address(Dwarf_Die *variable) {
    Dwarf_Attribute location;
    Dwarf_Attribute indexed;
    Dwarf_Op *operation;
    size_t length;
    Dwarf_Addr address;
    if (dwarf_getlocation(dwarf_attr(variable, DW_AT_location, &location), &operation, &length) != 0 || length != 1)
        return 0;
    if (operation->atom == DW_OP_addr)
        return operation->number;
    bool is_indexed = operation->atom == DW_OP_addrx || operation->atom == DW_OP_GNU_addr_index;
    if (is_indexed && dwarf_getlocation_attr(&location, operation, &indexed) == 0 &&
        dwarf_formaddr(&indexed, &address) == 0)
        return address;
    return 0;
}

/* ---- Ranges of code ---- */

typedef struct {
    uint64_t low, high;
    Dwarf_Die die;
} DieRange;

typedef struct DieRanges {
    LIST(DieRange) list;
} DieRanges;

static void add_ranges(DieRanges *ranges, Dwarf_Die *die) {
    Dwarf_Addr base;
    Dwarf_Addr low;
    Dwarf_Addr high;
    /* The linker moves the functions that it discards to address 0 or 1. */
    for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &low, &high)) > 0;)
        if (low > 1)
            LIST_ADD(ranges->list, (DieRange){low, high, *die});
}

static bool find_range(const DieRanges *ranges, uint64_t address, Dwarf_Die *die) {
    FOR_EACH(range, ranges->list) {
        if (range->low <= address && address < range->high) {
            *die = range->die;
            return true;
        }
    }
    return false;
}

/* libdw's own look-up needs .debug_aranges, which clang does not write. */
bool die_unit_at(Code code, Dwarf_Die *unit) {
    Dwarf *dwarf = module_dwarf(code.module);
    if (dwarf == NULL)
        return false;
    if (code.module->unit_ranges == NULL) {
        code.module->unit_ranges = lasting(sizeof(DieRanges));
        for (Dwarf_CU *next = NULL; dwarf_get_units(dwarf, next, &next, NULL, NULL, unit, NULL) == 0;)
            add_ranges(code.module->unit_ranges, unit);
    }
    return find_range(code.module->unit_ranges, code.address, unit);
}

/* ---- One unit ---- */

typedef struct {
    Map parents; /* by the address of the child's entry */
    Map statics; /* by their own address */
    DieRanges functions;
} UnitIndex;

static void index_children(UnitIndex *index, Dwarf_Die *parent, int depth) {
    Dwarf_Die *kept = NULL;
    FOR_EACH_CHILD(child, parent) {
        int tag = dwarf_tag(&child);
        bool is_scope = tag == DW_TAG_namespace || tag == DW_TAG_subprogram || die_is_class(&child);
        if (depth > 0 && (is_scope || tag == DW_TAG_typedef || tag == DW_TAG_enumeration_type)) {
            kept = kept != NULL ? kept : lasting_copy(parent, sizeof *parent);
            map_put(&index->parents, (uint64_t)child.addr, kept);
        }
        if (tag == DW_TAG_subprogram)
            add_ranges(&index->functions, &child);
        uint64_t address = tag == DW_TAG_variable ? die_static_address(&child) : 0;
        if (address != 0)
            map_put(&index->statics, address, lasting_copy(&child, sizeof child));
        if ((is_scope || tag == DW_TAG_lexical_block || tag == DW_TAG_module) && depth < DEEPEST_NESTING)
            index_children(index, &child, depth + 1);
    }
}

static const UnitIndex *index_around(Dwarf_Die *die) {
    static Map indexes;
    UnitIndex *index = map_get(&indexes, (uint64_t)die->cu);
    Dwarf_Die unit;
    if (index == NULL) {
        index = lasting(sizeof *index);
        map_put(&indexes, (uint64_t)die->cu, index);
        if (dwarf_diecu(die, &unit, NULL, NULL) != NULL)
            index_children(index, &unit, 0);
    }
    return index;
}

bool die_function_at(Code code, Dwarf_Die *function) {
    Dwarf_Die unit;
    Dwarf_Die split;
    uint8_t kind;
    if (!die_unit_at(code, &unit) || dwarf_cu_info(unit.cu, NULL, &kind, NULL, &split, NULL, NULL, NULL) != 0)
        return false;
    bool is_split = kind == DW_UT_skeleton && split.addr != NULL;
    return find_range(&index_around(is_split ? &split : &unit)->functions, code.address, function);
}

bool die_static_near(Dwarf_Die *neighbour, uint64_t address, Dwarf_Die *variable) {
    Dwarf_Die *found = map_get(&index_around(neighbour)->statics, address);
    if (found != NULL)
        *variable = *found;
    return found != NULL;
}

Dwarf_Die die_declaration(const Dwarf_Die *die) {
    Dwarf_Die declaration = *die;
    Dwarf_Attribute link;
    for (int i = 0; i < DEEPEST_NESTING; i++)
        if (!dwarf_formref_die(dwarf_attr(&declaration, DW_AT_abstract_origin, &link), &declaration) &&
            !dwarf_formref_die(dwarf_attr(&declaration, DW_AT_specification, &link), &declaration))
            break;
    return declaration;
}

bool die_parent(Dwarf_Die *die, Dwarf_Die *parent) {
    Dwarf_Die declaration = die_declaration(die);
    Dwarf_Attribute link;
    Dwarf_Die *found = map_get(&index_around(&declaration)->parents, (uint64_t)declaration.addr);
    if (found == NULL)
        return false;
    *parent = *found;
    dwarf_formref_die(dwarf_attr(found, DW_AT_signature, &link), parent);
    return true;
}

const char *die_qualified_name(Dwarf_Die *die) {
    const char *name = dwarf_diename(die);
    Dwarf_Die scope = *die;
    for (int i = 0; name != NULL && i < DEEPEST_NESTING && die_parent(&scope, &scope); i++) {
        if (dwarf_tag(&scope) != DW_TAG_namespace && !die_is_class(&scope))
            break;
        if (dwarf_diename(&scope) != NULL)
            name = format("%s::%s", dwarf_diename(&scope), name);
    }
    return name;
}
