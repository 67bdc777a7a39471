#include "types/layout.h"

#include <ctype.h>

enum { MOST_VIRTUAL_BASES = 64, MOST_FIELDS = 1 << 16, VTABLE_POINTER_BITS = 64 };

typedef struct {
    const Type *items[MOST_VIRTUAL_BASES];
    int count;
} VirtualBases;

static uint64_t member_offset(Dwarf_Die *member) {
    Dwarf_Attribute location;
    Dwarf_Op *operation;
    size_t length;
    uint64_t offset = die_number(member, DW_AT_data_member_location, UINT64_MAX);
    if (offset != UINT64_MAX)
        return offset;
    bool is_sum =
        dwarf_getlocation(dwarf_attr(member, DW_AT_data_member_location, &location), &operation, &length) == 0 &&
        length == 1 && operation->atom == DW_OP_plus_uconst;
    return is_sum ? operation->number : 0;
}

static ClassField read_member(const Type *owner, Dwarf_Die *member) {
    ClassField field = {
        .name = dwarf_diename(member), .type = type_of(owner->module, member), .owner = owner, .die = *member};
    field.is_bit_field = dwarf_hasattr(member, DW_AT_bit_size);
    field.length_bits = die_number(member, DW_AT_bit_size, 8 * field.type->size);
    field.start_bit = die_number(member, DW_AT_data_bit_offset, 8 * member_offset(member));
    /* The older form counts from the most significant bit of a storage unit, and is negative in packed structs. */
    if (dwarf_hasattr(member, DW_AT_bit_offset))
        field.start_bit += 8 * die_number(member, DW_AT_byte_size, field.type->size) -
                           die_number(member, DW_AT_bit_offset, 0) - field.length_bits;
    field.is_internal = starts_with(field.name, "_vptr") ||
                        (type_is_library(owner) && !is_one_of(field.name, WORDS("first", "second")));
    /* gcc calls a lambda's capture of x "__x". */
    if (starts_with(field.name, "__") && starts_with(dwarf_diename((Dwarf_Die *)&owner->die) ?: "<lambda", "<lambda") &&
        dwarf_tag((Dwarf_Die *)&owner->spelling) != DW_TAG_typedef)
        field.name += 2;
    /* rustc calls the first member of a tuple "__0". */
    if (owner->language == LANGUAGE_RUST && starts_with(field.name, "__") && isdigit((unsigned char)field.name[2]))
        field.name += 2;
    return field;
}

static void add_variants(ClassLayout *layout, const Type *class, Dwarf_Die *part) {
    Dwarf_Die discriminant;
    if (die_reference(part, DW_AT_discr, &discriminant))
        layout->discriminant = read_member(class, &discriminant);
    FOR_EACH_CHILD(variant, part) {
        Dwarf_Die member;
        if (dwarf_tag(&variant) != DW_TAG_variant || dwarf_child(&variant, &member) != 0)
            continue;
        ClassField field = read_member(class, &member);
        field.has_tag = dwarf_hasattr(&variant, DW_AT_discr_value);
        field.tag = die_number(&variant, DW_AT_discr_value, 0);
        LIST_ADD(layout->fields, field);
    }
}

static void note_virtual_base(VirtualBases *bases, const Type *base) {
    for (int i = 0; i < bases->count; i++)
        if (equal(type_name(bases->items[i]), type_name(base)))
            return;
    if (bases->count < MOST_VIRTUAL_BASES)
        bases->items[bases->count++] = base;
}

/* Adds what a class has apart from its virtual bases, which it lists in the order of the ABI. Returns its depth. */
static int add_class(ClassLayout *layout, const Type *class, uint64_t start_bit, VirtualBases *bases, int nesting) {
    int depth = 0;
    if (!type_is_class(class) || nesting > DEEPEST_NESTING) {
        LIST_ADD(layout->fields,
                 (ClassField){.type = class, .owner = class, .start_bit = start_bit, .is_internal = true});
        return depth;
    }
    FOR_EACH_CHILD(child, (Dwarf_Die *)&class->die) {
        int tag = layout->fields.count < MOST_FIELDS ? dwarf_tag(&child) : 0;
        if (tag == DW_TAG_inheritance && die_number(&child, DW_AT_virtuality, 0) != 0) {
            ClassLayout ignored = {0};
            note_virtual_base(bases, type_of(class->module, &child));
            add_class(&ignored, type_of(class->module, &child), 0, bases, nesting + 8);
            free(ignored.fields.items);
            layout->has_vtable = true;
        } else if (tag == DW_TAG_inheritance) {
            uint64_t base_bit = start_bit + 8 * member_offset(&child);
            int below = add_class(layout, type_of(class->module, &child), base_bit, bases, nesting + 1);
            depth = MAX(depth, below);
        } else if (tag == DW_TAG_variant_part && class->language == LANGUAGE_RUST) {
            add_variants(layout, class, &child);
        } else if (tag == DW_TAG_member && !dwarf_hasattr(&child, DW_AT_declaration)) {
            ClassField field = read_member(class, &child);
            const Type *inner = type_innermost(field.type);
            if (field.start_bit == 0 && type_is_class(inner))
                depth = MAX(depth, layout_of(inner)->depth);
            field.start_bit += start_bit;
            layout->has_vtable |= starts_with(field.name, "_vptr");
            LIST_ADD(layout->fields, field);
        }
    }
    return depth + 1;
}

static uint64_t alignment_bits(const Type *type, int nesting) {
    if (type->kind == TYPE_ARRAY && die_flag((Dwarf_Die *)&type->die, DW_AT_GNU_vector))
        return MAX(8, 8 * type->size);
    type = type_innermost(type);
    if (!type_is_class(type) || nesting > DEEPEST_NESTING)
        return MIN(MAX(8, 8 * type->size), 128);
    uint64_t bits = MAX(8, 8 * die_number((Dwarf_Die *)&type->die, DW_AT_alignment, 1));
    FOR_EACH(field, layout_of(type)->fields) {
        uint64_t inner = alignment_bits(field->type, nesting + 8);
        bits = MAX(bits, inner);
    }
    return bits;
}

uint64_t layout_alignment_bytes(const Type *type) {
    return alignment_bits(type, 0) / 8;
}

/* Whether later bases keep out of the class's tail padding, as they do for a POD of C++03. */
static bool keeps_tail_padding(const Type *class) {
    if (!type_is_class(class) || layout_of(class)->has_vtable)
        return false;
    bool is_private = dwarf_tag((Dwarf_Die *)&class->die) == DW_TAG_class_type;
    const char *name = dwarf_diename((Dwarf_Die *)&class->die) ?: "";
    FOR_EACH_CHILD(child, (Dwarf_Die *)&class->die) {
        int tag = dwarf_tag(&child);
        const char *member = dwarf_diename(&child) ?: "";
        size_t length = strcspn(name, "<");
        bool is_special = *member == '~' || (strlen(member) == length && strncmp(member, name, length) == 0);
        uint64_t access = die_number(&child, DW_AT_accessibility, is_private ? DW_ACCESS_private : DW_ACCESS_public);
        if (tag == DW_TAG_inheritance || (tag == DW_TAG_subprogram && is_special) ||
            (tag == DW_TAG_member && access != DW_ACCESS_public))
            return false;
    }
    return true;
}

static uint64_t end_bit(const ClassLayout *layout) {
    uint64_t end = 0;
    FOR_EACH(field, layout->fields) {
        end = MAX(end, field->start_bit + field->length_bits);
    }
    return roundup(end, 8);
}

/* DWARF finds a virtual base through the live object's vtable, and the object may be long gone. So this lays the bases
   out by the Itanium ABI, and returns whether that gives the class's size. A base that has nothing but a vtable pointer
   may share that with another class: `shared` of them do. */
static bool add_virtual_bases(ClassLayout *layout, const Type *class, const VirtualBases *bases, int shared) {
    uint64_t end = MAX(end_bit(layout), VTABLE_POINTER_BITS);
    uint64_t class_alignment = MAX(VTABLE_POINTER_BITS, alignment_bits(class, 0));
    for (int i = 0; i < bases->count; i++) {
        ClassLayout part = {0};
        VirtualBases ignored = {0};
        add_class(&part, bases->items[i], 0, &ignored, 1);
        uint64_t length = end_bit(&part);
        uint64_t alignment = part.has_vtable ? VTABLE_POINTER_BITS : 8;
        FOR_EACH(field, part.fields) {
            alignment = MAX(alignment, alignment_bits(field->type, 0));
        }
        if (length != 0 && !(part.has_vtable && length == VTABLE_POINTER_BITS && shared-- > 0)) {
            end = roundup(end, alignment);
            FOR_EACH(field, part.fields) {
                field->start_bit += end;
                field->is_in_virtual_base = true;
                LIST_ADD(layout->fields, *field);
            }
            end += keeps_tail_padding(bases->items[i]) ? 8 * bases->items[i]->size : length;
            class_alignment = MAX(class_alignment, alignment);
        }
        free(part.fields.items);
    }
    return roundup(end, class_alignment) == 8 * class->size;
}

static void place_virtual_bases(ClassLayout *layout, const Type *class, const VirtualBases *bases) {
    size_t own = layout->fields.count;
    for (int shared = bases->count; shared >= 0; shared--) {
        layout->fields.count = own;
        if (add_virtual_bases(layout, class, bases, shared))
            return;
    }
    for (size_t i = own; i < layout->fields.count; i++)
        layout->fields.items[i].is_uncertain = true;
}

static const Type *stored_type(const Type *class) {
    Dwarf_Die die = class->die;
    const char *name = dwarf_diename(&die);
    if (equal(name, "_Storage") && die_parent(&die, &die) && starts_with(dwarf_diename(&die), "__shared_ptr_emplace<"))
        name = "__aligned_buffer<";
    if (!starts_with_one_of(name, WORDS("__aligned_buffer<", "__aligned_membuf<")))
        return NULL;
    const Type *stored = type_argument(class->module, &die);
    return stored->size != 0 && stored->size <= class->size ? stored : NULL;
}

const ClassLayout *layout_of(const Type *class) {
    if (class->layout != NULL)
        return class->layout;
    ClassLayout *layout = ((Type *)class)->layout = lasting(sizeof *layout);
    VirtualBases bases = {0};
    layout->depth = add_class(layout, class, 0, &bases, 0);
    if (bases.count != 0)
        place_virtual_bases(layout, class, &bases);
    layout->stored = stored_type(class);
    /* They are nearly in order, and a union's must stay in theirs. */
    ClassField *fields = layout->fields.items;
    for (size_t i = 1; i < layout->fields.count; i++) {
        ClassField moved = fields[i];
        size_t j = i;
        for (; j > 0 && fields[j - 1].start_bit > moved.start_bit; j--)
            fields[j] = fields[j - 1];
        fields[j] = moved;
    }
    return layout;
}

const ClassField *layout_flexible_field(const Type *type) {
    if (type->kind != TYPE_STRUCT || layout_of(type)->fields.count == 0)
        return NULL;
    const ClassLayout *layout = layout_of(type);
    const ClassField *last = &layout->fields.items[layout->fields.count - 1];
    /* Before C99, and in C++, such an array has length 1. */
    bool is_open = last->type->kind == TYPE_ARRAY && last->type->count <= 1 && last->type->element->size != 0;
    return is_open && !last->is_internal ? last : NULL;
}

bool layout_lends_byte(const Type *type, uint64_t byte) {
    return type->kind == TYPE_STRUCT && !layout_of(type)->has_vtable && 8 * byte >= end_bit(layout_of(type)) &&
           !keeps_tail_padding(type);
}
