/* undefgrind-describe SECONDS [DEBUG_FOLDER]

   Answers the tool's questions about the client's code and types, from its debug information. The tool starts it, and
   survives its death. It ends at the end of its input, or after SECONDS on one question, in case the tool is gone. */
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "answer/answer.h"
#include "answer/python_answer.h"
#include "code/siblings.h"
#include "code/tail_call.h"
#include "answer/watch_answer.h"
#include "answer/wire.h"

static Code code_of(CodeAddress address) {
    return (Code){module_numbered(address.module), address.address};
}

static Code take_code(void) {
    CodeAddress address;
    wire_take(&address, sizeof address);
    return code_of(address);
}

static CallStack take_stack(void) {
    size_t depth = wire_take_count();
    Code *frames = scratch(depth * sizeof *frames);
    for (size_t i = 0; i < depth; i++)
        frames[i] = take_code();
    return (CallStack){depth, frames};
}

static Question take_question(void) {
    Question question;
    wire_take(&question.facts, sizeof question.facts);
    question.first_word = code_of(question.facts.first_word);
    question.stated_type = wire_take_string();
    question.allocator = wire_take_string();
    question.born = take_stack();
    question.read = take_stack();
    question.n_runs = wire_take_count();
    BitRuns *runs = scratch(question.n_runs * sizeof *runs);
    wire_take(runs, question.n_runs * sizeof *runs);
    question.unwritten = runs;
    question.facts.sample_size = wire_take_count();
    uint8_t *sample = scratch(question.facts.sample_size);
    wire_take(sample, question.facts.sample_size);
    question.sample = sample;
    question.n_constants = wire_take_count();
    SampleConstant *constants = scratch(question.n_constants * sizeof *constants);
    for (size_t i = 0; i < question.n_constants; i++) {
        constants[i].byte = (int64_t)wire_take_number();
        constants[i].target = take_code();
    }
    question.constants = constants;
    return question;
}

static SiteMarks take_marks_question(QuestionKind kind) {
    Code code = take_code();
    uint64_t number = wire_take_number();
    return kind == ASK_FRAME_MARKS ? siblings_mark_frame(code, number, wire_take_number() != 0)
                                   : siblings_mark_variable(code, wire_take_string(), number);
}

static void serve(void) {
    uint64_t kind = wire_take_number();
    for (size_t count = wire_take_count(); count > 0; count--) {
        ModuleFacts facts;
        wire_take(&facts, sizeof facts);
        module_add(wire_take_string(), facts);
    }
    if (kind == ASK_FRAMES) {
        answer_frames(take_code());
    } else if (kind == ASK_TAIL_CALL) {
        Code inner = take_code();
        Code caller = take_code();
        Code jump = tail_call_between(inner, caller);
        wire_put_number(jump.module == caller.module ? jump.address : 0);
        wire_put_number(tail_call_filler(inner) != NULL);
    } else if (kind == ASK_FRAME_MARKS || kind == ASK_VARIABLE_MARKS) {
        SiteMarks marks = take_marks_question(kind);
        wire_put(&marks, sizeof marks);
    } else if (kind == ASK_PYTHON) {
        answer_python();
    } else if (kind == ASK_MODULE) {
        answer_module(take_code().module);
    } else if (kind == ASK_WATCHES) {
        answer_watches(take_code());
    } else {
        Question question = take_question();
        (kind == ASK_KEY ? answer_key : kind == ASK_BLOCK ? answer_block : answer_name)(&question);
    }
}

/* Undoes what is inherited from the client and from Valgrind. Each split unit and each library keeps a file open. */
static void settle(void) {
    sigset_t none;
    sigemptyset(&none);
    signal(SIGALRM, SIG_DFL);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
}

int main(int argc, char **argv) {
    unsigned seconds = argc > 1 ? strtoul(argv[1], NULL, 10) : 0;
    if (seconds == 0) {
        fputs("undefgrind-describe is a part of undefgrind, which starts it when it is needed.\n", stderr);
        return EXIT_FAILURE;
    }
    settle();
    if (argc > 2)
        module_set_extra_folder(argv[2]);
    while (wire_receive()) {
        alarm(seconds);
        serve();
        wire_send();
        alarm(0);
        scratch_reset();
    }
    return EXIT_SUCCESS;
}
