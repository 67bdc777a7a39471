/* Tells the user what an adapter cannot see, in the log and in the report file. */
#include "frameworks/adapter.h"

#include "pub_tool_libcbase.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_oset.h"

#include "base/intern.h"
#include "output/json.h"
#include "output/report_file.h"

enum { SENTENCE_BYTES = 512 };

/* *told is the set of frameworks that have had this kind of notice. */
static Bool is_first(OSet **told, const HChar *framework) {
    UWord key = (UWord)intern_string(framework);
    if (*told == NULL)
        *told = VG_(OSetWord_Create)(VG_(malloc), "frameworks.notices", VG_(free));
    if (VG_(OSetWord_Contains)(*told, key))
        return False;
    VG_(OSetWord_Insert)(*told, key);
    return True;
}

void adapter_notice(const HChar *kind, const HChar *framework, const HChar *first, const HChar *second) {
    HChar message[2 * SENTENCE_BYTES];
    VG_(umsg)("%s\n%s\n", first, second);
    VG_(snprintf)(message, sizeof message, "%s %s", first, second);
    Buffer *record = report_file_begin("notice");
    json_string(record, "kind", kind);
    json_string(record, "framework", framework);
    json_string(record, "message", message);
    report_file_commit(record);
}

/* What else is lost with a framework that recycles memory, since only its adapter sees that. */
static const HChar *recycling_loss(const HChar *framework) {
    static const struct {
        const HChar *framework, *sentence;
    } losses[] = {
        {"NumPy", " Bugs in small arrays, whose memory it reuses, may be missed."},
        {"TensorFlow", " Bugs in its pool may be missed: set TF_ENABLE_ONEDNN_OPTS=0 to do without one."},
        {"DALI", " Bugs in the buffers that it reuses may be missed, and no setting helps."},
        {"ExecuTorch", " Bugs in its planned memory may be missed, and no setting helps."},
        {"ggml", " Bugs in the memory that its arenas reuse may be missed, and no setting helps."},
    };
    for (UInt i = 0; i < sizeof losses / sizeof losses[0]; i++)
        if (VG_STREQ(framework, losses[i].framework))
            return losses[i].sentence;
    return "";
}

void adapter_unknown_version(const HChar *framework, const HChar *reason) {
    static OSet *told;
    HChar first[SENTENCE_BYTES], second[SENTENCE_BYTES];
    if (!is_first(&told, framework))
        return;
    const HChar *loss = VG_STREQ(framework, "Python") ? "no Python lines" : "plain heap origins for it";
    VG_(snprintf)(first, sizeof first, "This version of %s is not recognised: %s.", framework, reason);
    VG_(snprintf)
    (second, sizeof second, "Its memory is still checked, but reports will show %s.%s", loss,
     recycling_loss(framework));
    adapter_notice("unknown_version", framework, first, second);
}

void adapter_hidden_pool(const HChar *framework, const HChar *reason, const HChar *advice) {
    static OSet *told;
    HChar first[SENTENCE_BYTES], second[SENTENCE_BYTES];
    if (!is_first(&told, framework))
        return;
    VG_(snprintf)(first, sizeof first, "Bugs in %s's memory may be missed: %s.", framework, reason);
    VG_(snprintf)(second, sizeof second, "%s, so that its memory can be checked.", advice);
    adapter_notice("hidden_pool", framework, first, second);
}
