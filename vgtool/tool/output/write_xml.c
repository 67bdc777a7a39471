#include "output/writers.h"

#include "pub_tool_libcfile.h"
#include "pub_tool_mallocfree.h"

#include "finding/leak.h"
#include "naming/frame_kind.h"
#include "trace/python.h"

void xml_write_element(Buffer *out, const HChar *indent, const HChar *tag, const HChar *text) {
    if (text == NULL)
        return;
    VG_(xaprintf)(out, "%s<%s>", indent, tag);
    buffer_add_escaped(out, text, ESCAPE_XML);
    VG_(xaprintf)(out, "</%s>\n", tag);
}

static void write_frame(Buffer *out, const Frame *frame) {
    VG_(xaprintf)(out, "    <frame>\n      <ip>0x%lX</ip>\n", frame->ip);
    xml_write_element(out, "      ", "obj", frame->object);
    xml_write_element(out, "      ", "fn", frame->function);
    if (frame->file != NULL) {
        xml_write_element(out, "      ", "dir", frame->directory);
        xml_write_element(out, "      ", "file", frame->file);
        VG_(xaprintf)(out, "      <line>%u</line>\n", frame->line);
    }
    buffer_add(out, "    </frame>\n");
}

static void write_python_frame(Buffer *out, const PythonFrame *python) {
    Frame frame = {.function = python->function, .file = string_base_name(python->file), .line = python->line};
    frame.directory = VG_(dirname)(python->file);
    write_frame(out, &frame);
}

/* Python frames come first, since readers take the first frame that is in the project for the error's place. */
static void write_stack(Buffer *out, Frames frames, const PythonStack *python) {
    if (frames.n_frames == 0 && python == NULL)
        return;
    buffer_add(out, "  <stack>\n");
    for (; python != NULL; python = python_caller(python))
        write_python_frame(out, python_frame(python));
    for (UInt i = 0; i < frames.n_frames; i++)
        write_frame(out, &frames.frames[i]);
    buffer_add(out, "  </stack>\n");
}

/* An entry's lines are a brace, the name, the kind, its conditions, "..." and a brace. Entries after the first are only
   in the raw text. */
static void write_suppression(Buffer *out, const HChar *entry) {
    static const HChar *const first_tags[] = {NULL, "sname", "skind"};
    HChar *lines = string_copy(entry), *rest = NULL;
    Buffer *raw = buffer_new();
    UInt number = 0;
    Bool in_first = True;
    buffer_add(out, "  <suppression>\n");
    for (HChar *line = VG_(strtok_r)(lines, "\n", &rest); line != NULL; line = VG_(strtok_r)(NULL, "\n", &rest)) {
        const HChar *content = line + VG_(strspn)(line, " ");
        buffer_add_escaped(raw, line, ESCAPE_XML);
        buffer_add(raw, "\n");
        in_first &= !string_equals(line, "}");
        if (in_first && string_equals(content, "..."))
            buffer_add(out, "    <sframe> <obj>*</obj> </sframe>\n");
        else if (in_first && content != line)
            xml_write_element(out, "    ", number < 3 ? first_tags[number] : "skaux", content);
        number++;
    }
    VG_(xaprintf)(out, "    <rawtext>\n%s    </rawtext>\n  </suppression>\n", buffer_string(raw));
    buffer_free(raw);
    VG_(free)(lines);
}

static void write_leak(Buffer *out, const Finding *finding) {
    const LossRecord *record = finding->leak->record;
    xml_write_element(out, "  ", "kind", leak_kind_names[record->kind].in_records);
    buffer_add(out, "  <xwhat>\n");
    xml_write_element(out, "    ", "text", finding->headline);
    VG_(xaprintf)(out, "    <leakedbytes>%llu</leakedbytes>\n", record->now.bytes + record->now.held_bytes);
    VG_(xaprintf)(out, "    <leakedblocks>%llu</leakedblocks>\n  </xwhat>\n", record->now.blocks);
}

void xml_write_finding(Buffer *out, const Finding *finding, UInt unique, Bool with_suppression) {
    /* Readers drop kinds that Memcheck does not have. */
    FindingKind kind = finding->use.kind;
    if (kind == FINDING_DEVICE_COPY || kind == FINDING_WORKER_BATCH || kind == FINDING_ARGUMENT ||
        kind == FINDING_RESULT)
        kind = FINDING_VALUE;
    VG_(xaprintf)(out, "<error>\n  <unique>0x%x</unique>\n  <tid>%u</tid>\n", unique, finding->seen.tid);
    if (finding->leak != NULL) {
        write_leak(out, finding);
    } else {
        xml_write_element(out, "  ", "kind", finding_kind_name(kind));
        xml_write_element(out, "  ", "what", finding->headline);
    }
    write_stack(out, frames_of(finding->use.where), finding->use.where->python);
    for (Word i = 0; i < VG_(sizeXA)(finding->notes); i++) {
        const Note *note = finding_note(finding, i);
        xml_write_element(out, "  ", "auxwhat", note->sentence);
        write_stack(out, note->frames, note->python);
    }
    if (with_suppression)
        write_suppression(out, finding->suppression);
    buffer_add(out, "</error>\n\n");
}

void xml_write_fault(Buffer *out, const HChar *message, UInt unique) {
    VG_(xaprintf)(out, "<error>\n  <unique>0x%x</unique>\n  <tid>1</tid>\n", unique);
    xml_write_element(out, "  ", "kind", finding_kind_name(FINDING_CLIENT_CHECK));
    xml_write_element(out, "  ", "what", message);
    write_stack(out, (Frames){1, &(Frame){.function = "undefgrind"}}, NULL);
    buffer_add(out, "</error>\n\n");
}
