#include "finding/identity.h"

#include "memory/life_event.h"
#include "naming/frame_kind.h"
#include "naming/python_statement.h"

/* A site is the innermost frames of the program's own code: enough that xmalloc merges nothing, and few enough that
   one helper called from many tests stays one site. Code without lines, such as a framework's, wraps more deeply. */
enum { SITE_FRAMES_WITH_LINES = 4, SITE_FRAMES = 10 };

static Identity new_identity(void) {
    ULong start = hash_word(HASH_START, FINGERPRINT_VERSION);
    return (Identity){.source = HASH_START, .stable = start, .by_text = start + 1, .by_siblings_text = start + 2};
}

static void add_marks(Identity *identity, SiteMarks marks) {
    identity->stable = hash_word(identity->stable, marks.by_rank);
    identity->by_text = hash_word(identity->by_text, marks.by_text);
    identity->by_siblings_text = hash_word(identity->by_siblings_text, marks.by_siblings_text);
    identity->lacks_text |= marks.lacks_text;
}

static void add_to_fingerprints(Identity *identity, ULong hash) {
    add_marks(identity, (SiteMarks){.by_rank = hash, .by_text = hash, .by_siblings_text = hash});
}

static void add_name(Identity *identity, const HChar *name) {
    identity->source = hash_string(identity->source, name);
    add_to_fingerprints(identity, hash_string(HASH_START, name));
}

static void add_function(Identity *identity, const Frame *frame) {
    HChar bare[BARE_NAME_BYTES];
    function_bare_name(frame->function, bare);
    add_name(identity, bare);
    add_name(identity, frame->file);
}

/* Lines rather than addresses, since a compiler may make several calls of one. The marks stand for the line in other
   builds. */
static void add_frame(Identity *identity, const Frame *frame, SiteMarks marks) {
    add_function(identity, frame);
    identity->source = hash_word(identity->source, frame->line != 0 ? frame->line : frame->ip);
    identity->has_text |= frame->line != 0;
    add_marks(identity, marks);
}

static Bool is_recursive(Frames frames, UInt index) {
    const Frame *frame = &frames.frames[index];
    for (UInt i = 0; i < index && frame->function != NULL; i++) {
        if (string_equals(frames.frames[i].function, frame->function))
            return True;
    }
    return False;
}

static Bool is_same_line(const Frame *a, const Frame *b) {
    return a->line == b->line && string_equals(a->file, b->file);
}

/* Returns how many frames it took. The interpreter's are left out: they change as it specialises its bytecode.
   If `last` is not NULL, the frames end at that line. */
static UInt add_frames_from(Identity *identity, const Trace *trace, UInt first, Bool own_code_only, const Frame *last) {
    Frames frames = frames_of(trace);
    UInt taken = 0, with_lines = 0;
    for (UInt i = first; i < frames.n_frames && taken < SITE_FRAMES && with_lines < SITE_FRAMES_WITH_LINES; i++) {
        const Frame *frame = &frames.frames[i];
        if (trace->python != NULL && frame_is_interpreter(frame))
            break;
        if (object_is_preload(frame->object) || (own_code_only && frame_is_system(frame)) || is_recursive(frames, i))
            continue;
        SiteMarks marks = naming_mark_frame(trace, frames, i);
        add_frame(identity, frame, marks);
        identity->shares_line |= marks.shares_line;
        taken++;
        with_lines += own_code_only && frame->line != 0;
        if (last != NULL && is_same_line(frame, last))
            break;
    }
    return taken;
}

static UInt add_native_frames(Identity *identity, const Trace *trace, Bool own_code_only, const Frame *last) {
    return add_frames_from(identity, trace, 0, own_code_only, last);
}

static void add_python_line(Identity *identity, const PythonFrame *frame) {
    add_name(identity, string_base_name(frame->file));
    add_name(identity, frame->function);
    add_to_fingerprints(identity, python_statement(frame)->facts.mark);
    identity->source = hash_word(hash_string(identity->source, frame->file), frame->line);
}

static void add_site(Identity *identity, const Trace *trace, Bool python_line_is_enough) {
    if (trace == NULL)
        return;
    if (trace->python != NULL)
        add_python_line(identity, python_user_frame(trace->python));
    if (trace->python != NULL && python_line_is_enough)
        return;
    if (add_native_frames(identity, trace, True, NULL) == 0)
        add_native_frames(identity, trace, False, NULL);
}

static void add_stack_variable(Identity *identity, const Trace *born, const Name *name) {
    add_name(identity, name->variable);
    if (name->declaration.n_frames == 0)
        return;
    const Frame *frame = &name->declaration.frames[0];
    if (name->variable != NULL)
        add_frame(identity, frame, naming_mark_variable(born, name->variable, frame->line));
    else if (frame->function == NULL)
        add_frame(identity, frame, naming_mark_frame(born, name->declaration, 0));
    else
        add_function(identity, frame);
}

/* A runtime makes all of a graph's tensors at one stack, so only their names tell them apart. Those of a model's layers
   differ in a number, and have one cause. */
static void add_name_without_digits(Identity *identity, const HChar *name) {
    Buffer *letters = buffer_new();
    for (; name != NULL && *name != '\0'; name++) {
        if (!VG_(isdigit)(*name))
            VG_(addBytesToXA)(letters, name, 1);
    }
    add_name(identity, buffer_string(letters));
    buffer_free(letters);
}

static void add_python_expression(Identity *identity, const PythonFrame *frame) {
    UInt rank = python_statement(frame)->facts.rank;
    add_python_line(identity, frame);
    identity->source = hash_word(identity->source, rank);
    add_to_fingerprints(identity, rank);
}

/* A lambda and a comprehension give their value to the caller without saying `return`. So does a constructor
   that keeps it in the new object. */
static Bool hands_on(const PythonFrame *frame) {
    Bool is_expression = frame->function[0] == '<' && !VG_STREQ(frame->function, "<module>");
    const PythonStatement *statement = python_statement(frame);
    Bool keeps_it = string_starts_with(statement->target, "self.");
    return is_expression || (statement->facts.hands_on && (!keeps_it || VG_STREQ(frame->function, "__init__")));
}

/* The expression that created a tensor, and the callers for which a helper function did no more than allocate. */
static void add_python_creation(Identity *identity, const PythonStack *stack) {
    const PythonFrame *frame = python_frame(stack);
    add_python_expression(identity, python_user_frame(stack));
    add_python_expression(identity, frame);
    if (!python_statement(frame)->facts.allocates)
        return;
    for (UInt n = 1; n < SITE_FRAMES_WITH_LINES && hands_on(frame) && (stack = python_caller(stack)) != NULL; n++) {
        if (python_frame(stack)->is_library && !frame->is_library)
            return;
        frame = python_frame(stack);
        add_python_expression(identity, frame);
        identity->is_from_helper = True;
    }
}

/* One line, such as model.to_empty(...), may create all of a model's parameters, so their paths tell them apart. */
static void add_python_tensor(Identity *identity, const Tensor *tensor) {
    const HChar *pattern = tensor_path(tensor).pattern;
    if (pattern != NULL) {
        add_name(identity, pattern);
    } else {
        add_name_without_digits(identity, tensor->given_name);
        add_python_creation(identity, tensor->born->python);
    }
}

/* One call runs a whole graph, and the names of its values may differ only in their digits. */
static void add_graph_value(Identity *identity, const GraphValue *value) {
    if (value->operation != NULL)
        add_name(identity, value->operation);
    if (value->source != NULL)
        add_python_creation(identity, value->source);
}

const HChar *path_within_element(const HChar *pattern) {
    while (string_starts_with(pattern, "[]") || string_starts_with(pattern, "."))
        pattern += pattern[0] == '.' ? 1 : 2;
    return pattern;
}

/* "Box::Box(int)" for "Box<float>::Box(int)". All instances of a template have its bug. */
static void add_name_without_arguments(Identity *identity, const HChar *name) {
    Buffer *kept = buffer_new();
    for (UInt depth = 0; *name != '\0' && (depth > 0 || *name != '('); name++) {
        depth += *name == '<';
        VG_(addBytesToXA)(kept, name, depth == 0);
        depth -= *name == '>' && depth > 0;
    }
    buffer_add(kept, name);
    add_name(identity, buffer_string(kept));
    buffer_free(kept);
}

/* Whoever calls a constructor, or a function that makes a whole object, is not to blame for what that forgets. */
static Identity identity_of_maker(const Object *object, const Fix *fix) {
    Identity identity = new_identity();
    const Frame *member = &fix->members[fix->n_members - 1];
    if (fix->is_constructor)
        add_name_without_arguments(&identity, fix->maker.function);
    else
        add_native_frames(&identity, object->born, True, &fix->maker);
    add_name_without_arguments(&identity, fix->forgotten);
    add_name(&identity, member->file);
    identity.cause = hash_word(identity.source, member->line);
    return identity;
}

static Bool has_maker(const Object *object, const Name *name) {
    Bool was_never_written = object->kind == OBJECT_HEAP || object->kind == OBJECT_STACK ||
                             object->kind == OBJECT_POOL || object->kind == OBJECT_LIFETIME;
    return was_never_written && !life_event_is_end(object->event) && name != NULL && name->fix.forgotten != NULL &&
           name->fix.n_members > 0 && name->fix.maker.function != NULL && object->born != NULL;
}

static Identity identity_of_site(const Object *object, const Name *name, const HChar *tensor_name) {
    Identity identity = new_identity();
    add_name(&identity, object_kind_name(object->kind));
    add_name(&identity, object->label);
    if (life_event_is_end(object->event))
        add_name(&identity, life_event_name(object->event));
    if (object->born == NULL || object->born->python == NULL)
        add_name_without_digits(&identity, tensor_name);
    else if (object->kind == OBJECT_TENSOR && object->tag != NULL)
        add_python_tensor(&identity, tensor_from_tag(object->tag));
    if (object->kind == OBJECT_TENSOR && object->tag != NULL)
        add_graph_value(&identity, &tensor_from_tag(object->tag)->in_graph);
    if (object->kind == OBJECT_STACK)
        add_stack_variable(&identity, object->born, name);
    else
        add_site(&identity, object->born, object->kind == OBJECT_TENSOR);
    add_site(&identity, object->freed, False);

    /* What is wrong with a freed block is not one of its fields. */
    const HChar *part = NULL;
    if (name != NULL && object->kind != OBJECT_FREED) {
        if (name->padding)
            part = "(padding)";
        else if (name->field != NULL)
            part = name->pattern;
        /* Optimisation may hide the variable, so a fingerprint does without it where it can. */
        identity.source = hash_string(identity.source, name->variable);
        const HChar *variable = part == NULL || identity.shares_line ? name->variable : NULL;
        add_to_fingerprints(&identity, hash_string(hash_string(HASH_START, variable), name->field));
    }
    /* One object may be an array in one run and alone in the next. */
    part = path_within_element(part);
    identity.cause = hash_string(identity.source, part);
    /* An arena holds objects of many classes, whose members may have the same names. */
    if (part != NULL)
        identity.cause = hash_string(identity.cause, name->field);
    add_to_fingerprints(&identity, hash_string(HASH_START, part));
    return identity;
}

Identity identity_of_origin(const Object *object, const Name *name, const HChar *tensor_name) {
    Identity site = identity_of_site(object, name, tensor_name);
    if (!has_maker(object, name))
        return site;
    Identity maker = identity_of_maker(object, &name->fix);
    maker.source = site.source;
    return maker;
}

void identity_add_use(Identity *identity, const Use *use) {
    add_site(identity, use->where, True);
    identity->cause = hash_word(identity->cause, identity->source);
}

Identity identity_of_leak(const HChar *kind, const Trace *born, Bool python_line_is_enough) {
    Identity identity = new_identity();
    add_name(&identity, kind);
    add_site(&identity, born, python_line_is_enough);
    identity.cause = identity.source;
    return identity;
}

Identity identity_of_use(const Use *use) {
    Identity identity = new_identity();
    add_name(&identity, use->kind == FINDING_INVALID_FREE ? "free" : "unknown");
    add_site(&identity, use->where, False);
    identity.cause = identity.source;
    return identity;
}

/* In code without lines, one unrolled loop is many instructions. Its function then stands for the line, and the block's
   allocation keeps that function's other bugs apart. Returns False, with nothing added, for any other access. */
static Bool add_access_without_line(Identity *identity, const Trace *access, const Trace *born) {
    Frames frames = frames_of(access);
    const Frame *frame = frames.frames;
    if (born == NULL || frames.n_frames < 2 || frame->line != 0 || object_is_preload(frame->object) ||
        frame_is_system(frame) || frame_is_interpreter(frame))
        return False;
    if (access->python != NULL)
        add_python_line(identity, python_user_frame(access->python));
    add_function(identity, frame);
    add_frames_from(identity, access, 1, True, NULL);
    add_site(identity, born, False);
    return True;
}

Identity identity_of_bad_access(const Use *use) {
    Identity identity = new_identity();
    add_name(&identity, finding_kind_name(use->kind));
    add_name(&identity, use->parameter);
    if (!add_access_without_line(&identity, use->where, use->block_born))
        add_site(&identity, use->where, False);
    identity.cause = identity.source;
    return identity;
}

Identity identity_of_overrun(const Source *source) {
    Identity identity = new_identity();
    add_name(&identity, source->placement.side == SIDE_AFTER ? "after" : "before");
    add_site(&identity, source->object.born, source->object.kind == OBJECT_TENSOR);
    if (!add_access_without_line(&identity, source->read, source->object.born))
        add_site(&identity, source->read, False);
    identity.cause = identity.source;
    return identity;
}
