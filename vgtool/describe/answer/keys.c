#include "answer/keys.h"

#include "code/source.h"
#include "evidence/access.h"

static uint64_t variable_key(const Variable *variable) {
    if (variable == NULL)
        return 0;
    SourcePosition declaration = source_declaration(variable);
    return hash_string(hash_string(declaration.line, declaration.path), variable->name);
}

static KeyAnswer for_whole_owner(const MemoryOwner *owner) {
    return (KeyAnswer){variable_key(owner->variable), 8 * owner->low, .length_bits = 8 * (owner->high - owner->low)};
}

/* For the leaf in every element of the arrays on the path. With all indices at 0, each member and each hole has an
   offset of its own. */
static KeyAnswer for_leaves(const MemberPath *path, uint64_t key) {
    KeyAnswer answer = {key, path->leaf.start_bit, path->leaf.length_bits, .rank = path->n_axes};
    for (uint32_t i = 0; i < path->n_axes; i++) {
        answer.start_bit -= path->axes[i].index * path->axes[i].stride_bits;
        answer.axes[i].stride_bits = path->axes[i].stride_bits;
        answer.axes[i].count = path->axes[i].count;
    }
    if (path->field != NULL || path->is_padding)
        answer.key = hash_number(hash_string(key, type_name(type_innermost(path->root.type))),
                                 path->in_library ? hash_string(0, path->pattern + strspn(path->pattern, "[]."))
                                                  : answer.start_bit - path->root.start_bit) |
                     1;
    if ((int64_t)answer.start_bit < 0)
        return (KeyAnswer){answer.key, MAX(path->leaf.start_bit, 0), .length_bits = path->leaf.length_bits};
    return answer;
}

KeyAnswer key_of_owner(const MemoryOwner *owner, const Question *question) {
    KeyAnswer whole = for_whole_owner(owner);
    if (owner->object.type == NULL)
        return whole;
    MemberPath path = path_to(owner->object, (int64_t)question->facts.bit, question);
    KeyAnswer leaves = for_leaves(&path, whole.key);
    whole.key = leaves.key;
    /* Plain bytes may have objects among them. */
    return owner->only_for_this_read || type_is_raw(owner->object.type) ? whole : leaves;
}

/* Objects lie anywhere in a pool. But a read of one member gets that member wherever it goes, and a wider read gets the
   same members in objects that lie a whole number of sizes apart. */
static KeyAnswer for_guests(const MemberPath *path, uint64_t key, bool reads_one_member, const Question *question) {
    if (reads_one_member)
        return (KeyAnswer){key, 0, .length_bits = 8 * question->facts.size_bytes};
    Extent member = path->leaf;
    FOR_EACH_STEP(step, path) {
        member = step->field == NULL && !type_is_class(type_innermost(step->inner.type)) ? step->before.leaf : member;
    }
    uint64_t stride = path->root.length_bits;
    uint64_t start = member.start_bit % stride;
    return (KeyAnswer){key, start, member.length_bits, 1,
                       .axes = {{stride, howmany(8 * question->facts.size_bytes - start, stride)}}};
}

KeyAnswer key_of_object(const FoundObject *found, const Question *question) {
    const MemberPath *path = &found->path;
    KeyAnswer answer = for_whole_owner(&found->owner);
    if (found->relation == OBJECT_IS_UNTYPED)
        return answer;
    answer = for_leaves(path, answer.key);
    /* The members of a union have the same offsets. */
    answer.key = hash_string(answer.key, path->field);
    int64_t width = access_of(question).width;
    bool reads_one_member = width != 0 && 8 * (uint64_t)width <= path->leaf.length_bits;
    if (found->is_from_contents && !reads_one_member)
        answer = (KeyAnswer){answer.key, MAX(path->leaf.start_bit, 0), .length_bits = path->leaf.length_bits};
    else if (found->relation == OBJECT_IS_GUEST)
        answer = for_guests(path, answer.key, reads_one_member, question);
    answer.is_from_contents = found->is_from_contents;
    return answer;
}
