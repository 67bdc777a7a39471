#include "object/fix.h"

#include "evidence/follow.h"
#include "object/constructor.h"
#include "object/source_names.h"
#include "owner/owner.h"
#include "path/members.h"

static bool is_users_member(const PathStep *step) {
    return step->field != NULL && step->field->name != NULL && !step->field->is_internal &&
           !type_is_library(step->field->owner);
}

static SourcePosition declaration_of(const ClassField *field) {
    Dwarf_Die *die = (Dwarf_Die *)&field->die;
    return (SourcePosition){format("%s::%s", source_type_name(field->owner), field->name),
                            die_file(die, DW_AT_decl_file), .line = die_number(die, DW_AT_decl_line, 0)};
}

static bool is_unwritten(Extent extent, const Question *question) {
    BitCounts bits = question_count_bits(question, extent.start_bit, extent.length_bits);
    return bits.written == 0 && bits.unwritten == extent.length_bits;
}

/* A class such as a vector of coordinates may leave all its members to whoever contains it. */
static const PathStep *forgotten_step(const PathStep *innermost, const Question *question) {
    const PathStep *forgotten = innermost;
    FOR_EACH_STEP(step, &innermost->before) {
        const Type *holder = forgotten->before.leaf.type;
        bool is_at_fault = layout_of(holder)->fields.count == 1 && class_has_constructor(holder);
        if (is_at_fault || !is_unwritten(step->inner, question))
            break;
        if (is_users_member(step))
            forgotten = step;
    }
    return forgotten;
}

/* The deepest routine that is or contains both. */
static const CodeScope *common_routine(const CodeScope *a, const CodeScope *b) {
    while (a != b && a != NULL && b != NULL) {
        if (a->depth > b->depth)
            a = routine_caller(a);
        else
            b = routine_caller(b);
    }
    return a == b ? a : NULL;
}

/* The function on the allocation's stack whose callers write nothing to the object. */
static bool find_factory(const Evidence *writers, Extent object, const Question *question, SourcePosition *position) {
    size_t frame = 0;
    const CodeScope *routine = NULL;
    FOR_EACH(write, writers->writes) {
        if (!extent_covers(object, 8 * write->offset))
            continue;
        routine = write->frame > frame ? write->frame_routine : common_routine(routine, write->frame_routine);
        frame = write->frame;
    }
    if (routine == NULL)
        return false;
    SourcePositions calls = source_positions(question->born.frames[frame]);
    FOR_EACH(call, calls) {
        if (call->routine != NULL && common_routine(call->routine, routine) == call->routine &&
            !routine_is_library(call->routine)) {
            *position = *call;
            return position->function != NULL;
        }
    }
    return false;
}

/* The function that hands out a pool's cells. It keeps the block's pointer in a member, itself or through a helper.
   Which of its callers made the pool grow says nothing of the objects in the block. */
static bool find_pool_function(Extent object, const Question *question, SourcePosition *position) {
    enum { FEWEST_CELLS = 4, MOST_HELPERS = 2 };
    if (8 * question->facts.size_bytes < FEWEST_CELLS * object.length_bits)
        return false;
    Evidence evidence = NO_EVIDENCE;
    follow_allocation(&evidence, question);
    size_t keeper = 0;
    FOR_EACH(holder, evidence.holders) {
        if (holder->variable == NULL && !holder->in_callee)
            keeper = MAX(keeper, holder->frame);
    }
    evidence_free(&evidence);
    for (size_t frame = keeper; keeper != 0 && frame < MIN(question->born.depth, keeper + MOST_HELPERS + 1); frame++) {
        Code code = question->born.frames[frame];
        SourcePositions calls = source_positions(code);
        FOR_EACH(call, calls) {
            const Type *result = call->routine != NULL && !routine_is_library(call->routine)
                                     ? type_of(code.module, (Dwarf_Die *)&call->routine->die)
                                     : &type_opaque;
            if (result->kind == TYPE_POINTER && type_is_raw(type_target(result)) && call->function != NULL) {
                *position = *call;
                return true;
            }
        }
    }
    return false;
}

/* From the class at `outer`, as far as the forgotten member. */
static const char *member_within(const Type *class, const PathStep *outer, const PathStep *forgotten) {
    const char *between = forgotten->before.pattern + strlen(outer->before.pattern);
    /* Findings are merged by this name, so it must not depend on the typedef through which the object was seen. */
    const char *name = die_qualified_name((Dwarf_Die *)&class->die) ?: type_name(class);
    return format("%s::%s", name, path_join(between + (*between == '.'), false, forgotten->field->name));
}

static void find_maker(FixPlace *fix, const FoundObject *found, const PathStep *forgotten, const Question *question) {
    /* The code near an allocation makes its object only if the allocation is that one object. */
    bool is_alone = found->relation == OBJECT_IS_OWNER && forgotten->before.n_axes == 0;
    Evidence writers = NO_EVIDENCE;
    if (is_alone)
        owner_writers(question, &found->owner, &writers);
    const PathStep *outermost = forgotten;
    for (const PathStep *step = forgotten; step != NULL && is_users_member(step); step = step->before.last_step) {
        const Type *class = class_has_constructor(step->field->owner) ? step->field->owner : step->before.leaf.type;
        outermost = step;
        if (!class_has_constructor(class))
            continue;
        Extent part = {class, step->before.leaf.start_bit, step->before.leaf.length_bits};
        bool is_base = !type_same(class, step->before.leaf.type);
        fix->is_constructor = constructor_of(part, is_base, forgotten->inner, &writers, question, &fix->maker);
        fix->forgotten = fix->is_constructor ? member_within(class, step, forgotten) : NULL;
        outermost = NULL;
        break;
    }
    bool has_no_constructor =
        outermost != NULL && outermost->before.last_step == NULL && question->facts.storage == STORAGE_BLOCK;
    if (has_no_constructor &&
        (is_alone ? find_factory(&writers, found->owner.object, question, &fix->maker)
                  : found->relation == OBJECT_IS_GUEST && find_pool_function(found->path.root, question, &fix->maker)))
        fix->forgotten = member_within(outermost->before.leaf.type, outermost, forgotten);
    evidence_free(&writers);
}

FixPlace fix_for(const FoundObject *found, const Question *question) {
    FixPlace fix = {.n_members = 0};
    if (found->relation == OBJECT_IS_UNTYPED || found->relation == OBJECT_IS_IN_STORAGE || found->path.field == NULL)
        return fix;
    const PathStep *innermost = found->path.last_step;
    while (innermost != NULL && !is_users_member(innermost))
        innermost = innermost->before.last_step;
    if (innermost == NULL || declaration_of(innermost->field).line == 0)
        return fix;
    fix.members[fix.n_members++] = declaration_of(innermost->field);
    /* An array that is written in part was not forgotten by whoever made its object. */
    bool is_scalar = innermost == found->path.last_step;
    if (!found->certain || !(is_scalar || is_unwritten(innermost->inner, question)))
        return fix;
    const PathStep *forgotten = forgotten_step(innermost, question);
    find_maker(&fix, found, forgotten, question);
    if (forgotten != innermost && fix.forgotten != NULL)
        fix.members[fix.n_members++] = declaration_of(forgotten->field);
    return fix;
}
