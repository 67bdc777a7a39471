#include "path/address.h"

static bool guesses_in_unions;
static bool has_guessed;

void content_begin_guessing(void) {
    guesses_in_unions = true;
    has_guessed = false;
}

bool content_end_guessing(void) {
    guesses_in_unions = false;
    return has_guessed;
}

static MemberPath path_as_used(Extent object, int64_t bit, Code code) {
    MemberPath path = path_to(object, bit, NULL);
    has_guessed |= path.is_one_of_pointers;
    if (!path.is_one_of_pointers || guesses_in_unions)
        return path;
    if (code.module != NULL)
        path = path_to_pointer(object, bit, code);
    if (path.is_one_of_pointers)
        path.leaf.type = &type_opaque;
    return path;
}

AddressContent content_at(TypedAddress address) {
    return content_used_by(address, (Code){NULL, 0});
}

AddressContent content_used_by(TypedAddress address, Code code) {
    const Type *type = address.type;
    int64_t size = (int64_t)type->size;
    bool in_array = address.name_is_pointer && size != 0 &&
                    (address.is_indexed || address.offset < 0 || address.offset >= size) &&
                    layout_flexible_field(type) == NULL;
    int64_t offset = in_array ? (address.offset % size + size) % size : address.offset;
    bool is_open = layout_flexible_field(type) != NULL || type->kind == TYPE_ARRAY;
    if (type->kind == TYPE_OPAQUE || offset < 0 || (offset >= size && !is_open))
        return (AddressContent){.type = &type_opaque};

    MemberPath path = path_as_used((Extent){type, 0, 8 * MAX(size, offset + WORD_BYTES)}, 8 * offset, code);
    if (path.is_padding || path.leaf.start_bit != 8 * offset)
        path.leaf.type = &type_opaque;
    const char *text = address.is_indexed ? path.pattern : path.text;
    /* An index may as well have gone into an array inside the object. */
    if (in_array && (path.n_axes == 0 || !address.is_indexed))
        text = path_join("[]", false, text);
    AddressContent content = {path.leaf.type, NULL, *text != '\0' || address.variable == NULL,
                              .in_library = path.in_library};
    if (address.name == NULL || (address.name_is_pointer && equal(address.name, "this")))
        content.name = *text != '\0' && *text != '[' ? format("%s::%s", type_name(type), text) : NULL;
    else if (*text == '\0' && path.in_library)
        content.name = address.name;
    else
        content.name = path_join(address.name, address.name_is_pointer, text);
    content.is_librarys = name_is_library(type_innermost(type)->language, content.name);
    return content;
}

const char *content_library_object(AddressContent content) {
    return content.in_library && !content.is_librarys && !starts_with(content.name, "__") ? content.name : NULL;
}
