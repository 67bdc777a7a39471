#include "frameworks/cpython_objects.h"

#include "pub_tool_libcbase.h"
#include "pub_tool_mallocfree.h"

#include "base/intern.h"
#include "vgcore/client.h"

/* The same in every build that has a GIL. */
enum { OBJECT_TYPE = 8, OBJECT_LENGTH = 16, TYPE_NAME = 24, TYPE_DESTRUCTOR = 48, TYPE_FLAGS = 168, TYPE_BASE = 256 };
enum { TYPE_GETTERS = 248, TYPE_CONSTRUCTOR = 312, TYPE_MRO = 344, GETTER_FUNCTION = 8, GETTER_BYTES = 40 };
enum { TUPLE_ITEMS = 24, BYTES_DATA = 32, STR_STATE = 32 };
enum { FLAG_HEAP_TYPE = 1 << 9, FLAG_BYTES = 1 << 27, FLAG_STR = 1 << 28 };
enum { STATE_WIDTH_SHIFT = 2, STATE_WIDTH_MASK = 7, STATE_COMPACT = 0x20, STATE_ASCII = 0x40 };

enum { MAX_BYTES = 64 << 20, MAX_CHARACTERS = 4096, MAX_BASES = 64 };

UWord cpython_word(Addr a) {
    UWord word;
    return client_read(&word, a, sizeof word) ? word : 0;
}

Bool cpython_is_alive(Addr object) {
    return cpython_word(object) != 0;
}

Addr cpython_type_of(Addr object) {
    return cpython_word(object + OBJECT_TYPE);
}

Addr cpython_type_base(Addr type) {
    return cpython_word(type + TYPE_BASE);
}

Addr cpython_type_constructor(Addr type) {
    return cpython_word(type + TYPE_CONSTRUCTOR);
}

Addr cpython_type_destructor(Addr type) {
    return cpython_word(type + TYPE_DESTRUCTOR);
}

Bool cpython_type_is_named(Addr type, const HChar *name) {
    HChar found[CPYTHON_TYPE_NAME_BYTES];
    SizeT size = VG_(strlen)(name) + 1;
    return size <= sizeof found && client_read(found, cpython_word(type + TYPE_NAME), size) &&
           VG_(memcmp)(found, name, size) == 0;
}

const HChar *cpython_type_name(Addr type, HChar room[CPYTHON_TYPE_NAME_BYTES]) {
    return client_read_string(room, CPYTHON_TYPE_NAME_BYTES, cpython_word(type + TYPE_NAME)) ? room : "";
}

/* The type's ancestors are a tuple that begins with the type itself. From 3.14 on, a hash comes before the items. */
Bool cpython_type_inherits(Addr type, const HChar *name) {
    if (!(cpython_word(type + TYPE_FLAGS) & FLAG_HEAP_TYPE))
        return False;
    Addr order = cpython_word(type + TYPE_MRO), items = order + TUPLE_ITEMS;
    items += cpython_word(items) == type ? 0 : sizeof(Addr);
    UWord count = cpython_word(order + OBJECT_LENGTH);
    for (UWord i = count <= MAX_BASES ? count : 0; i-- > 0;)
        if (cpython_type_is_named(cpython_word(items + i * sizeof(Addr)), name))
            return True;
    return False;
}

/* Its table of getters ends with an entry that has no name. */
Addr cpython_type_dict_getter(Addr type) {
    HChar name[sizeof "__dict__" + 1];
    for (Addr getter = cpython_word(type + TYPE_GETTERS); client_read_string(name, sizeof name, cpython_word(getter));
         getter += GETTER_BYTES)
        if (VG_STREQ(name, "__dict__"))
            return cpython_word(getter + GETTER_FUNCTION);
    return 0;
}

Bool cpython_has_type_flag(Addr object, UWord flag) {
    return (cpython_word(cpython_type_of(object) + TYPE_FLAGS) & flag) != 0;
}

UChar *cpython_copy_bytes(Addr object, SizeT *size) {
    *size = cpython_word(object + OBJECT_LENGTH);
    if (!cpython_has_type_flag(object, FLAG_BYTES) || *size > MAX_BYTES)
        return NULL;
    UChar *copy = VG_(malloc)("tensor.python.bytes", *size + 1);
    if (client_read(copy, object + BYTES_DATA, *size))
        return copy;
    VG_(free)(copy);
    return NULL;
}

/* Python keeps a byte of a path that is not UTF-8 as a lone surrogate. */
static HChar *append_utf8(HChar *text, UInt character) {
    if (character < 0x80 || (character >= 0xDC80 && character <= 0xDCFF)) {
        *text++ = (HChar)character;
        return text;
    }
    UInt following = character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
    *text++ = (HChar)(0xFF80 >> following | character >> 6 * following);
    while (following-- > 0)
        *text++ = (HChar)(0x80 | (character >> 6 * following & 0x3F));
    return text;
}

const HChar *cpython_text(const CPythonLayout *layout, Addr object) {
    static HChar text[4 * MAX_CHARACTERS + 1];
    UWord state = cpython_word(object + STR_STATE), length = cpython_word(object + OBJECT_LENGTH);
    UInt width = state >> STATE_WIDTH_SHIFT & STATE_WIDTH_MASK;
    if (!cpython_has_type_flag(object, FLAG_STR) || (width != 1 && width != 2 && width != 4))
        return NULL;
    Addr data = !(state & STATE_COMPACT) ? cpython_word(object + layout->unicode_bytes)
                : state & STATE_ASCII    ? object + layout->ascii_bytes
                                         : object + layout->unicode_bytes;
    HChar *end = text;
    for (SizeT i = 0; i < length && i < MAX_CHARACTERS; i++) {
        UInt character = 0;
        if (!client_read(&character, data + i * width, width))
            return NULL;
        end = append_utf8(end, character);
    }
    *end = '\0';
    return intern_string(text);
}

Bool cpython_text_is(const CPythonLayout *layout, Addr object, const HChar *ascii) {
    HChar found[CPYTHON_TYPE_NAME_BYTES];
    SizeT length = VG_(strlen)(ascii);
    return cpython_word(object + OBJECT_LENGTH) == length && length <= sizeof found &&
           cpython_has_type_flag(object, FLAG_STR) && client_read(found, object + layout->ascii_bytes, length) &&
           VG_(memcmp)(found, ascii, length) == 0;
}
