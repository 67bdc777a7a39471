#include "base/buffer.h"

#include "pub_tool_mallocfree.h"

Buffer *buffer_new(void) {
    return VG_(newXA)(VG_(malloc), "undefgrind.buffer", VG_(free), 1);
}

void buffer_free(Buffer *buffer) {
    VG_(deleteXA)(buffer);
}

void buffer_clear(Buffer *buffer) {
    VG_(dropTailXA)(buffer, VG_(sizeXA)(buffer));
}

SizeT buffer_length(const Buffer *buffer) {
    return VG_(sizeXA)(buffer);
}

void buffer_add(Buffer *buffer, const HChar *string) {
    VG_(addBytesToXA)(buffer, string, (Word)VG_(strlen)(string));
}

/* The length of the character at `s`, or 0 if it is not UTF-8 or is one that XML forbids. */
static UInt character_length(const UChar *s) {
    static const UInt smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    if (s[0] < 0x80)
        return 1;
    if (s[0] < 0xC0 || s[0] >= 0xF8)
        return 0;
    UInt length = 2 + (s[0] >= 0xE0) + (s[0] >= 0xF0);
    UInt code = s[0] & (0x7FU >> length);
    for (UInt i = 1; i < length; i++) {
        if ((s[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (s[i] & 0x3F);
    }
    Bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code < smallest[length] || code > 0x10FFFF || surrogate || code == 0xFFFE || code == 0xFFFF ? 0 : length;
}

static void add_ascii(Buffer *buffer, HChar c, Escape escape) {
    Bool control = c < ' ' || c == 0x7F;
    if (escape == ESCAPE_JSON && c == '\n')
        buffer_add(buffer, "\\n");
    else if (escape == ESCAPE_JSON && control)
        VG_(xaprintf)(buffer, "\\u%04x", (UInt)c);
    else if (escape == ESCAPE_JSON && (c == '"' || c == '\\'))
        VG_(xaprintf)(buffer, "\\%c", c);
    else if (escape == ESCAPE_XML && c == '&')
        buffer_add(buffer, "&amp;");
    else if (escape == ESCAPE_XML && (c == '<' || c == '>'))
        buffer_add(buffer, c == '<' ? "&lt;" : "&gt;");
    else
        VG_(addBytesToXA)(buffer, control ? " " : &c, 1);
}

void buffer_add_escaped(Buffer *buffer, const HChar *string, Escape escape) {
    while (*string != '\0') {
        UInt length = character_length((const UChar *)string);
        if (length == 0)
            buffer_add(buffer, "\xEF\xBF\xBD");
        else if (length == 1)
            add_ascii(buffer, *string, escape);
        else
            VG_(addBytesToXA)(buffer, string, length);
        string += length == 0 ? 1 : length;
    }
}

HChar *buffer_string(Buffer *buffer) {
    VG_(addBytesToXA)(buffer, "", 1);
    HChar *string = VG_(indexXA)(buffer, 0);
    VG_(dropTailXA)(buffer, 1);
    return string;
}

HChar *buffer_finish(Buffer *buffer) {
    HChar *string = string_copy(buffer_string(buffer));
    buffer_free(buffer);
    return string;
}

HChar *string_copy(const HChar *string) {
    return string == NULL ? NULL : VG_(strdup)("undefgrind.string", string);
}

const HChar *string_base_name(const HChar *path) {
    const HChar *slash = path == NULL ? NULL : VG_(strrchr)(path, '/');
    return slash == NULL ? path : slash + 1;
}

/* FNV-1a, with the terminator. */
ULong hash_string(ULong hash, const HChar *string) {
    const ULong prime = 0x100000001B3ULL;
    for (; string != NULL && *string != '\0'; string++)
        hash = (hash ^ (UChar)*string) * prime;
    return hash * prime;
}
