#include "naming/python_statement.h"

#include "pub_tool_hashtable.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_vki.h"

#include "base/buffer.h"
#include "naming/describer.h"

typedef struct {
    VgHashNode node; /* the key is the frame */
    PythonStatement statement;
    Bool answered; /* if not, a describer that has been started again gets the question */
} CachedStatement;

/* The client may have changed its directory since the describer started. */
static void add_absolute_path(const HChar *path) {
    HChar directory[VKI_PATH_MAX];
    SSizeT length = path[0] == '/' ? 0 : VG_(readlink)("/proc/self/cwd", directory, sizeof directory);
    if (length > 0) {
        question_add(directory, length);
        question_add("/", 1);
    }
    question_add_string(path);
}

static Bool ask(const PythonFrame *frame, PythonStatement *statement) {
    PythonSpan running = {frame->line, frame->column, frame->end_line, frame->end_column};
    question_begin(ASK_PYTHON);
    question_add(&running, sizeof running);
    add_absolute_path(frame->file);
    question_add_string(frame->recorded_text);
    if (!question_ask())
        return False;
    answer_take(&statement->facts, sizeof statement->facts);
    statement->line = answer_string();
    statement->target = answer_string();
    return True;
}

const PythonStatement *python_statement(const PythonFrame *frame) {
    static VgHashTable *statements;
    if (statements == NULL)
        statements = VG_(HT_construct)("naming.python");
    CachedStatement *cached = VG_(HT_lookup)(statements, (UWord)frame);
    if (cached == NULL) {
        cached = VG_(malloc)("naming.python", sizeof *cached);
        *cached = (CachedStatement){.node.key = (UWord)frame, .statement.facts.mark = frame->line};
        VG_(HT_add_node)(statements, cached);
    }
    cached->answered = cached->answered || ask(frame, &cached->statement);
    return &cached->statement;
}

/* A library's own variables mean nothing to its user, but an attribute such as "self.weight" does. */
static const HChar *find_target(const PythonStack *stack, Bool names_temporaries, Bool *certain) {
    for (; stack != NULL; stack = python_caller(stack)) {
        const PythonFrame *frame = python_frame(stack);
        const PythonStatement *statement = python_statement(frame);
        const HChar *name = statement->target;
        *certain &= statement->facts.certain;
        if (statement->facts.destination == GOES_TO_CALLER)
            continue;
        if (!frame->is_library || (string_starts_with(name, "self.") && !string_starts_with(name, "self._")))
            return name;
        if (statement->facts.is_temporary && !names_temporaries)
            return NULL;
        *certain = False;
    }
    return NULL;
}

const HChar *python_assignment_target(const PythonStack *stack, Bool *certain) {
    return find_target(stack, False, certain);
}

const HChar *python_assignment_target_v1(const PythonStack *stack) {
    Bool certain = True;
    return find_target(stack, True, &certain);
}
