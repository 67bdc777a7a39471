/* The small steps that all parts of the search share. */
#include "object/search.h"

#include "code/source.h"

bool search_is_typed(const ObjectSearch *search) {
    return search->found.relation != OBJECT_IS_UNTYPED;
}

RawStorage search_storage(const ObjectSearch *search) {
    return search_is_typed(search) ? storage_on(&search->found.path) : (RawStorage){RAW_NONE};
}

bool search_is_in_heap_array(const ObjectSearch *search) {
    return search->question->facts.storage == STORAGE_BLOCK && search->found.relation == OBJECT_IS_OWNER &&
           search->found.owner.object.type->kind == TYPE_ARRAY;
}

bool search_read_names(const ObjectSearch *search, const MemberPath *path) {
    FOR_EACH_STEP(step, path) {
        if (step->field != NULL && step->field->name != NULL && !step->field->is_internal)
            return line_reads(source_users_line(search->question->read), step->field->name);
    }
    return false;
}

void search_become_guest(ObjectSearch *search, Extent object, bool certain) {
    FoundObject *found = &search->found;
    found->relation = OBJECT_IS_GUEST;
    found->path = path_guided(object, search->question, &search->seen);
    found->certain = certain;
}

void search_give_up_at(ObjectSearch *search, const MemberPath *storage) {
    search->found.relation = OBJECT_IS_IN_STORAGE;
    search->found.path = *storage;
    search->found.certain = false;
}
