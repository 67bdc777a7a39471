#include "answer/answer.h"

#include "path/members.h"
#include "code/source.h"
#include "owner/owner.h"
#include "answer/wire.h"

static void put_position(SourcePosition position) {
    const char *slash = position.path != NULL ? strrchr(position.path, '/') : NULL;
    wire_put_number(position.line);
    wire_put_string(position.function);
    wire_put_string(slash != NULL ? slash + 1 : position.path);
    wire_put_string(slash != NULL ? format("%.*s", (int)(slash - position.path), position.path) : NULL);
}

void answer_frames(Code code) {
    SourcePositions positions = source_positions(code);
    wire_put_number(positions.count);
    FOR_EACH(position, positions) {
        put_position(*position);
    }
}

static MemoryOwner find_owner(const Question *question) {
    MemoryOwner owner = {.certain = true, .high = (int64_t)question->facts.size_bytes};
    if (question->stated_type != NULL && owner_as_stated(question, &owner))
        return owner;
    if (question->facts.storage == STORAGE_BLOCK)
        owner_in_block(question, &owner);
    else if (question->facts.storage == STORAGE_FRAME)
        owner_in_frame(question, &owner);
    else if (question->facts.storage == STORAGE_DYNAMIC)
        owner_in_dynamic_frame(question, &owner);

    if (owner.may_be_header)
        owner.certain &= element_was_used(question, owner.object);

    /* Bytes stay bytes if they are read as numbers, but not if they are read as a class. */
    MemoryOwner as_read = owner;
    const Type *type = owner.object.type;
    if ((type == NULL || type_is_raw(type)) && owner_as_read(question, &as_read) &&
        (type == NULL || type_is_class(type_innermost(as_read.object.type))))
        return as_read;
    return owner;
}

static uint64_t variable_key(const Variable *variable) {
    if (variable == NULL)
        return 0;
    SourcePosition declaration = source_declaration(variable);
    return hash_string(hash_string(declaration.line, declaration.path), variable->name);
}

void answer_key(const Question *question) {
    MemoryOwner owner = find_owner(question);
    KeyAnswer answer = {variable_key(owner.variable), 8 * owner.low, .length_bits = 8 * (owner.high - owner.low)};
    if (owner.object.type != NULL) {
        MemberPath path = path_to(owner.object, (int64_t)question->facts.bit, question);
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
        bool is_uniform = !owner.only_for_this_read && !type_is_raw(owner.object.type);
        answer.key = leaf.key;
        if (is_uniform && (int64_t)leaf.start_bit >= 0)
            answer = leaf;
        else if (is_uniform)
            answer = (KeyAnswer){leaf.key, MAX(path.leaf.start_bit, 0), .length_bits = path.leaf.length_bits};
    }
    wire_put(&answer, sizeof answer);
}

void answer_name(const Question *question) {
    MemoryOwner owner = find_owner(question);
    int64_t bit = (int64_t)question->facts.bit;
    NameFacts facts = {.size_bytes = question->facts.size_bytes, .offset_bits = bit, .certain = owner.certain};
    const char *strings[NAME_STRINGS] = {[NAME_VARIABLE] = owner.name, [NAME_TYPE] = question->stated_type};
    MemberRows members = {0};
    if (owner.object.type != NULL) {
        MemberPath path = path_to(owner.object, bit, question);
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
    wire_put_number((owner.builder != NULL) + (owner.variable != NULL));
    if (owner.builder != NULL)
        put_position(source_declaration(owner.builder));
    if (owner.variable != NULL)
        put_position(source_declaration(owner.variable));
    wire_put_number(members.count);
    for (size_t i = 0; i < members.count; i++) {
        wire_put(&members.rows[i].facts, sizeof members.rows[i].facts);
        wire_put_string(members.rows[i].path);
        wire_put_string(members.rows[i].type);
    }
}
