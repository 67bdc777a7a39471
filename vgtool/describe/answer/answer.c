#include "answer/answer.h"

#include "path/members.h"
#include "code/source.h"
#include "owner/subject.h"
#include "answer/wire.h"

static void put_position(Position position) {
    const char *slash = position.path != NULL ? strrchr(position.path, '/') : NULL;
    wire_put_number(position.line);
    wire_put_string(position.function);
    wire_put_string(slash != NULL ? slash + 1 : position.path);
    wire_put_string(slash != NULL ? format("%.*s", (int)(slash - position.path), position.path) : NULL);
}

void answer_frames(Code code) {
    Positions positions = source_positions(code);
    wire_put_number(positions.count);
    FOR_EACH(position, positions) {
        put_position(*position);
    }
}

static Subject find_subject(const Question *question) {
    Subject subject = {.certain = true, .high = (int64_t)question->facts.size_bytes};
    if (question->stated_type != NULL && subject_as_stated(question, &subject))
        return subject;
    if (question->facts.storage == STORAGE_BLOCK)
        subject_in_block(question, &subject);
    else if (question->facts.storage == STORAGE_FRAME)
        subject_in_frame(question, &subject);
    else if (question->facts.storage == STORAGE_DYNAMIC)
        subject_in_dynamic_frame(question, &subject);

    if (subject.may_be_header)
        subject.certain &= subject_has_witness(question, subject.object);

    /* Bytes stay bytes if they are read as numbers, but not if they are read as a class. */
    Subject as_read = subject;
    const Type *type = subject.object.type;
    if ((type == NULL || type_is_raw(type)) && subject_as_read(question, &as_read) &&
        (type == NULL || type_is_class(type_innermost(as_read.object.type))))
        return as_read;
    return subject;
}

static uint64_t variable_key(const Variable *variable) {
    if (variable == NULL)
        return 0;
    Position declaration = source_declaration(variable);
    return hash_string(hash_string(declaration.line, declaration.path), variable->name);
}

void answer_key(const Question *question) {
    Subject subject = find_subject(question);
    KeyAnswer answer = {variable_key(subject.variable), 8 * subject.low,
                        .length_bits = 8 * (subject.high - subject.low)};
    if (subject.object.type != NULL) {
        Path path = path_to(subject.object, (int64_t)question->facts.bit, question);
        /* With all indices at 0, each member and each hole has an offset of its own. */
        KeyAnswer leaf = {.start_bit = path.leaf.start_bit, .length_bits = path.leaf.length_bits, .rank = path.n_axes};
        for (uint32_t i = 0; i < path.n_axes; i++) {
            leaf.start_bit -= path.axes[i].index * path.axes[i].stride_bits;
            leaf.axes[i].stride_bits = path.axes[i].stride_bits;
            leaf.axes[i].count = path.axes[i].count;
        }
        leaf.key = answer.key;
        bool has_parts = path.field != NULL || path.is_padding;
        if (has_parts)
            leaf.key = hash_number(hash_string(leaf.key, type_name(type_innermost(path.root.type))),
                                   path.in_library ? hash_string(0, path.pattern + strspn(path.pattern, "[]."))
                                                   : leaf.start_bit - path.root.start_bit) |
                       1;
        /* Plain bytes may have objects among them. */
        bool is_uniform = !subject.only_for_this_read && !type_is_raw(subject.object.type);
        answer.key = leaf.key;
        if (is_uniform && (int64_t)leaf.start_bit >= 0)
            answer = leaf;
        else if (is_uniform)
            answer = (KeyAnswer){leaf.key, MAX(path.leaf.start_bit, 0), .length_bits = path.leaf.length_bits};
    }
    wire_put(&answer, sizeof answer);
}

void answer_name(const Question *question) {
    Subject subject = find_subject(question);
    int64_t bit = (int64_t)question->facts.bit;
    NameFacts facts = {.size_bytes = question->facts.size_bytes, .offset_bits = bit, .certain = subject.certain};
    const char *strings[NAME_STRINGS] = {[NAME_VARIABLE] = subject.name, [NAME_TYPE] = question->stated_type};
    Rows members = {0};
    if (subject.object.type != NULL) {
        Path path = path_to(subject.object, bit, question);
        int64_t start_bit = path.root.start_bit;
        facts.size_bytes = path.root.length_bits / 8;
        facts.offset_bits = bit - start_bit;
        facts.leaf_start_bit = path.leaf.start_bit - start_bit;
        facts.leaf_length_bits = path.leaf.length_bits;
        facts.is_bit_field = path.is_bit_field;
        facts.padding = path.is_padding;
        facts.certain &= path.certain;
        facts.rank = path.rank;
        memcpy(facts.index, path.index, sizeof facts.index);
        strings[NAME_TYPE] = type_name(path.root.type);
        strings[NAME_PATH] = path.text;
        strings[NAME_PATTERN] = path.pattern;
        strings[NAME_FIELD] = path.field;
        strings[NAME_LEAF_TYPE] = type_name(path.leaf.type);
        strings[NAME_PADDING_AFTER] = path.padding_after;
        if (path.aggregate.type != NULL) {
            strings[NAME_AGGREGATE] = type_name(path.aggregate.type);
            facts.aggregate_start_bit = path.aggregate.start_bit - start_bit;
            facts.aggregate_size_bytes = path.aggregate.length_bits / 8;
            members = members_list(path.aggregate, question);
            facts.members_omitted = members.omitted;
        }
    }
    wire_put(&facts, sizeof facts);
    for (int i = 0; i < NAME_STRINGS; i++)
        wire_put_string(strings[i]);
    wire_put_number((subject.builder != NULL) + (subject.variable != NULL));
    if (subject.builder != NULL)
        put_position(source_declaration(subject.builder));
    if (subject.variable != NULL)
        put_position(source_declaration(subject.variable));
    wire_put_number(members.count);
    for (size_t i = 0; i < members.count; i++) {
        wire_put(&members.rows[i].facts, sizeof members.rows[i].facts);
        wire_put_string(members.rows[i].path);
        wire_put_string(members.rows[i].type);
    }
}
