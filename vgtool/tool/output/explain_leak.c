#include "output/explain_leak.h"

#include "pub_tool_mallocfree.h"

#include "naming/frame_kind.h"
#include "output/phrases.h"
#include "output/writers.h"

void phrase_leak_count(Buffer *out, ULong now, ULong before, LeakChanges changes) {
    VG_(xaprintf)(out, "%'llu", now);
    if (changes != CHANGES_ANY)
        VG_(xaprintf)(out, " (%c%'llu)", now < before ? '-' : '+', now < before ? before - now : now - before);
}

/* Log parsers know this word for word, and count every line that holds it: no note may. */
static HChar *make_headline(const Leak *leak) {
    LeakAmount now = leak->record->now, before = leak->record->before;
    Buffer *out = buffer_new();
    phrase_leak_count(out, now.bytes + now.held_bytes, before.bytes + before.held_bytes, leak->changes);
    if (now.held_bytes > 0) {
        buffer_add(out, " (");
        phrase_leak_count(out, now.bytes, before.bytes, leak->changes);
        buffer_add(out, " direct, ");
        phrase_leak_count(out, now.held_bytes, before.held_bytes, leak->changes);
        buffer_add(out, " indirect)");
    }
    buffer_add(out, " bytes in ");
    phrase_leak_count(out, now.blocks, before.blocks, leak->changes);
    VG_(xaprintf)(out, " blocks are %s", leak_kind_names[leak->record->kind].in_text);
    VG_(xaprintf)(out, " in loss record %'u of %'u", leak->number, leak->n_records);
    return buffer_finish(out);
}

/* "a heap block of type Frame (16 bytes)" */
static void add_block(Buffer *out, const BlockName *name) {
    if (name->tensor != NULL) {
        phrase_tensor(out, name->tensor);
        return;
    }
    buffer_add(out, name->is_python_object  ? "a Python object"
                    : name->block->is_chunk ? "a pool's block"
                                            : "a heap block");
    if (name->type != NULL && name->is_whole)
        VG_(xaprintf)(out, " %s type %s", name->certain ? "of" : "that is probably of", name->type);
    VG_(xaprintf)(out, " (%'lu byte%s)", name->block->size, name->block->size == 1 ? "" : "s");
    if (name->type != NULL && !name->is_whole)
        VG_(xaprintf)(out, " %swith an object of type %s", name->certain ? "" : "probably ", name->type);
}

static void note(Finding *finding, Buffer *out) {
    finding_add_note(finding, out, NO_FRAMES, NULL);
}

static void note_message(Finding *finding, Buffer *out) {
    static const HChar *const reasons[N_LEAK_KINDS] = {
        [LEAK_REACHABLE] = "though the program can still reach it",
        [LEAK_POSSIBLE] = "and each way to it has a pointer to the inside of a block",
        [LEAK_INDIRECT] = "and only lost blocks point to it",
        [LEAK_DEFINITE] = "and the program has no pointer to it",
    };
    const Leak *leak = finding->leak;
    add_block(out, &leak->name);
    if (leak->tensor != leak->name.tensor) {
        buffer_add(out, " that holds ");
        phrase_tensor(out, leak->tensor);
    }
    VG_(xaprintf)(out, " was not freed, %s", reasons[leak->record->kind]);
    HChar *first = buffer_string(out);
    *first = (HChar)(*first - 'a' + 'A');
    note(finding, out);
}

static void note_held(Finding *finding, Buffer *out) {
    const BlockName *held = &finding->leak->held_name;
    buffer_add(out, "Among what was lost with it is ");
    add_block(out, held);
    HChar *place = text_place(held->tensor != NULL ? held->tensor->born : held->block->born);
    if (place != NULL)
        VG_(xaprintf)(out, ", from %s", place);
    VG_(free)(place);
    note(finding, out);
}

void explain_leak(Finding *finding) {
    const Leak *leak = finding->leak;
    Buffer *out = buffer_new();
    finding->headline = make_headline(leak);
    if (leak->name.block == NULL) {
        buffer_add(out, "Since the last search, these blocks were freed or have become another kind of leak");
        note(finding, out);
    } else {
        note_message(finding, out);
    }
    if (leak->name.variable != NULL) {
        VG_(xaprintf)(out, "Its address %swent to %s", leak->name.certain ? "" : "probably ", leak->name.variable);
        note(finding, out);
    }
    if (leak->tensor != NULL) {
        const Trace *born = leak->tensor->born;
        buffer_add(out, "The tensor was created");
        finding_add_note(finding, out, born->python != NULL ? NO_FRAMES : frames_of(born), born->python)->event =
            NOTE_ORIGIN;
    } else if (leak->held_name.block != NULL) {
        note_held(finding, out);
    }
    buffer_free(out);
}
