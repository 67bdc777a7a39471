#include "answer/answer.h"

#include "answer/keys.h"
#include "answer/wire.h"
#include "object/fix.h"
#include "object/source_names.h"
#include "owner/whole_block.h"
#include "path/address.h"
#include "path/members.h"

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

static bool has_other_language(CallStack stack) {
    for (size_t i = 0; i < stack.depth; i++) {
        if (language_of_code(stack.frames[i]) != LANGUAGE_C)
            return true;
    }
    return false;
}

/* Each question gets two answers. The first is the owner's, as release 0.1.0 gave it, which stored fingerprints and
   suppressions refer to. This starts on that answer. */
static MemoryOwner begin_with_owner(const Question *question) {
    language_take_all_for_c(true);
    content_begin_guessing();
    return owner_find(question);
}

/* Goes on to the second answer, which findings show. */
static FoundObject refine(MemoryOwner owner, const Question *question) {
    language_take_all_for_c(false);
    if (content_end_guessing() || has_other_language(question->born) || has_other_language(question->read))
        owner = owner_find(question);
    owner_correct(question, &owner);
    return object_in(owner, question);
}

void answer_key(const Question *question) {
    MemoryOwner owner = begin_with_owner(question);
    KeyAnswer of_owner = key_of_owner(&owner, question);
    FoundObject found = refine(owner, question);
    KeyAnswer of_object = key_of_object(&found, question);
    wire_put(&of_owner, sizeof of_owner);
    wire_put(&of_object, sizeof of_object);
}

static void put_declaration(const MemoryOwner *owner) {
    wire_put_number((owner->builder != NULL) + (owner->variable != NULL));
    if (owner->builder != NULL)
        put_position(source_declaration(owner->builder));
    if (owner->variable != NULL)
        put_position(source_declaration(owner->variable));
}

static void put_strings(const char *const *strings, size_t count) {
    for (size_t i = 0; i < count; i++)
        wire_put_string(strings[i]);
}

static void put_owner(const MemoryOwner *owner, const Question *question) {
    const char *strings[OWNER_STRINGS] = {[NAME_VARIABLE] = owner->name, [NAME_TYPE] = question->stated_type};
    MemberPath path = {.is_padding = false};
    if (owner->object.type != NULL) {
        path = path_to(owner->object, (int64_t)question->facts.bit, question);
        strings[NAME_TYPE] = type_name(path.root.type);
        strings[NAME_PATTERN] = path.pattern;
        strings[NAME_FIELD] = path.field;
        strings[NAME_LEAF_TYPE] = type_name(path.leaf.type);
        strings[NAME_AGGREGATE] = path.aggregate.type != NULL ? type_name(path.aggregate.type) : NULL;
    }
    wire_put_number(path.is_padding);
    put_strings(strings, OWNER_STRINGS);
    put_declaration(owner);
}

/* What is said of an object, as it is put together. */
typedef struct {
    NameFacts facts;
    const char *strings[NAME_STRINGS];
    MemberRows members;
} NameAnswer;

static void add_member(NameAnswer *answer, const MemberPath *path, const Question *question) {
    NameFacts *facts = &answer->facts;
    facts->leaf_start_bit = path->leaf.start_bit - path->root.start_bit;
    facts->leaf_length_bits = path->leaf.length_bits;
    facts->is_bit_field = path->is_bit_field;
    facts->padding = path->is_padding;
    facts->rank = path->rank;
    memcpy(facts->index, path->index, sizeof facts->index);
    answer->strings[NAME_LEAF_TYPE] = type_name(path->leaf.type);
    answer->strings[NAME_PADDING_AFTER] = path->padding_after;
    if (path->aggregate.type != NULL) {
        answer->strings[NAME_AGGREGATE] = source_type_name(path->aggregate.type);
        facts->aggregate_start_bit = path->aggregate.start_bit - path->root.start_bit;
        facts->aggregate_size_bytes = path->aggregate.length_bits / 8;
        answer->members = members_list(path->aggregate, question);
        facts->members_omitted = answer->members.omitted;
    }
}

/* An object in a frame that no variable owns is a temporary, and needs no more said. */
static void add_host(NameAnswer *answer, const FoundObject *found, const Question *question) {
    Extent host = found->owner.object;
    if (host.type == NULL)
        host = (Extent){NULL, 0, 8 * question->facts.size_bytes};
    Extent guest = found->path.root;
    bool is_all = guest.start_bit == host.start_bit && guest.length_bits == host.length_bits;
    if (is_all || guest.start_bit < host.start_bit || (question->facts.storage == STORAGE_FRAME && host.type == NULL))
        return;
    answer->facts.host_size_bytes = host.length_bits / 8;
    answer->facts.offset_in_host_bytes = (guest.start_bit - host.start_bit) / 8;
    answer->strings[NAME_HOST_TYPE] =
        host.type != NULL && (host.type->kind != TYPE_ARRAY || question->facts.storage != STORAGE_BLOCK)
            ? type_name(host.type)
            : NULL;
}

static NameAnswer describe(const FoundObject *found, const Question *question) {
    SourceNames names = source_names(found, question);
    NameAnswer answer = {
        {.size_bytes = question->facts.size_bytes,
         .offset_bits = question->facts.bit,
         .certain = found->certain,
         .needs_bounds = owner_is_fortran_block(question) && question->facts.bounds.rank == 0},
        .strings = {[NAME_VARIABLE] = names.variable, [NAME_TYPE] = names.type ?: question->stated_type},
    };
    if (found->relation == OBJECT_IS_UNTYPED)
        return answer;
    const MemberPath *path = &found->path;
    answer.facts.size_bytes = path->root.length_bits / 8;
    answer.facts.offset_bits -= path->root.start_bit;
    answer.strings[NAME_PATH] = names.path;
    answer.strings[NAME_EXPRESSION] = names.expression;
    answer.facts.is_raw_storage = found->relation == OBJECT_IS_IN_STORAGE;
    if (found->relation != OBJECT_IS_IN_STORAGE) {
        answer.strings[NAME_PATTERN] = names.pattern;
        answer.strings[NAME_FIELD] = names.field;
        add_member(&answer, path, question);
    }
    if (found->relation == OBJECT_IS_GUEST) {
        add_host(&answer, found, question);
    } else if (found->owner.is_open_ended) {
        answer.facts.size_is_unknown = true;
        answer.strings[NAME_TYPE] = type_name(type_array(found->owner.object.type->element, 0));
    }
    return answer;
}

void answer_name(const Question *question) {
    MemoryOwner owner = begin_with_owner(question);
    put_owner(&owner, question);
    FoundObject found = refine(owner, question);
    NameAnswer answer = describe(&found, question);
    FixPlace fix = fix_for(&found, question);
    answer.facts.maker_is_constructor = fix.is_constructor;
    answer.strings[NAME_FORGOTTEN] = fix.forgotten;

    wire_put(&answer.facts, sizeof answer.facts);
    put_strings(answer.strings, NAME_STRINGS);
    put_declaration(&found.owner);
    wire_put_number(fix.n_members);
    for (size_t i = 0; i < fix.n_members; i++)
        put_position(fix.members[i]);
    wire_put_number(fix.forgotten != NULL);
    if (fix.forgotten != NULL)
        put_position(fix.maker);
    wire_put_number(answer.members.count);
    for (size_t i = 0; i < answer.members.count; i++) {
        const MemberRow *row = &answer.members.rows[i];
        wire_put(&row->facts, sizeof row->facts);
        wire_put_string(row->path);
        wire_put_string(row->type);
    }
}

void answer_block(const Question *question) {
    language_take_all_for_c(false);
    WholeBlock block = whole_block_find(*question);
    Extent object = block.owner.object;
    FoundObject found = {object.type != NULL ? OBJECT_IS_OWNER : OBJECT_IS_UNTYPED, block.owner,
                         .path = {.root = object, .text = "", .pattern = ""}};
    SourceNames names = source_names(&found, question);
    wire_put_string(names.type ?: block.type_name);
    wire_put_string(names.variable);
    wire_put_number(object.type == NULL || object.length_bits == 8 * question->facts.size_bytes);
    wire_put_number(block.owner.certain && (object.type == NULL || !object.type->ambiguous));
}
