#include "naming/place_question.h"

#include "pub_tool_debuginfo.h"
#include "pub_tool_libcbase.h"

#include "memory/life_event.h"
#include "naming/describer.h"
#include "naming/frames.h"
#include "naming/modules.h"

_Static_assert(sizeof(UnwrittenRuns) == sizeof(BitRuns), "runs are sent as they are");

Storage place_storage(const Object *object) {
    if (object->kind == OBJECT_STACK)
        return object->frame.dynamic ? STORAGE_DYNAMIC : STORAGE_FRAME;
    if (object->kind == OBJECT_LIFETIME)
        return STORAGE_WATCHED;
    Bool allocated = object->kind == OBJECT_HEAP || object->kind == OBJECT_FREED || object->kind == OBJECT_POOL;
    return allocated ? STORAGE_BLOCK : STORAGE_REGION;
}

/* One replacement may call another, as posix_memalign calls memalign. The client called the outermost. */
static UInt first_frame(const Trace *trace) {
    UInt first = 0;
    while (first + 1 < trace->depth && frame_is_replacement(trace->epoch, trace->ips[first]) &&
           frame_is_replacement(trace->epoch, trace->ips[first + 1]))
        first++;
    return first;
}

static void add_trace(const Trace *trace) {
    UInt first = trace != NULL ? first_frame(trace) : 0;
    UInt depth = trace != NULL ? trace->depth : 0;
    question_add_number(depth - first);
    for (UInt i = first; i < depth; i++) {
        CodeAddress address = module_of_code(trace->epoch, trace->ips[i]);
        question_add(&address, sizeof address);
    }
}

static Bool constant_at(const Source *source, UInt offset, CodeAddress *address) {
    const ByteSample *sample = &source->sample;
    UWord word;
    if (source->read == NULL || !(sample->defined_words >> offset / sizeof word & 1))
        return False;
    VG_(memcpy)(&word, sample->bytes + offset, sizeof word);
    if (!source_points_into_file(word))
        return False;
    *address = module_of_constant(source->read->epoch, word);
    return True;
}

static void add_sample(const Source *source) {
    const ByteSample *sample = &source->sample;
    question_add_number(sample->size);
    if (sample->size != 0)
        question_add(sample->bytes, sample->size);
    struct {
        ULong byte;
        CodeAddress address;
    } constants[SAMPLE_MAX_BYTES / sizeof(UWord)];
    UInt count = 0;
    for (UInt offset = 0; offset + sizeof(UWord) <= sample->size; offset += sizeof(UWord)) {
        constants[count].byte = sample->start + offset;
        count += constant_at(source, offset, &constants[count].address);
    }
    question_add_number(count);
    if (count != 0)
        question_add(constants, count * sizeof *constants);
}

Bool place_ask(QuestionKind kind, Place place, const ArrayBounds *bounds) {
    const Source *source = place.source;
    const Object *object = &source->object;
    const Trace *born = object->born;
    question_begin(kind);
    PlaceFacts facts = {
        .storage = place_storage(object),
        .misalignment = object->start % PROTOCOL_ALIGNMENT,
        .size_bytes = object->size,
        .bit = place.bit_offset,
        .cfa = object->frame.cfa,
        .sp = object->frame.sp,
        .fp = object->frame.fp,
        .seen_start = source->unwritten.start,
        .seen_end = source->unwritten.end,
        .sample_start = source->sample.start,
        .access_start = source->sample.access_start,
        .access_size = source->sample.access_size,
        .access_is_range = source->sample.access_is_range,
        .has_returned = object->event != NULL && object->event->kind == LIFE_RETURN,
    };
    if (bounds != NULL)
        facts.bounds = *bounds;
    DiEpoch epoch = source->read != NULL ? source->read->epoch : VG_(current_DiEpoch)();
    if (source->first_word != 0)
        facts.first_word = module_of_constant(epoch, source->first_word);
    question_add(&facts, sizeof facts);
    question_add_string(object->type);
    question_add_string(born != NULL ? frame_symbol(born->epoch, born->ips[first_frame(born)]) : NULL);
    add_trace(born);
    add_trace(source->read);
    question_add_number(source->unwritten.n_runs);
    if (source->unwritten.n_runs != 0)
        question_add(source->unwritten.runs, source->unwritten.n_runs * sizeof(BitRuns));
    add_sample(source);
    return question_ask();
}
