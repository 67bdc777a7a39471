#include "leaks/python_object.h"

#include "pub_tool_libcbase.h"

#include "base/buffer.h"
#include "base/intern.h"
#include "leaks/words.h"
#include "vgcore/client.h"

/* An object begins with its reference count and its class, and a class has its name two words later. In front of the
   object there may be two words for the cycle collector, and two for a dictionary and weak references. */
enum { CLASS_OFFSET = 8, NAME_OFFSET = 24, PREFIX_BYTES = 16, MOST_PREFIXES = 2 };
enum { FLAGS_OFFSET = 168, NAME_BYTES = 128, MOST_FIELD_BYTES = 128 };
#define FLAG_DERIVES_FROM_TYPE (1UL << 31)

static Bool read_name(Addr class, HChar name[NAME_BYTES]) {
    Addr text;
    return words_read(class + NAME_OFFSET, &text) && client_read_string(name, NAME_BYTES, text) && name[0] != '\0';
}

/* The class of a class is `type` or derives from it, which a flag says. The class of `type` is itself. */
static Bool is_class(Addr class) {
    UWord metaclass, flags, type, its_class;
    HChar name[NAME_BYTES];
    return words_read(class + CLASS_OFFSET, &metaclass) && words_read(metaclass + FLAGS_OFFSET, &flags) &&
           (flags & FLAG_DERIVES_FROM_TYPE) != 0 && words_read(metaclass + CLASS_OFFSET, &type) &&
           words_read(type + CLASS_OFFSET, &its_class) && its_class == type && read_name(type, name) &&
           string_equals(name, "type");
}

const HChar *python_object_class(const LiveBlock *block) {
    for (SizeT offset = 0; offset <= MOST_PREFIXES * PREFIX_BYTES; offset += PREFIX_BYTES) {
        UWord references, class;
        HChar name[NAME_BYTES];
        /* An array of objects has an address where an object has its count. */
        if (offset + CLASS_OFFSET < block->size && words_read(block->start + offset, &references) && references > 0 &&
            !client_is_mapped(references, 1) && words_read(block->start + offset + CLASS_OFFSET, &class) &&
            is_class(class) && read_name(class, name))
            return intern_string(name);
    }
    return NULL;
}

const Tensor *python_object_tensor(const LiveBlock *block) {
    for (SizeT offset = 0; offset + sizeof(Addr) <= VG_MIN(block->size, MOST_FIELD_BYTES); offset += sizeof(Addr)) {
        UWord pointer;
        const Object *region = words_read(block->start + offset, &pointer) ? region_at(pointer) : NULL;
        if (region != NULL && region->kind == OBJECT_TENSOR && region->start == pointer)
            return tensor_from_tag(region->tag);
    }
    return NULL;
}
