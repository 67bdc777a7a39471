#include "finding/fingerprint_v1.h"

#include "pub_tool_hashtable.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_seqmatch.h"

#include "base/buffer.h"
#include "naming/frame_kind.h"
#include "naming/python_statement.h"

enum { SITE_FRAMES_WITH_LINES = 4, SITE_FRAMES = 10 };

typedef struct {
    ULong cause; /* with lines: what the release made one finding of */
    ULong names; /* without: the fingerprint, before it is numbered */
} Hashes;

typedef struct Numbered {
    struct Numbered *next;
    UWord cause;
    ULong fingerprint;
} Numbered;

static Bool is_like(const HChar *string, const HChar *const *patterns) {
    while (string != NULL && *patterns != NULL && !VG_(string_match)(*patterns, string))
        patterns++;
    return string != NULL && *patterns != NULL;
}
#define IS_LIKE(string, ...) is_like(string, (const HChar *const[]){__VA_ARGS__, NULL})

static Bool was_system(const Frame *frame) {
    return IS_LIKE(frame->object, "/lib/*", "/lib64/*", "/usr/lib/*", "/usr/lib64/*") ||
           IS_LIKE(string_base_name(frame->object), "libc.so*", "libstdc++.so*", "libc++*.so*", "ld-linux*") ||
           IS_LIKE(frame->directory, "/usr/include*", "/usr/lib/*", "*/include/c++/*") ||
           IS_LIKE(frame->function, "std::*", "__gnu_cxx::*", "(below main)");
}

static Bool was_interpreter(const Frame *frame) {
    return IS_LIKE(string_base_name(frame->object), "python", "python3*", "libpython3*") ||
           IS_LIKE(frame->function, "_PyEval_EvalFrame*");
}

static void take_name(Hashes *hashes, const HChar *name) {
    *hashes = (Hashes){hash_string(hashes->cause, name), hash_string(hashes->names, name)};
}

static void take_frame(Hashes *hashes, const Frame *frame, Bool with_line) {
    HChar bare[BARE_NAME_BYTES];
    function_bare_name(frame->function, bare);
    take_name(hashes, bare);
    take_name(hashes, frame->file);
    if (with_line)
        hashes->cause = hash_word(hashes->cause, frame->line != 0 ? frame->line : frame->ip);
}

static UInt take_native_frames(Hashes *hashes, const Trace *trace, Bool own_code_only) {
    Frames frames = naming_frames(trace);
    UInt taken = 0, with_lines = 0;
    for (UInt i = 0; i < frames.n_frames && taken < SITE_FRAMES && with_lines < SITE_FRAMES_WITH_LINES; i++) {
        const Frame *frame = &frames.frames[i];
        if (trace->python != NULL && was_interpreter(frame))
            break;
        Bool skipped = frame->is_since_v1 || object_is_preload(frame->object) || (own_code_only && was_system(frame));
        for (UInt inner = 0; inner < i && frame->function != NULL; inner++)
            skipped |=
                !frames.frames[inner].is_since_v1 && string_equals(frames.frames[inner].function, frame->function);
        if (!skipped) {
            take_frame(hashes, frame, True);
            taken++;
            with_lines += own_code_only && frame->line != 0;
        }
    }
    return taken;
}

static void take_site(Hashes *hashes, const Trace *trace, Bool python_line_is_enough) {
    const PythonFrame *python = trace != NULL ? python_user_frame(trace->python) : NULL;
    if (python != NULL) {
        take_name(hashes, string_base_name(python->file));
        take_name(hashes, python->function);
        hashes->names = hash_string(hashes->names, python_statement(python)->line);
        hashes->cause = hash_word(hash_string(hashes->cause, python->file), python->line);
    }
    if (trace != NULL && !(python != NULL && python_line_is_enough) && take_native_frames(hashes, trace, True) == 0)
        take_native_frames(hashes, trace, False);
}

static void take_tensor_name(Hashes *hashes, const HChar *name) {
    Buffer *letters = buffer_new();
    for (const HChar *c = name; c != NULL && *c != '\0'; c++)
        VG_(addBytesToXA)(letters, c, !VG_(isdigit)(*c));
    take_name(hashes, buffer_string(letters));
    buffer_free(letters);
}

static void take_part(Hashes *hashes, const OwnerName *name) {
    const HChar *part = name->padding ? "(padding)" : name->field != NULL ? name->pattern : NULL;
    hashes->cause = hash_string(hashes->cause, name->variable);
    hashes->names = hash_string(hashes->names, part == NULL ? name->variable : name->field);
    while (part != NULL && IS_LIKE(part, "[]*", ".*"))
        part += part[0] == '.' ? 1 : 2;
    take_name(hashes, part);
}

static ULong numbered(Hashes hashes) {
    static VgHashTable *causes, *taken;
    if (causes == NULL) {
        causes = VG_(HT_construct)("report.v1.causes");
        taken = VG_(HT_construct)("report.v1.taken");
    }
    Numbered *numbered = VG_(HT_lookup)(causes, hashes.cause);
    if (numbered != NULL)
        return numbered->fingerprint;
    while (VG_(HT_lookup)(taken, hashes.names) != NULL)
        hashes.names = hash_word(hashes.names, 1);
    VgHashNode *node = VG_(calloc)("report.v1.taken", 1, sizeof *node);
    node->key = hashes.names;
    VG_(HT_add_node)(taken, node);
    numbered = VG_(malloc)("report.v1.cause", sizeof *numbered);
    *numbered = (Numbered){.cause = hashes.cause, .fingerprint = hashes.names};
    VG_(HT_add_node)(causes, numbered);
    return numbered->fingerprint;
}

ULong fingerprint_v1_of_origin(const Object *object, const OwnerName *name, const HChar *tensor_name) {
    static const HChar *const kinds[] = {
        [OBJECT_HEAP] = "heap",     [OBJECT_STACK] = "stack", [OBJECT_POOL] = "pool",
        [OBJECT_TENSOR] = "tensor", [OBJECT_FREED] = "freed", [OBJECT_CLIENT] = "client",
    };
    Hashes hashes = {HASH_START, HASH_START};
    take_name(&hashes, object->kind < sizeof kinds / sizeof *kinds ? kinds[object->kind] : NULL);
    take_name(&hashes, object->label);
    if (object->born == NULL || object->born->python == NULL)
        take_tensor_name(&hashes, tensor_name);
    if (object->kind == OBJECT_STACK) {
        take_name(&hashes, name->variable);
        const Frame *declared = name->declaration.frames;
        if (name->declaration.n_frames > 0)
            take_frame(&hashes, declared, name->variable != NULL || declared->function == NULL);
    } else {
        take_site(&hashes, object->born, object->kind == OBJECT_TENSOR);
    }
    take_site(&hashes, object->freed, False);
    if (name != NULL && object->kind != OBJECT_FREED)
        take_part(&hashes, name);
    else
        take_name(&hashes, NULL);
    return numbered(hashes);
}

ULong fingerprint_v1_of_use(const Trace *where, Bool is_free) {
    Hashes hashes = {HASH_START, HASH_START};
    take_name(&hashes, is_free ? "free" : "unknown");
    take_site(&hashes, where, False);
    return numbered(hashes);
}
