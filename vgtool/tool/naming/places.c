/* Takes the describer's answer about a place apart. */
#include "naming/naming.h"

#include "pub_tool_mallocfree.h"

#include "naming/describer.h"
#include "naming/fortran.h"
#include "naming/frames.h"
#include "naming/host.h"
#include "naming/place_question.h"

_Static_assert((int)NAME_MAX_RANK == PROTOCOL_MAX_RANK && (int)NAME_MAX_MEMBERS == PROTOCOL_MAX_MEMBERS, "same limits");

static Frames take_declaration(const Trace *born) {
    UInt n_frames = answer_count(2);
    if (n_frames == 0 || born == NULL)
        return (Frames){0, NULL};
    Frame *frames = VG_(perm_malloc)(n_frames * sizeof *frames, sizeof(Addr));
    for (UInt i = 0; i < n_frames; i++)
        frames[i] = frame_from_answer(born->epoch, born->ips[0]);
    return (Frames){n_frames, frames};
}

/* A place in the source that has no code. */
static Frame take_position(void) {
    Frame frame = {.line = answer_number()};
    frame.function = answer_string();
    frame.file = answer_string();
    frame.directory = answer_string();
    return frame;
}

static void take_fix(Fix *fix) {
    fix->n_members = answer_count(sizeof fix->members / sizeof *fix->members);
    for (UInt i = 0; i < fix->n_members; i++)
        fix->members[i] = take_position();
    if (answer_count(1) != 0)
        fix->maker = take_position();
}

static OwnerName take_owner(const Object *object) {
    OwnerName owner = {.padding = answer_number() != 0};
    const HChar **const strings[OWNER_STRINGS] = {
        [NAME_VARIABLE] = &owner.variable, [NAME_TYPE] = &owner.type,           [NAME_PATTERN] = &owner.pattern,
        [NAME_FIELD] = &owner.field,       [NAME_LEAF_TYPE] = &owner.leaf_type, [NAME_AGGREGATE] = &owner.aggregate,
    };
    for (UInt i = 0; i < OWNER_STRINGS; i++)
        *strings[i] = answer_string();
    owner.declaration = take_declaration(object->born);
    return owner;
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

/* Returns whether the describer wants the bounds of a Fortran array. */
static Bool take_name(Name *name, const Object *object) {
    OwnerName owner = take_owner(object);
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
        .is_raw_storage = facts.is_raw_storage,
        .size_is_unknown = facts.size_is_unknown,
        .host = {.size_bytes = facts.host_size_bytes, .offset_bytes = facts.offset_in_host_bytes},
        .fix.is_constructor = facts.maker_is_constructor,
        .owner = owner,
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
        [NAME_EXPRESSION] = &name->expression,
        [NAME_HOST_TYPE] = &name->host.type,
        [NAME_FORGOTTEN] = &name->fix.forgotten,
    };
    for (UInt i = 0; i < NAME_STRINGS; i++)
        *strings[i] = answer_string();
    name->declaration = take_declaration(object->born);
    take_fix(&name->fix);
    name->n_members = answer_count(NAME_MAX_MEMBERS);
    name->members = VG_(calloc)("naming.members", name->n_members + 1, sizeof(Member));
    for (UInt i = 0; i < name->n_members; i++)
        name->members[i] = take_member();
    return facts.needs_bounds;
}

Name *naming_plain(ULong size_bytes, ULong offset_bits) {
    Name *name = VG_(malloc)("naming.name", sizeof *name);
    *name = (Name){.certain = True, .size_bytes = size_bytes, .offset_bits = offset_bits};
    return name;
}

Name *naming_describe(Place place) {
    const Object *object = &place.source->object;
    Name *name = naming_plain(object->size, place.bit_offset);
    Bool has_names = object->kind != OBJECT_TENSOR && object->kind != OBJECT_UNKNOWN;
    ArrayBounds bounds;
    if (has_names && place_ask(ASK_NAME, place, NULL) && take_name(name, object) &&
        fortran_find_bounds(object, &bounds) && place_ask(ASK_NAME, place, &bounds)) {
        VG_(free)(name->members);
        take_name(name, object);
    }
    if (place.source->host != NULL)
        host_add_to_name(name, place.source);
    if (object->label != NULL)
        name->variable = name->owner.variable = object->label;
    if (name->owner.declaration.n_frames == 0)
        name->owner.declaration = naming_frames(object->born);
    if (name->declaration.n_frames == 0)
        name->declaration = naming_frames(object->born);
    return name;
}

WholeName naming_describe_block(const Object *block) {
    Source source = source_of_unread(block);
    WholeName name = {.certain = True};
    if (place_ask(ASK_BLOCK, (Place){&source, 0}, NULL)) {
        name.type = answer_string();
        name.variable = answer_string();
        name.is_whole = answer_number() != 0;
        name.certain = answer_number() != 0;
    }
    name.variable = block->label ?: name.variable;
    return name;
}

void naming_free(Name *name) {
    if (name->members != NULL)
        VG_(free)(name->members);
    VG_(free)(name);
}
