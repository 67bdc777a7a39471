#include "frameworks/cpython_objects.h"

#include "pub_tool_libcbase.h"
#include "pub_tool_mallocfree.h"

#include "base/intern.h"
#include "vgcore/client.h"

/* The same in every build that has a GIL. */
enum { OBJECT_TYPE = 8, OBJECT_LENGTH = 16, TYPE_NAME = 24, TYPE_DESTRUCTOR = 48, TYPE_FLAGS = 168, TYPE_BASE = 256 };
enum { BYTES_DATA = 32, STR_STATE = 32 };
enum { FLAG_BYTES = 1 << 27, FLAG_STR = 1 << 28 };
enum { STATE_WIDTH_SHIFT = 2, STATE_WIDTH_MASK = 7, STATE_COMPACT = 0x20, STATE_ASCII = 0x40 };

enum { MAX_BYTES = 64 << 20, MAX_CHARACTERS = 4096, MAX_TYPE_NAME = 64 };

static UWord word_at(Addr a) {
    UWord word;
    return client_read(&word, a, sizeof word) ? word : 0;
}

Addr cpython_type_of(Addr object) {
    return word_at(object + OBJECT_TYPE);
}

Addr cpython_type_base(Addr type) {
    return word_at(type + TYPE_BASE);
}

Addr cpython_type_destructor(Addr type) {
    return word_at(type + TYPE_DESTRUCTOR);
}

Bool cpython_type_is_named(Addr type, const HChar *name) {
    HChar found[MAX_TYPE_NAME];
    SizeT size = VG_(strlen)(name) + 1;
    return size <= sizeof found && client_read(found, word_at(type + TYPE_NAME), size) &&
           VG_(memcmp)(found, name, size) == 0;
}

static Bool has_type_flag(Addr object, UWord flag) {
    return (word_at(cpython_type_of(object) + TYPE_FLAGS) & flag) != 0;
}

UChar *cpython_copy_bytes(Addr object, SizeT *size) {
    *size = word_at(object + OBJECT_LENGTH);
    if (!has_type_flag(object, FLAG_BYTES) || *size > MAX_BYTES)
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
    UWord state = word_at(object + STR_STATE), length = word_at(object + OBJECT_LENGTH);
    UInt width = state >> STATE_WIDTH_SHIFT & STATE_WIDTH_MASK;
    if (!has_type_flag(object, FLAG_STR) || (width != 1 && width != 2 && width != 4))
        return NULL;
    Addr data = !(state & STATE_COMPACT) ? word_at(object + layout->unicode_bytes)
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
