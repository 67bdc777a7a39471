#include "naming/naming.h"

#include "pub_tool_debuginfo.h"
#include "pub_tool_hashtable.h"
#include "pub_tool_mallocfree.h"

#include "base/hash.h"
#include "naming/describer.h"
#include "naming/frames.h"
#include "naming/modules.h"

_Static_assert((int)NAME_MAX_RANK == PROTOCOL_MAX_RANK && (int)NAME_MAX_MEMBERS == PROTOCOL_MAX_MEMBERS, "same limits");
_Static_assert(sizeof(UnwrittenRuns) == sizeof(BitRuns), "runs are sent as they are");

/* ---- Questions ---- */

static Storage storage_of(const Object *object) {
    if (object->kind == OBJECT_STACK)
        return object->frame.dynamic ? STORAGE_DYNAMIC : STORAGE_FRAME;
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

static Bool ask_about(QuestionKind kind, Place place) {
    const Source *source = place.source;
    const Object *object = &source->object;
    const Trace *born = object->born;
    question_begin(kind);
    PlaceFacts facts = {
        .storage = storage_of(object),
        .misalignment = object->start % PROTOCOL_ALIGNMENT,
        .size_bytes = object->size,
        .bit = place.bit_offset,
        .cfa = object->frame.cfa,
        .sp = object->frame.sp,
        .fp = object->frame.fp,
        .seen_start = source->unwritten.start,
        .seen_end = source->unwritten.end,
    };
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
    return question_ask();
}

/* ---- Keys ---- */

/* The describer's answers about all sources that look alike to it. */
typedef struct Shape {
    struct Shape *next;
    UWord hash;
    UInt n_answers;
    KeyAnswer *answers;
} Shape;

/* The cache starts afresh when it holds this many answers. */
enum { MOST_ANSWERS = 1 << 15 };

static UWord shape_hash(const Source *source) {
    const Object *object = &source->object;
    const UWord parts[] = {
        storage_of(object), (UWord)object->born, (UWord)source->read,
        object->size,       (UWord)object->type, object->start % PROTOCOL_ALIGNMENT,
        source->first_word, object->frame.cfa,   object->frame.sp,
    };
    UWord hash = 0;
    for (UInt i = 0; i < sizeof parts / sizeof *parts; i++)
        hash = hash_add(hash, parts[i]);
    return hash;
}

static void free_shape(void *shape) {
    VG_(free)(((Shape *)shape)->answers);
    VG_(free)(shape);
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

static KeyAnswer ask_key(Place place) {
    const Object *object = &place.source->object;
    KeyAnswer answer = {.length_bits = ~0ULL};
    if (ask_about(ASK_KEY, place))
        answer_take(&answer, sizeof answer);
    Bool valid = answer.rank <= PROTOCOL_MAX_RANK;
    for (UInt i = 0; valid && i < answer.rank; i++)
        valid = answer.axes[i].stride_bits != 0;
    if (!valid || !answer_covers(&answer, place.bit_offset))
        answer = (KeyAnswer){.key = answer.key, .length_bits = ~0ULL};
    if (answer.key == 0 && object->kind == OBJECT_STACK && object->born != NULL) {
        const HChar *function = frame_symbol(object->born->epoch, object->born->ips[0]);
        answer.key = hash_add(0, function != NULL ? (UWord)function : object->born->ips[0]);
    }
    return answer;
}

/* Good until the next call. */
static const KeyAnswer *key_answer_for(Place place) {
    static const KeyAnswer no_key = {.length_bits = ~0ULL};
    static VgHashTable *shapes;
    static UInt n_answers;
    static ULong last_source;
    static Shape *shape;
    if (place.source->object.kind == OBJECT_TENSOR || place.source->object.kind == OBJECT_UNKNOWN)
        return &no_key;
    if (shapes == NULL || n_answers >= MOST_ANSWERS) {
        if (shapes != NULL)
            VG_(HT_destruct)(shapes, free_shape);
        shapes = VG_(HT_construct)("naming.shapes");
        n_answers = 0;
        shape = NULL;
    }
    if (shape == NULL || last_source != place.source->id) {
        UWord hash = shape_hash(place.source);
        last_source = place.source->id;
        shape = VG_(HT_lookup)(shapes, hash);
        if (shape == NULL) {
            shape = VG_(calloc)("naming.shape", 1, sizeof *shape);
            shape->hash = hash;
            VG_(HT_add_node)(shapes, shape);
        }
    }
    for (UInt i = 0; i < shape->n_answers; i++)
        if (answer_covers(&shape->answers[i], place.bit_offset))
            return &shape->answers[i];
    n_answers++;
    shape->answers = VG_(realloc)("naming.keys", shape->answers, ++shape->n_answers * sizeof(KeyAnswer));
    shape->answers[shape->n_answers - 1] = ask_key(place);
    return &shape->answers[shape->n_answers - 1];
}

ULong naming_key(Place place) {
    return key_answer_for(place)->key;
}

BitRange naming_key_range(Place place) {
    const KeyAnswer *answer = key_answer_for(place);
    /* The inner axes along which the key holds without a gap make one longer range. */
    ULong length = answer->length_bits;
    UInt rank = answer->rank;
    for (; rank > 0 && answer->axes[rank - 1].stride_bits == length; rank--)
        length *= answer->axes[rank - 1].count;
    ULong inside = place.bit_offset - answer->start_bit;
    for (UInt i = 0; i < rank; i++)
        inside %= answer->axes[i].stride_bits;
    return (BitRange){place.bit_offset - inside, length};
}

/* ---- Names ---- */

static Frames take_declaration(const Trace *born) {
    UInt n_frames = answer_count(2);
    if (n_frames == 0 || born == NULL)
        return (Frames){0, NULL};
    Frame *frames = VG_(perm_malloc)(n_frames * sizeof *frames, sizeof(Addr));
    for (UInt i = 0; i < n_frames; i++)
        frames[i] = frame_from_answer(born->epoch, born->ips[0]);
    return (Frames){n_frames, frames};
}

static Member take_member(void) {
    MemberFacts facts;
    answer_take(&facts, sizeof facts);
    Member member = {
        .start_bit = facts.start_bit,
        .length_bits = facts.length_bits,
        .state = !facts.any_unwritten ? (facts.seen ? MEMBER_WRITTEN : MEMBER_UNSEEN)
                 : facts.any_written  ? MEMBER_PARTLY_WRITTEN
                                      : MEMBER_UNWRITTEN,
        .is_cause = facts.covers_bit,
        .may_be_unset = facts.may_be_unset,
    };
    member.path = answer_string();
    member.type = answer_string();
    return member;
}

static void take_name(Name *name, const Object *object) {
    NameFacts facts;
    answer_take(&facts, sizeof facts);
    *name = (Name){
        .leaf_start_bit = facts.leaf_start_bit,
        .leaf_length_bits = facts.leaf_length_bits,
        .is_bit_field = facts.is_bit_field,
        .padding = facts.padding,
        .certain = facts.certain,
        .rank = facts.rank < NAME_MAX_RANK ? facts.rank : NAME_MAX_RANK,
        .size_bytes = facts.size_bytes,
        .offset_bits = facts.offset_bits,
        .aggregate_start_bit = facts.aggregate_start_bit,
        .aggregate_size_bytes = facts.aggregate_size_bytes,
        .members_omitted = facts.members_omitted,
    };
    for (UInt i = 0; i < name->rank; i++)
        name->index[i] = facts.index[i];
    const HChar **const strings[NAME_STRINGS] = {
        [NAME_VARIABLE] = &name->variable,
        [NAME_TYPE] = &name->type,
        [NAME_PATH] = &name->path,
        [NAME_PATTERN] = &name->pattern,
        [NAME_FIELD] = &name->field,
        [NAME_LEAF_TYPE] = &name->leaf_type,
        [NAME_PADDING_AFTER] = &name->padding_after,
        [NAME_AGGREGATE] = &name->aggregate,
    };
    for (UInt i = 0; i < NAME_STRINGS; i++)
        *strings[i] = answer_string();
    name->declaration = take_declaration(object->born);
    name->n_members = answer_count(NAME_MAX_MEMBERS);
    name->members = VG_(calloc)("naming.members", name->n_members + 1, sizeof(Member));
    for (UInt i = 0; i < name->n_members; i++)
        name->members[i] = take_member();
}

Name *naming_describe(Place place) {
    const Object *object = &place.source->object;
    Name *name = VG_(malloc)("naming.name", sizeof *name);
    *name = (Name){.certain = True, .size_bytes = object->size, .offset_bits = place.bit_offset};
    if (object->kind != OBJECT_TENSOR && object->kind != OBJECT_UNKNOWN && ask_about(ASK_NAME, place))
        take_name(name, object);
    if (object->label != NULL)
        name->variable = object->label;
    if (name->declaration.n_frames == 0)
        name->declaration = naming_frames(object->born);
    return name;
}

void naming_free(Name *name) {
    if (name->members != NULL)
        VG_(free)(name->members);
    VG_(free)(name);
}
