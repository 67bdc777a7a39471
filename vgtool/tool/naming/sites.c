/* Asks the describer how a frame or a variable differs from its siblings. */
#include "naming/naming.h"

#include "pub_tool_hashtable.h"
#include "pub_tool_mallocfree.h"

#include "base/hash.h"
#include "naming/describer.h"
#include "naming/modules.h"

typedef struct MarkedFrame {
    struct MarkedFrame *next;
    UWord key;
    SiteMarks marks;
} MarkedFrame;

static void begin_about(QuestionKind kind, DiEpoch epoch, Addr ip) {
    question_begin(kind);
    CodeAddress address = module_of_code(epoch, ip);
    question_add(&address, sizeof address);
}

static SiteMarks ask_for_marks(void) {
    SiteMarks marks = {.lacks_text = true};
    if (question_ask())
        answer_take(&marks, sizeof marks);
    return marks;
}

SiteMarks naming_mark_frame(const Trace *trace, Frames frames, UInt index) {
    static VgHashTable *marked;
    if (marked == NULL)
        marked = VG_(HT_construct)("naming.marked");
    Addr ip = frames.frames[index].ip;
    UInt depth = 0;
    while (depth < index && frames.frames[index - depth - 1].inlined)
        depth++;
    UWord key = hash_add(hash_add(hash_add(0, trace->epoch.n), ip), depth);
    MarkedFrame *frame = VG_(HT_lookup)(marked, key);
    if (frame == NULL) {
        begin_about(ASK_FRAME_MARKS, trace->epoch, ip);
        question_add_number(depth);
        question_add_number(ip == trace->ips[0]);
        frame = VG_(malloc)("naming.marked", sizeof *frame);
        *frame = (MarkedFrame){.key = key, .marks = ask_for_marks()};
        VG_(HT_add_node)(marked, frame);
    }
    return frame->marks;
}

SiteMarks naming_mark_variable(const Trace *born, const HChar *name, UInt line) {
    begin_about(ASK_VARIABLE_MARKS, born->epoch, born->ips[0]);
    question_add_number(line);
    question_add_string(name);
    return ask_for_marks();
}
