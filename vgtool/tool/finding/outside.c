#include "finding/outside.h"

#include "base/intern.h"

/* A size for a block that any struct fits into. It is a prime, so the describer does not see an array of them there. */
enum { ROOMY_BYTES = 1000003 };

static Long floor_divide(Long a, Long b) {
    return a / b - (a % b < 0);
}

static const HChar *keep(Buffer *text) {
    const HChar *kept = intern_string(buffer_string(text));
    buffer_free(text);
    return kept;
}

/* Without the layout and the fix, which are about what was left unwritten. */
static Name *describe(const Source *source, ULong byte) {
    Name *name = naming_describe((Place){source, 8 * byte});
    /* With an access, the describer looks for an object in an array of bytes. Without, it names the array itself. */
    Bool is_misplaced = source->placement.side != SIDE_INSIDE && name->host.size_bytes != 0;
    if (source->read != NULL && (name->is_raw_storage || name->type == NULL || is_misplaced)) {
        naming_free(name);
        name = naming_describe((Place){&(Source){.object = source->object}, 8 * byte});
    }
    for (UInt i = 0; i < name->n_members; i++) {
        const Member *member = &name->members[i];
        if (member->is_cause && member->path != NULL && VG_(strstr)(member->path, "(vtable pointer)") != NULL)
            name->leaf_type = "vtable pointer";
    }
    /* An access covers whole bytes, so it may have been meant for another bit-field. */
    name->certain &= !name->is_bit_field;
    name->aggregate = NULL;
    name->n_members = 0;
    name->fix = (Fix){0};
    return name;
}

/* The same, as if the object had another size. */
static Name *describe_at_size(const Source *source, SizeT size, ULong byte) {
    Source resized = *source;
    resized.object.size = size;
    return describe(&resized, byte);
}

static void take_name(Finding *finding, Name *name) {
    finding->name = name;
    finding->certain = name->certain || (name->type == NULL && name->variable == NULL);
    finding->size_bytes = name->size_bytes;
    finding->offset_bits = name->offset_bits;
}

/* Returns False if the object is no tensor. */
static Bool take_tensor(Finding *finding, const Object *object, Long offset) {
    if (object->tag == NULL)
        return False;
    finding->tensor = tensor_from_tag(object->tag);
    finding->tensor_name = tensor_name(finding->tensor, &finding->certain);
    finding->size_bytes = object->size;
    finding->offset_bits = 8 * offset;
    return True;
}

static Bool is_in_array(const Name *name) {
    return name->type != NULL && name->host.size_bytes == 0 && name->rank > 0 && string_starts_with(name->path, "[");
}

void outside_name_inside(Finding *finding, const Source *source, Long offset) {
    if (take_tensor(finding, &source->object, offset)) {
        finding->has_index = tensor_index_of_bit(finding->tensor, 8 * offset, finding->index);
        return;
    }
    take_name(finding, describe(source, offset));
    if (source->object.kind == OBJECT_STACK)
        finding->born = finding->name->declaration;
}

void outside_name_whole(Finding *finding, const Source *source, Long offset) {
    if (take_tensor(finding, &source->object, offset))
        return;
    Object block = source->object;
    block.size = block.size != 0 ? block.size : ROOMY_BYTES;
    WholeName whole = naming_describe_block(&block);
    /* The array of a new[] may start behind its count. */
    Bool has_type = whole.is_whole || (whole.type != NULL && whole.type[VG_(strlen)(whole.type) - 1] == ']');
    Name *name = naming_plain(source->object.size, 8 * offset);
    name->variable = whole.variable;
    name->type = has_type && source->object.size != 0 ? whole.type : NULL;
    name->certain = whole.certain;
    take_name(finding, name);
}

static void set_index(Outside *outside, Long index, ULong n_elements) {
    outside->n_elements = n_elements;
    outside->elements_away = index < 0 ? -index : index - (Long)n_elements + 1;
}

/* Continues the axis that spans the whole tensor. Where several do, all but one have the length 1. */
static void extend_tensor(Finding *finding, Long offset) {
    const Tensor *tensor = finding->tensor;
    Long bits = 8 * (Long)tensor->size;
    UInt outer = tensor->rank;
    for (UInt axis = 0; axis < tensor->rank; axis++) {
        Bool is_in_blocks = axis + 1 == tensor->rank && tensor->block_length > 1;
        if (!is_in_blocks && tensor->axes[axis].stride_bits * tensor->axes[axis].length == bits &&
            (outer == tensor->rank || tensor->axes[axis].length > 1))
            outer = axis;
    }
    if (outer == tensor->rank || bits == 0)
        return;
    Long stride = tensor->axes[outer].stride_bits, index = floor_divide(8 * offset, stride);
    finding->has_index = tensor_index_of_bit(tensor, 8 * offset - index * stride, finding->index);
    finding->index[outer] = index;
}

/* "Item" for "Item[8]", and "float[3]" for "float[8][3]". */
static const HChar *element_type(const HChar *array) {
    Buffer *element = buffer_new();
    const HChar *c = array;
    for (Int depth = 0; *c != '\0' && (*c != '[' || depth != 0); c++)
        depth += (*c == '<') - (*c == '>');
    VG_(addBytesToXA)(element, array, c - array);
    const HChar *close = VG_(strchr)(c, ']');
    buffer_add(element, close != NULL ? close + 1 : "");
    return keep(element);
}

/* Returns False unless the object ends with an array of a known type. */
static Bool extend_array(Finding *finding, const Source *source, Long offset) {
    SizeT size = source->object.size;
    Name *last = describe(source, size - 1);
    Bool fits = is_in_array(last) && last->offset_bits / 8 + 1 == last->size_bytes;
    ULong count = fits ? (ULong)last->index[0] + 1 : 1;
    Long array_bytes = (Long)last->size_bytes, each = array_bytes / (Long)count;
    naming_free(last);
    if (!fits || each == 0 || array_bytes % each != 0)
        return False;

    Long in_array = offset - ((Long)size - array_bytes), index = floor_divide(in_array, each);
    Name *name = describe(source, size - each + (in_array - index * each));
    if (!is_in_array(name) || (Long)name->size_bytes != array_bytes || (ULong)name->index[0] + 1 != count) {
        naming_free(name);
        return False;
    }
    Buffer *path = buffer_new();
    VG_(xaprintf)(path, "[%lld%s", index, VG_(strchr)(name->path, ']'));
    name->path = keep(path);
    name->expression = NULL;
    name->index[0] = index;
    name->offset_bits = 8 * in_array;
    take_name(finding, name);
    set_index(&finding->outside, index, count);
    finding->outside.element_type = element_type(name->type);
    return True;
}

/* Returns False unless the object starts a struct that goes on to the place: one that is larger than its block, or that
   ends in a flexible array. */
static Bool extend_struct(Finding *finding, const Source *source, SizeT offset) {
    SizeT size = source->object.size;
    Name *name = describe_at_size(&(Source){.object = source->object}, ROOMY_BYTES, offset);
    SizeT start = offset - name->offset_bits / 8;
    Bool is_in_struct = name->type != NULL && !is_in_array(name) && (name->field != NULL || name->padding);
    if (!is_in_struct || name->host.size_bytes != 0 || start >= size) {
        naming_free(name);
        return False;
    }
    if (start + name->size_bytes < ROOMY_BYTES)
        finding->outside.needed_bytes = name->size_bytes;
    name->size_bytes = size - start;
    take_name(finding, name);
    return True;
}

/* Returns False unless the object is an array that ends in the middle of an element, as when its size was computed with
   the wrong sizeof. */
static Bool extend_ragged_array(Finding *finding, const Source *source, SizeT offset) {
    Name *first = describe_at_size(source, ROOMY_BYTES, 0);
    SizeT each = first->type == NULL ? 0 : is_in_array(first) ? first->leaf_length_bits / 8 : first->size_bytes;
    naming_free(first);
    if (each == 0 || each > source->object.size || source->object.size % each == 0)
        return False;
    ULong index = offset / each, count = source->object.size / each;
    Name *name = describe_at_size(source, (index + 1) * each, offset);
    if (!is_in_array(name) || !name->certain || (ULong)name->index[0] != index || name->offset_bits != 8 * offset) {
        naming_free(name);
        return False;
    }
    finding->outside.element_type = element_type(name->type);
    Buffer *type = buffer_new();
    VG_(xaprintf)(type, "%s[%llu]", finding->outside.element_type, count);
    name->type = keep(type);
    name->size_bytes = source->object.size;
    take_name(finding, name);
    set_index(&finding->outside, (Long)index, count);
    return True;
}

/* Returns False unless the object is a struct whose last member is an array. The place may as well be in a second such
   struct, so this is certain only for an access that has run out of the array. */
static Bool extend_last_member(Finding *finding, const Source *source, SizeT offset) {
    SizeT size = source->object.size;
    Name *name = describe(&(Source){.object = source->object}, size - 1);
    SizeT each = name->leaf_length_bits / 8, length = name->path != NULL ? VG_(strlen)(name->path) : 0;
    if (name->field == NULL || name->padding || each == 0 || length == 0 || name->path[length - 1] != ']') {
        naming_free(name);
        return False;
    }
    Long *index = &name->index[name->rank - 1];
    SizeT array_bytes = (*index + 1) * each;
    *index += 1 + (Long)((offset - size) / each);
    Buffer *path = buffer_new();
    VG_(addBytesToXA)(path, name->path, VG_(strrchr)(name->path, '[') - name->path);
    VG_(xaprintf)(path, "[%lld]", *index);
    name->path = keep(path);
    name->offset_bits += 8 * (offset - size + 1);
    name->certain &= finding->seen.offset - 1 < array_bytes;
    take_name(finding, name);
    return True;
}

static Bool extend_type(Finding *finding, const Source *source, Long offset) {
    if (source->object.size == 0)
        return False;
    if (offset < 0 || offset >= ROOMY_BYTES)
        return extend_array(finding, source, offset);
    return extend_struct(finding, source, offset) || extend_array(finding, source, offset) ||
           extend_ragged_array(finding, source, offset) || extend_last_member(finding, source, offset);
}

void outside_name_place(Finding *finding, const Source *source, Long offset) {
    const Object *object = &source->object;
    finding->outside.side = source->placement.side;
    finding->outside.bytes_away = offset < 0 ? -offset : offset - (Long)object->size;
    if (take_tensor(finding, object, offset))
        extend_tensor(finding, offset);
    else if (!extend_type(finding, source, offset))
        outside_name_whole(finding, source, offset);
    finding->certain &= source->placement.is_certain;
}
