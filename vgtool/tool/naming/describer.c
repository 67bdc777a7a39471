#include "naming/describer.h"

#include "pub_tool_libcbase.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_vki.h"
#include "pub_tool_xarray.h"

#include "base/intern.h"
#include "naming/modules.h"
#include "vgcore/options.h"
#include "vgcore/process.h"

/* One damaged library should not cost the names in all others, so a describer that dies gets a few more tries. */
enum { MAX_STARTS = 4, DEFAULT_TIMEOUT_S = 30, LONGEST_TIMEOUT_S = 86400 };

static Process describer = {.socket = -1};
static UInt starts_left = MAX_STARTS;
static UInt modules_announced;
static Int timeout_s = DEFAULT_TIMEOUT_S;
static HChar path[VKI_PATH_MAX];
static HChar trouble[VKI_PATH_MAX + 256];

static XArray *question;
static HChar *answer;
static SizeT answer_size, answer_taken;

static void leave_to_parent(ThreadId tid __attribute__((unused))) {
    process_drop(&describer);
}

void naming_init(void) {
    const HChar *timeout = VG_(getenv)("UNDEFGRIND_DESCRIBE_TIMEOUT");
    if (timeout != NULL && *timeout != '\0') {
        HChar *end;
        Long seconds = VG_(strtoll10)(timeout, &end);
        if (*end != '\0' || seconds < 1 || seconds > LONGEST_TIMEOUT_S)
            VG_(umsg)("UNDEFGRIND_DESCRIBE_TIMEOUT is ignored: it must be 1 to %d seconds\n", LONGEST_TIMEOUT_S);
        else
            timeout_s = (Int)seconds;
    }
    /* The client may change its directory before the first finding. */
    Bool relative = VG_(libdir)[0] != '/' && VG_(get_startup_wd)() != NULL;
    VG_(snprintf)
    (path, sizeof path, "%s%s%s/undefgrind-describe", relative ? VG_(get_startup_wd)() : "", relative ? "/" : "",
     VG_(libdir));
    question = VG_(newXA)(VG_(malloc), "naming.question", VG_(free), 1);
    VG_(atfork)(NULL, NULL, leave_to_parent);
}

const HChar *naming_trouble(void) {
    return trouble[0] != '\0' ? trouble : NULL;
}

const HChar *naming_intern(const HChar *string) {
    return string != NULL && *string != '\0' ? intern_string(string) : NULL;
}

__attribute__((format(printf, 1, 2))) static void note_trouble(const HChar *format, ...) {
    const HChar *effect = starts_left > 0 ? "Some names may be missing" : "Reports give offsets in place of names";
    UInt length = VG_(snprintf)(trouble, sizeof trouble, "%s, because %s ", effect, path);
    va_list arguments;
    va_start(arguments, format);
    VG_(vsnprintf)(trouble + length, (Int)(sizeof trouble - length), format, arguments);
    va_end(arguments);
}

static void start(void) {
    HChar seconds[16];
    VG_(sprintf)(seconds, "%d", 2 * timeout_s);
    const HChar *argv[] = {path, seconds, core_extra_debuginfo_path(), NULL};
    const HChar *error = process_start(&describer, argv);
    modules_announced = 0;
    if (error != NULL) {
        starts_left = 0;
        note_trouble("cannot be started (%s)", error);
    }
}

static void give_up(ProcessStatus status) {
    if (status == PROCESS_SILENT) {
        process_kill(&describer);
        starts_left = 0;
        note_trouble("gave no answer in %d s (UNDEFGRIND_DESCRIBE_TIMEOUT sets the limit)", timeout_s);
    } else if (--starts_left > 0) {
        note_trouble("died. It will be started again");
    } else {
        note_trouble("died %d times", MAX_STARTS);
    }
    process_drop(&describer);
}

void question_add(const void *item, SizeT size) {
    VG_(addBytesToXA)(question, item, size);
}

void question_add_number(ULong number) {
    question_add(&number, sizeof number);
}

void question_add_string(const HChar *string) {
    question_add(string != NULL ? string : "", string != NULL ? VG_(strlen)(string) + 1 : 1);
}

void question_begin(QuestionKind kind) {
    if (describer.socket < 0 && starts_left > 0)
        start();
    VG_(dropTailXA)(question, VG_(sizeXA)(question));
    question_add_number(0); /* becomes the length */
    question_add_number(kind);
    UInt n_modules = modules_update();
    question_add_number(n_modules - modules_announced);
    while (modules_announced < n_modules) {
        const Module *module = module_numbered(++modules_announced);
        question_add(&module->facts, sizeof module->facts);
        question_add_string(module->path);
    }
}

static ProcessStatus exchange(void) {
    Int timeout_ms = 1000 * timeout_s;
    ULong size = VG_(sizeXA)(question) - sizeof size;
    VG_(memcpy)(VG_(indexXA)(question, 0), &size, sizeof size);
    ProcessStatus status = process_send(&describer, VG_(indexXA)(question, 0), VG_(sizeXA)(question), timeout_ms);
    if (status == PROCESS_OK)
        status = process_receive(&describer, &size, sizeof size, timeout_ms);
    if (status != PROCESS_OK || size > PROTOCOL_MAX_MESSAGE_BYTES)
        return status != PROCESS_OK ? status : PROCESS_GONE;
    answer = VG_(realloc)("naming.answer", answer, size + 1);
    answer[size] = '\0';
    status = process_receive(&describer, answer, size, timeout_ms);
    answer_size = status == PROCESS_OK ? size : 0;
    return status;
}

Bool question_ask(void) {
    answer_size = answer_taken = 0;
    if (describer.socket < 0)
        return False;
    ProcessStatus status = exchange();
    if (status != PROCESS_OK)
        give_up(status);
    return status == PROCESS_OK;
}

void answer_take(void *item, SizeT size) {
    if (size > answer_size - answer_taken) {
        VG_(memset)(item, 0, size);
        answer_taken = answer_size;
    } else {
        VG_(memcpy)(item, answer + answer_taken, size);
        answer_taken += size;
    }
}

ULong answer_number(void) {
    ULong number;
    answer_take(&number, sizeof number);
    return number;
}

UInt answer_count(UInt limit) {
    ULong count = answer_number();
    return count < limit ? count : limit;
}

const HChar *answer_string(void) {
    if (answer_taken == answer_size)
        return NULL;
    const HChar *string = answer + answer_taken;
    answer_taken += VG_(strlen)(string);
    answer_taken += answer_taken < answer_size;
    return naming_intern(string);
}
