#include "trace/python_stack.h"

#include "pub_tool_hashtable.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_seqmatch.h"

#include "base/cache.h"
#include "base/hash.h"
#include "base/intern.h"

struct PythonCode {
    VgHashNode node;
    const HChar *file, *function;
    CodeOwner owner;
    LineTable lines;
    UChar line_bytes[];
};

struct PythonSite {
    VgHashNode node;
    const PythonCode *code;
    Int offset;
    PythonFrame *frame; /* NULL until it is asked for */
};

/* An element of an array that ends with a NULL site. */
struct PythonStack {
    PythonSite *site;
};

typedef struct {
    VgHashNode node;
    PythonStack frames[];
} StackRecord;

enum { RECENT_STACKS = 1024, MAX_JOINED_FRAMES = 64 };

/* The first match decides. */
static const struct {
    const HChar *file;
    CodeOwner owner;
} owners[] = {
    {"<frozen importlib._bootstrap*", CODE_IMPORTER},
    {"*/undefgrind/_arrays.py", CODE_HIDDEN},
    {"*/undefgrind/_client.py", CODE_HIDDEN},
    {"<shim>", CODE_HIDDEN},
    {"<stdin*", CODE_USER},
    {"<*python-input-*", CODE_USER},
    {"<*", CODE_LIBRARY}, /* frozen, or generated as the methods of a dataclass are */
    {"*/site-packages/*", CODE_LIBRARY},
    {"*/dist-packages/*", CODE_LIBRARY},
    {"*/lib/python3.*/*", CODE_LIBRARY},
    {"*/lib64/python3.*/*", CODE_LIBRARY},
};

static CodeOwner find_owner(const HChar *file, const HChar *function) {
    if (VG_STREQ(file, "<string>") && VG_STREQ(function, "<module>"))
        return CODE_USER; /* python -c */
    for (UInt i = 0; i < sizeof owners / sizeof owners[0]; i++)
        if (VG_(string_match)(owners[i].file, file))
            return owners[i].owner;
    return CODE_USER;
}

/* Finds the record with this hash, or adds one of `size` bytes for the caller to fill in. */
static void *find_or_add(VgHashTable **table, UWord hash, SizeT size, Bool *is_new) {
    if (*table == NULL)
        *table = VG_(HT_construct)("undefgrind.python_stacks");
    VgHashNode *node = VG_(HT_lookup)(*table, hash);
    *is_new = node == NULL;
    if (*is_new) {
        node = VG_(perm_malloc)(size, sizeof(UWord));
        node->key = hash;
        VG_(HT_add_node)(*table, node);
    }
    return node;
}

const PythonCode *python_code(const HChar *file, const HChar *function, const LineTable *lines) {
    static VgHashTable *codes;
    ULong hash = hash_add(hash_add(hash_add(0, (UWord)file), (UWord)function), (UInt)lines->first_line);
    for (SizeT i = 0; i < lines->size; i++)
        hash = hash_add(hash, lines->bytes[i]);
    Bool is_new;
    PythonCode *code = find_or_add(&codes, hash, sizeof *code + lines->size, &is_new);
    if (is_new) {
        code->file = file;
        code->function = function;
        code->owner = find_owner(file, function);
        code->lines = *lines;
        code->lines.bytes = VG_(memcpy)(code->line_bytes, lines->bytes, lines->size);
    }
    return code;
}

CodeOwner python_code_owner(const PythonCode *code) {
    return code->owner;
}

PythonSite *python_site(const PythonCode *code, Int offset) {
    static VgHashTable *sites;
    Bool is_new;
    PythonSite *site = find_or_add(&sites, hash_add(code->node.key, (UInt)offset), sizeof *site, &is_new);
    if (is_new)
        *site = (PythonSite){.node = site->node, .code = code, .offset = offset};
    return site;
}

const HChar *python_site_function(const PythonSite *site) {
    return site->code->function;
}

/* Its code object has the line's text in the place of a line table, so that different texts get different sites. */
PythonSite *python_recorded_site(const HChar *file, const HChar *function, UInt line, const HChar *text) {
    LineTable stand_in = {.bytes = (const UChar *)text, .size = VG_(strlen)(text), .first_line = -1};
    const PythonCode *code = python_code(intern_string(file), intern_string(function), &stand_in);
    PythonSite *site = python_site(code, (Int)line);
    if (site->frame == NULL) {
        site->frame = VG_(perm_malloc)(sizeof *site->frame, sizeof(UWord));
        *site->frame = (PythonFrame){.file = code->file,
                                     .function = code->function,
                                     .line = line,
                                     .is_library = code->owner != CODE_USER,
                                     .recorded_text = intern_string(text)};
    }
    return site;
}

const PythonStack *python_stack(PythonSite *const *sites, UInt depth) {
    static VgHashTable *stacks;
    static struct {
        UWord key;
        const PythonStack *stack;
    } recent[RECENT_STACKS], *cached;
    if (depth == 0)
        return NULL;
    ULong hash = 0;
    for (UInt i = 0; i < depth; i++)
        hash = hash_add(hash, (UWord)sites[i]);
    if (CACHE_FIND(recent, hash, &cached))
        return cached->stack;

    Bool is_new;
    StackRecord *record = find_or_add(&stacks, hash, sizeof *record + (depth + 1) * sizeof(PythonStack), &is_new);
    for (UInt i = 0; is_new && i <= depth; i++)
        record->frames[i].site = i < depth ? sites[i] : NULL;
    cached->stack = record->frames;
    return record->frames;
}

const PythonFrame *python_frame(const PythonStack *stack) {
    PythonSite *site = stack->site;
    if (site->frame == NULL) {
        const PythonCode *code = site->code;
        site->frame = VG_(perm_malloc)(sizeof *site->frame, sizeof(UWord));
        *site->frame =
            (PythonFrame){.file = code->file, .function = code->function, .is_library = code->owner != CODE_USER};
        python_lines_locate(&code->lines, site->offset, site->frame);
    }
    return site->frame;
}

const PythonStack *python_caller(const PythonStack *stack) {
    return stack[1].site != NULL ? stack + 1 : NULL;
}

const PythonFrame *python_user_frame(const PythonStack *stack) {
    for (const PythonStack *s = stack; s != NULL; s = python_caller(s))
        if (s->site->code->owner == CODE_USER)
            return python_frame(s);
    return stack != NULL ? python_frame(stack) : NULL;
}

const PythonStack *python_stack_join(const PythonStack *inner, const PythonStack *outer) {
    PythonSite *sites[MAX_JOINED_FRAMES];
    UInt depth = 0;
    for (; inner != NULL && depth < MAX_JOINED_FRAMES; inner = python_caller(inner))
        sites[depth++] = inner->site;
    for (; outer != NULL && depth < MAX_JOINED_FRAMES; outer = python_caller(outer))
        sites[depth++] = outer->site;
    return python_stack(sites, depth);
}
