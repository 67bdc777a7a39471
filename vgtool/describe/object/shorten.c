/* Takes the insides of containers out of a path, since the source never spells them. */
#include "object/search.h"

#include "path/members.h"

void search_leave_out_slot(ObjectSearch *search) {
    FOR_EACH_STEP(step, &search->found.path) {
        if (search->found.relation == OBJECT_IS_GUEST && step->field != NULL && equal(step->field->name, "second") &&
            type_is_library(step->field->owner) && type_is_class(step->inner.type) &&
            members_confirm(step->inner, search->question)) {
            search_become_guest(search, step->inner, search->found.certain);
            return;
        }
    }
}

static bool are_like_unions(const Type *a, const Type *b) {
    const char *left = a->kind == TYPE_UNION ? dwarf_diename((Dwarf_Die *)&a->die) : NULL;
    const char *right = b->kind == TYPE_UNION ? dwarf_diename((Dwarf_Die *)&b->die) : NULL;
    const char *open = left != NULL && right != NULL ? strchr(left, '<') : NULL;
    return open != NULL && strncmp(left, right, open + 1 - left) == 0;
}

void search_leave_out_nested_unions(ObjectSearch *search) {
    FOR_EACH_STEP(step, &search->found.path) {
        const Type *innermost = step->before.leaf.type;
        if (are_like_unions(innermost, step->inner.type))
            continue;
        const PathStep *outer = step;
        while (outer->before.last_step != NULL && are_like_unions(outer->before.last_step->before.leaf.type, innermost))
            outer = outer->before.last_step;
        if (outer == step || outer->before.last_step == NULL)
            continue;
        MemberPath variant = outer->before.last_step->before;
        variant.certain = search->found.path.certain;
        search->found.path = path_resume(variant, step->inner, search->question, &search->seen);
        return;
    }
}
