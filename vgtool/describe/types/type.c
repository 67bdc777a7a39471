#include "types/type.h"

#include "dwarf/catalogue.h"
#include "types/spelling.h"

#define LARGEST_TYPE_BYTES (1ULL << 48)

const Type type_opaque = {.kind = TYPE_OPAQUE};

static uint64_t axis_count(Dwarf_Die *axis) {
    uint64_t last = die_number(axis, DW_AT_upper_bound, UINT64_MAX);
    return die_number(axis, DW_AT_count, last + 1 - die_number(axis, DW_AT_lower_bound, 0));
}

static Type array_of(const Type *element, uint64_t count) {
    if (count > LARGEST_TYPE_BYTES / MAX(element->size, 1))
        count = 0;
    return (Type){.kind = TYPE_ARRAY, .size = element->size * count, .element = element, .count = count};
}

static Type fortran_array_of(const Type *element, const AxisBounds *axes, uint32_t rank, void *(*allocate)(size_t)) {
    assert(rank > 0);
    Type array;
    for (uint32_t i = 0; i < rank; i++) {
        array = array_of(i == 0 ? element : memcpy(allocate(sizeof array), &array, sizeof array), axes[i].count);
        array.language = LANGUAGE_FORTRAN;
        array.lower_bound = axes[i].lower;
        array.has_more_axes = i > 0;
    }
    return array;
}

static int64_t fortran_bound(Dwarf_Die *axis, int attribute, int64_t otherwise) {
    Dwarf_Attribute found;
    Dwarf_Sword bound;
    if (dwarf_attr(axis, attribute, &found) == NULL)
        return otherwise;
    /* gfortran writes a negative bound in a signed form, and any other in the smallest unsigned one. */
    if (dwarf_whatform(&found) == DW_FORM_sdata || dwarf_whatform(&found) == DW_FORM_implicit_const)
        return dwarf_formsdata(&found, &bound) == 0 ? bound : UNKNOWN_BOUND;
    return (int64_t)die_number(axis, attribute, UNKNOWN_BOUND);
}

static void read_fortran_array(Type *type) {
    enum { DESCRIPTOR_HEAD_WORDS = 5, DESCRIPTOR_AXIS_WORDS = 3 };
    AxisBounds axes[PROTOCOL_MAX_RANK];
    uint32_t rank = 0;
    FOR_EACH_CHILD(axis, &type->die) {
        int64_t lower = fortran_bound(&axis, DW_AT_lower_bound, 1);
        int64_t upper = fortran_bound(&axis, DW_AT_upper_bound, UNKNOWN_BOUND);
        if (dwarf_tag(&axis) == DW_TAG_subrange_type && rank < PROTOCOL_MAX_RANK)
            axes[rank++] =
                (AxisBounds){lower, lower != UNKNOWN_BOUND && upper >= lower ? (uint64_t)upper - lower + 1 : 0};
    }
    const Type *element = type_of(type->module, &type->die);
    if (dwarf_hasattr(&type->die, DW_AT_data_location)) {
        type->kind = TYPE_POINTER;
        type->size = WORD_BYTES * (DESCRIPTOR_HEAD_WORDS + DESCRIPTOR_AXIS_WORDS * rank);
    } else if (rank != 0 && element != type) {
        Type array = fortran_array_of(element, axes, rank, lasting);
        array.module = type->module;
        array.spelling = type->spelling;
        array.die = type->die;
        *type = array;
    }
}

static bool has_variants(Dwarf_Die *class) {
    FOR_EACH_CHILD(child, class) {
        if (dwarf_tag(&child) == DW_TAG_variant_part)
            return true;
    }
    return false;
}

static void read_array(Type *type) {
    uint64_t counts[PROTOCOL_MAX_RANK] = {0};
    int rank = 0;
    FOR_EACH_CHILD(axis, &type->die) {
        if (dwarf_tag(&axis) == DW_TAG_subrange_type && rank < PROTOCOL_MAX_RANK)
            counts[rank++] = axis_count(&axis);
    }
    Type array = array_of(type_of(type->module, &type->die), counts[MAX(rank, 1) - 1]);
    for (int i = rank - 2; i >= 0; i--)
        array = array_of(lasting_copy(&array, sizeof array), counts[i]);
    if (array.element == type)
        return;
    array.module = type->module;
    array.spelling = type->spelling;
    array.die = type->die;
    *type = array;
}

static void find_definition(Type *type) {
    const char *name = die_qualified_name(&type->die);
    TypeDefinition definition;
    if (name != NULL && catalogue_type(type->module, name, 0, &definition) && die_is_class(&definition.die)) {
        type->module = definition.module;
        type->die = definition.die;
        type->ambiguous = definition.ambiguous;
    }
}

const Type *type_from(ElfModule *module, Dwarf_Die *die) {
    static Map types;
    Language language = language_of_die(die);
    uint64_t key = (uint64_t)die->addr << 2 | language;
    Type *type = map_get(&types, key);
    if (type != NULL)
        return type;
    type = lasting(sizeof *type);
    map_put(&types, key, type);
    *type = (Type){.module = module, .die = *die, .language = language};
    if (!spelling_peel(&type->die, &type->spelling)) {
        *type = type_opaque;
        return type;
    }
    if (die_is_class(&type->die) && dwarf_hasattr(&type->die, DW_AT_declaration))
        find_definition(type);
    type->size = MIN(die_number(&type->die, DW_AT_byte_size, 0), LARGEST_TYPE_BYTES);
    switch (dwarf_tag(&type->die)) {
    case DW_TAG_pointer_type:
    case DW_TAG_reference_type:
    case DW_TAG_rvalue_reference_type:
        type->kind = TYPE_POINTER;
        type->size = sizeof(void *);
        break;
    case DW_TAG_ptr_to_member_type: {
        Dwarf_Die *member = (Dwarf_Die *)&type_of(module, &type->die)->die;
        type->kind = TYPE_SCALAR;
        type->size = (member->addr != NULL && dwarf_tag(member) == DW_TAG_subroutine_type ? 2 : 1) * sizeof(void *);
        break;
    }
    case DW_TAG_array_type:
        (language == LANGUAGE_FORTRAN ? read_fortran_array : read_array)(type);
        break;
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
    case DW_TAG_union_type:
        if (!dwarf_hasattr(&type->die, DW_AT_declaration))
            type->kind = dwarf_tag(&type->die) == DW_TAG_union_type ? TYPE_UNION : TYPE_STRUCT;
        if (language == LANGUAGE_RUST && has_variants(&type->die))
            type->kind = TYPE_UNION;
        break;
    default:
        type->kind = type->size != 0 ? TYPE_SCALAR : TYPE_OPAQUE;
    }
    return type;
}

const Type *type_of(ElfModule *module, Dwarf_Die *typed) {
    Dwarf_Die die;
    return die_reference(typed, DW_AT_type, &die) ? type_from(module, &die) : &type_opaque;
}

const Type *type_target(const Type *pointer) {
    return pointer->kind == TYPE_POINTER ? type_of(pointer->module, (Dwarf_Die *)&pointer->die) : &type_opaque;
}

const Type *type_named(ElfModule *first, const char *name, uint64_t size_hint) {
    TypeDefinition definition;
    if (!catalogue_type(first, name, size_hint, &definition))
        return &type_opaque;
    const Type *type = type_from(definition.module, &definition.die);
    if (!definition.ambiguous)
        return type;
    Type *doubtful = memcpy(scratch(sizeof *type), type, sizeof *type);
    doubtful->ambiguous = true;
    return doubtful;
}

const Type *type_argument(ElfModule *module, Dwarf_Die *template) {
    Dwarf_Die die = *template;
    for (int i = 0; i < DEEPEST_NESTING; i++) {
        FOR_EACH_CHILD(child, &die) {
            if (dwarf_tag(&child) == DW_TAG_template_type_parameter)
                return type_of(module, &child);
        }
        if (!die_reference(&die, DW_AT_abstract_origin, &die) && !die_reference(&die, DW_AT_specification, &die))
            break;
    }
    return &type_opaque;
}

const Type *type_array(const Type *element, uint64_t count) {
    Type *array = scratch(sizeof *array);
    *array = array_of(element, count);
    return array;
}

const Type *type_with_count(const Type *array, uint64_t count) {
    Type *counted = (Type *)type_array(array->element, count);
    counted->language = array->language;
    counted->lower_bound = array->lower_bound;
    counted->has_more_axes = array->has_more_axes;
    return counted;
}

const Type *type_fortran_array(const Type *element, const AxisBounds *axes, uint32_t rank) {
    Type *array = scratch(sizeof *array);
    *array = fortran_array_of(element, axes, rank, scratch);
    return array;
}

bool type_same(const Type *a, const Type *b) {
    if (a->kind != b->kind || a->size != b->size || a->kind == TYPE_OPAQUE)
        return false;
    if (a->die.addr != NULL && a->die.addr == b->die.addr)
        return true;
    const char *name = a->die.addr != NULL ? dwarf_diename((Dwarf_Die *)&a->die) : NULL;
    if (name == NULL || b->die.addr == NULL)
        return equal(type_name(a), type_name(b));
    return equal(name, dwarf_diename((Dwarf_Die *)&b->die));
}

const Type *type_innermost(const Type *type) {
    for (int i = 0; type->kind == TYPE_ARRAY; i++)
        type = i < DEEPEST_NESTING ? type->element : &type_opaque;
    return type;
}

bool type_is_raw(const Type *type) {
    type = type_innermost(type);
    if (type_is_class(type))
        return starts_with(die_qualified_name((Dwarf_Die *)&type->die), "std::aligned_storage<");
    return type->kind == TYPE_OPAQUE || (type->kind == TYPE_SCALAR && type->size == 1);
}

bool type_is_library(const Type *type) {
    if (!type_is_class(type))
        return false;
    Dwarf_Die named = type->die;
    for (int i = 0; i < DEEPEST_NESTING && dwarf_diename(&named) == NULL; i++)
        if (!die_parent(&named, &named))
            return false;
    return name_is_library(type->language, die_qualified_name(&named));
}

uint64_t type_value_bits(const Type *scalar) {
    bool is_long_double = scalar->kind == TYPE_SCALAR && equal(dwarf_diename((Dwarf_Die *)&scalar->die), "long double");
    return is_long_double ? LONG_DOUBLE_VALUE_BITS : 8 * scalar->size;
}
