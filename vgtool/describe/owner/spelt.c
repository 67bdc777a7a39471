/* The type of a block whose pointer goes straight to where it cannot be followed, as in `jobs.push_back(new Job)`. */
#include "owner/owner.h"

#include <ctype.h>

#include "code/source.h"
#include "dwarf/catalogue.h"

static bool is_in_name(char c) {
    return isalnum((unsigned char)c) || c == '_' || c == ':';
}

/* The name of the type that starts at `text`, or NULL. A pointer or a template's instance is not looked for. */
static const char *name_at(const char *text) {
    text += strspn(text, " \t");
    text += starts_with(text, "struct ") ? strlen("struct ") : 0;
    int length = 0;
    while (is_in_name(text[length]))
        length++;
    char next = text[length + strspn(text + length, " \t")];
    return length != 0 && next != '*' && next != '<' ? format("%.*s", length, text) : NULL;
}

static const Type *class_named(ElfModule *module, const char *name, uint64_t size) {
    const Type *type = type_named(module, name, size);
    type = type->size != 0 ? type : type_named(module, format(CATALOGUE_ANY_SCOPE "%s", name), size);
    return type_is_class(type) && type->size == size ? type : NULL;
}

void owner_as_spelt(const Question *question, MemoryOwner *owner) {
    /* A request of the client's is the innermost frame itself. */
    CallStack born = question->born;
    size_t frame = born.depth > 0 && born.frames[0].module != NULL && module_is_runtime(born.frames[0].module);
    if (frame >= born.depth || born.frames[frame].module == NULL || module_is_runtime(born.frames[frame].module))
        return;
    SourcePositions positions = source_positions(born.frames[frame]);
    const char *line = positions.count > 0 ? source_line(positions.items[0]) : "";
    bool is_new = starts_with(question->allocator, "operator new(");
    const char *keyword = is_new ? "new " : "sizeof(";
    uint64_t size = question->facts.size_bytes;
    const Type *only = NULL;
    for (const char *at = line; (at = strstr(at, keyword)) != NULL; at++) {
        const char *name = at == line || !is_in_name(at[-1]) || at[-1] == ':' ? name_at(at + strlen(keyword)) : NULL;
        const Type *class = name != NULL ? class_named(born.frames[frame].module, name, size) : NULL;
        if (class != NULL && only != NULL && !type_same(class, only))
            return;
        only = class ?: only;
    }
    if (only != NULL) {
        owner->object = (Extent){only, 0, 8 * size};
        owner->certain = is_new;
    }
}
