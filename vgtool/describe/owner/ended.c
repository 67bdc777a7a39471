/* The owner of a bit that --check=lifetime has made undefined. */
#include "owner/owner.h"

#include "watch/watch.h"

void owner_as_watched(const Question *question, MemoryOwner *owner) {
    const Type *type = question->born.depth > 0 ? watch_of_object(question->born.frames[0]).type : NULL;
    if (type != NULL && type->size == question->facts.size_bytes)
        owner->object = (Extent){type, 0, 8 * type->size};
}

void owner_watched_writers(const Question *question, Evidence *writers) {
    const Function *constructor =
        question->born.depth > 0 ? watch_of_object(question->born.frames[0]).constructor : NULL;
    if (constructor != NULL)
        LIST_ADD(writers->writes, (PointerWrite){0, 1, constructor->module, .routine = function_body(constructor)});
}

/* At its return, the function's blocks have ended and its frame pointer is gone. So this asks as if the function were
   where it made the nearest pointer below the bit. */
void owner_in_returned_frame(const Question *question, MemoryOwner *owner) {
    Function *function = question->born.depth > 0 ? function_at(question->born.frames[0]) : NULL;
    if (function == NULL)
        return;
    const PlaceFacts *facts = &question->facts;
    FrameBases bases = {facts->cfa, UNKNOWN_ADDRESS, UNKNOWN_ADDRESS};
    int64_t byte = (int64_t)(facts->bit / 8);
    AsmInstructions code = function_instructions(function);
    const AsmInstruction *nearest = NULL;
    int64_t nearest_offset = INT64_MIN;
    const Variable *variable = NULL;
    bool has_rival = false;
    FOR_EACH(at, code) {
        int64_t offset;
        if (!watch_exposed_address(function, *at, true, &offset) || facts->cfa + offset > byte)
            continue;
        FrameVariable there = frame_variable_at(function, (*at)->code, bases, byte);
        has_rival |= there.owns_slot && variable != NULL && there.variable != variable;
        variable = there.owns_slot ? there.variable : variable;
        if (offset > nearest_offset) {
            nearest = *at;
            nearest_offset = offset;
        }
    }
    if (nearest == NULL)
        return;
    Question earlier = *question;
    earlier.born = (CallStack){1, &nearest->code};
    owner_in_frame(&earlier, owner);
    owner->certain &= !has_rival;
}
