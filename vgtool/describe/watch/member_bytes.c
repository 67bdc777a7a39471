/* Lists the bytes that an object's members have. Padding is left out, since a derived class or a neighbour may keep
   its own members there. */
#include "watch/watch.h"

#include "types/layout.h"

typedef struct {
    MemberBytes *items;
    size_t count;
} ByteList;

/* What does not fit is dropped, and so is never made undefined. */
static void add_bytes(ByteList *list, uint64_t start, uint64_t size, bool shows_zeroing) {
    MemberBytes *last = list->count > 0 ? &list->items[list->count - 1] : NULL;
    if (last != NULL && last->shows_zeroing == shows_zeroing && start - last->start <= last->size)
        last->size = MAX(last->size, start + size - last->start);
    else if (size != 0 && list->count < PROTOCOL_MAX_MEMBERS)
        list->items[list->count++] = (MemberBytes){start, size, shows_zeroing};
}

static void add_type(ByteList *list, const Type *type, uint64_t start, bool is_base, int depth);

static ByteList bytes_of(const Type *type, bool is_base, int depth) {
    ByteList list = {scratch(PROTOCOL_MAX_MEMBERS * sizeof(MemberBytes)), 0};
    add_type(&list, type, 0, is_base, depth);
    return list;
}

static void add_array(ByteList *list, const Type *array, uint64_t start, int depth) {
    ByteList element = bytes_of(array->element, false, depth + 1);
    uint64_t stride = array->element->size;
    if (element.count == 1 && element.items->size == stride) {
        add_bytes(list, start, array->size, element.items->shows_zeroing);
        return;
    }
    for (uint64_t i = 0; i < MIN(array->count, PROTOCOL_MAX_MEMBERS); i++) {
        FOR_EACH(bytes, element) {
            add_bytes(list, start + i * stride + bytes->start, bytes->size, bytes->shows_zeroing);
        }
    }
}

static void add_fields(ByteList *list, const Type *class, uint64_t start, bool is_base, int depth) {
    FOR_EACH(field, layout_of(class)->fields) {
        uint64_t at = start + field->start_bit / 8;
        if (field->is_uncertain || (is_base && field->is_in_virtual_base))
            continue;
        if (field->is_bit_field || starts_with(field->name, "_vptr"))
            add_bytes(list, at, howmany(field->start_bit % 8 + field->length_bits, 8), false);
        else
            add_type(list, field->type, at, false, depth + 1);
    }
}

static void add_union(ByteList *list, const Type *type, uint64_t start, int depth) {
    uint64_t end = 0;
    FOR_EACH(field, layout_of(type)->fields) {
        ByteList member = bytes_of(field->type, false, depth + 1);
        FOR_EACH(bytes, member) {
            end = MAX(end, bytes->start + bytes->size);
        }
    }
    add_bytes(list, start, MIN(end, type->size), false);
}

static void add_type(ByteList *list, const Type *type, uint64_t start, bool is_base, int depth) {
    if (type->ambiguous || type->kind == TYPE_OPAQUE || depth > DEEPEST_NESTING)
        return;
    if (type->kind == TYPE_ARRAY)
        add_array(list, type, start, depth);
    else if (type->kind == TYPE_STRUCT)
        add_fields(list, type, start, is_base, depth);
    else if (type->kind == TYPE_UNION)
        add_union(list, type, start, depth);
    else /* a null pointer to a member is -1 */
        add_bytes(list, start, type_value_bits(type) / 8,
                  dwarf_tag((Dwarf_Die *)&type->die) != DW_TAG_ptr_to_member_type);
}

void watch_add_object(FoundWatches *watches, FoundWatch watch, bool is_base) {
    ByteList members = bytes_of(watch.type, is_base, 0);
    watch.facts.size = watch.type->size;
    watch.facts.n_members = members.count;
    watch.members = members.items;
    if (members.count != 0)
        LIST_ADD(*watches, watch);
}
