/* Keeps the describer's keys, so that a use rarely needs a question. */
#include "naming/naming.h"

#include "pub_tool_hashtable.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_mallocfree.h"

#include "base/hash.h"
#include "naming/describer.h"
#include "naming/frames.h"
#include "naming/place_question.h"

typedef struct {
    UInt count;
    KeyAnswer *items;
} KeyAnswers;

/* The describer's answers about all sources that look alike to it. */
typedef struct SourceShape {
    struct SourceShape *next;
    UWord hash;
    KeyAnswers of_owners, of_objects;
    Bool is_by_contents; /* the keys of objects are kept for each sample instead */
    UInt n_questions;
} SourceShape;

enum {
    MOST_ANSWERS = 1 << 15, /* then the cache starts afresh */
    /* Objects that only their contents tell apart take a question each. Beyond this many, the owner's key must do. */
    MOST_OBJECT_QUESTIONS = 256,
};

static VgHashTable *shapes;
static UInt n_answers;

static UWord shape_hash(const Source *source) {
    const Object *object = &source->object;
    const UWord parts[] = {
        place_storage(object), (UWord)object->born, (UWord)source->read,
        object->size,          (UWord)object->type, object->start % PROTOCOL_ALIGNMENT,
        source->first_word,    object->frame.cfa,   object->frame.sp,
    };
    UWord hash = 0;
    for (UInt i = 0; i < sizeof parts / sizeof *parts; i++)
        hash = hash_add(hash, parts[i]);
    return hash;
}

static void free_shape(void *shape) {
    VG_(free)(((SourceShape *)shape)->of_owners.items);
    VG_(free)(((SourceShape *)shape)->of_objects.items);
    VG_(free)(shape);
}

static SourceShape *shape_with(UWord hash) {
    SourceShape *shape = VG_(HT_lookup)(shapes, hash);
    if (shape == NULL) {
        shape = VG_(calloc)("naming.shape", 1, sizeof *shape);
        shape->hash = hash;
        VG_(HT_add_node)(shapes, shape);
    }
    return shape;
}

static SourceShape *shape_of(const Source *source) {
    static ULong last_source;
    static SourceShape *last;
    if (shapes == NULL || n_answers >= MOST_ANSWERS) {
        if (shapes != NULL)
            VG_(HT_destruct)(shapes, free_shape);
        shapes = VG_(HT_construct)("naming.shapes");
        n_answers = 0;
        last = NULL;
    }
    if (last == NULL || last_source != source->id) {
        last_source = source->id;
        last = shape_with(shape_hash(source));
    }
    return last;
}

static Bool answer_covers(const KeyAnswer *answer, ULong bit) {
    if (bit < answer->start_bit)
        return False;
    bit -= answer->start_bit;
    for (UInt i = 0; i < answer->rank; i++) {
        if (bit / answer->axes[i].stride_bits >= answer->axes[i].count)
            return False;
        bit %= answer->axes[i].stride_bits;
    }
    return bit < answer->length_bits;
}

static const KeyAnswer *find(const KeyAnswers *answers, ULong bit) {
    for (UInt i = 0; i < answers->count; i++) {
        if (answer_covers(&answers->items[i], bit))
            return &answers->items[i];
    }
    return NULL;
}

static const KeyAnswer *keep(KeyAnswers *answers, KeyAnswer answer) {
    n_answers++;
    answers->items = VG_(realloc)("naming.keys", answers->items, ++answers->count * sizeof answer);
    answers->items[answers->count - 1] = answer;
    return &answers->items[answers->count - 1];
}

/* One that is missing or makes no sense holds for all bits, so that the question is not asked again. */
static KeyAnswer take_key(ULong bit) {
    KeyAnswer answer;
    answer_take(&answer, sizeof answer);
    Bool valid = answer.rank <= PROTOCOL_MAX_RANK;
    for (UInt i = 0; valid && i < answer.rank; i++)
        valid = answer.axes[i].stride_bits != 0;
    return valid && answer_covers(&answer, bit) ? answer : (KeyAnswer){.key = answer.key, .length_bits = ~0ULL};
}

static ULong function_key(const Object *frame) {
    const HChar *function = frame_symbol(frame->born->epoch, frame->born->ips[0]);
    return hash_add(0, function != NULL ? (UWord)function : frame->born->ips[0]);
}

static KeyAnswers *object_answers(SourceShape *shape, const Source *source) {
    if (!shape->is_by_contents)
        return &shape->of_objects;
    return &shape_with(hash_add(shape->hash, source->sample.pattern))->of_objects;
}

typedef struct {
    const KeyAnswer *of_owner, *of_object;
} KeyPair;

/* Good until the next call. */
static KeyPair answers_for(Place place) {
    static const KeyAnswer no_key = {.length_bits = ~0ULL};
    const Object *object = &place.source->object;
    if (object->kind == OBJECT_TENSOR || object->kind == OBJECT_UNKNOWN || place.source->placement.side != SIDE_INSIDE)
        return (KeyPair){&no_key, &no_key};
    SourceShape *shape = shape_of(place.source);
    Bool is_spent = shape->is_by_contents && shape->n_questions >= MOST_OBJECT_QUESTIONS;
    const KeyAnswer *of_owner = find(&shape->of_owners, place.bit_offset);
    const KeyAnswer *of_object = is_spent ? of_owner : find(object_answers(shape, place.source), place.bit_offset);
    if (of_owner == NULL || of_object == NULL) {
        shape->n_questions++;
        place_ask(ASK_KEY, place, NULL);
        KeyAnswer new_of_owner = take_key(place.bit_offset);
        KeyAnswer new_of_object = take_key(place.bit_offset);
        if (new_of_owner.key == 0 && object->kind == OBJECT_STACK && object->born != NULL)
            new_of_owner.key = function_key(object);
        shape->is_by_contents |= new_of_object.is_from_contents;
        if (of_owner == NULL)
            of_owner = keep(&shape->of_owners, new_of_owner);
        if (of_object == NULL)
            of_object = is_spent ? of_owner : keep(object_answers(shape, place.source), new_of_object);
    }
    return (KeyPair){of_owner, of_object};
}

ULong naming_key(Place place) {
    KeyPair answers = answers_for(place);
    return hash_add(answers.of_owner->key, answers.of_object->key);
}

static BitRange range_around(const KeyAnswer *answer, ULong bit) {
    /* The inner axes along which the key holds without a gap make one longer range. */
    ULong length = answer->length_bits;
    UInt rank = answer->rank;
    for (; rank > 0 && answer->axes[rank - 1].stride_bits == length; rank--)
        length *= answer->axes[rank - 1].count;
    ULong inside = bit - answer->start_bit;
    for (UInt i = 0; i < rank; i++)
        inside %= answer->axes[i].stride_bits;
    return (BitRange){bit - inside, length};
}

BitRange naming_key_range(Place place) {
    KeyPair answers = answers_for(place);
    BitRange a = range_around(answers.of_owner, place.bit_offset);
    BitRange b = range_around(answers.of_object, place.bit_offset);
    ULong start = VG_MAX(a.start, b.start);
    return (BitRange){start, VG_MIN(a.length - (start - a.start), b.length - (start - b.start))};
}
