#include "output/explain_lifetime.h"

#include "naming/frame_kind.h"

static const struct {
    const HChar *was_read, *is_now, *event;
} words[] = {
    [LIFE_DESTRUCTOR] = {" was read after its object had been destroyed",
                         " belongs to an object that has been destroyed",
                         "The object's life ended with its destructor"},
    [LIFE_PLACEMENT] = {" was read before it was initialised in reused storage", " has not been written",
                        "The object's life began with a placement new, which makes what the storage held undefined"},
    [LIFE_SCOPE] = {" was read before it was initialised in this run of its block", " has not been written",
                    "The variable's life began again when its block was entered"},
    [LIFE_RETURN] = {" was read after its function had returned", " belongs to a function that has returned",
                     "Its life ended with the return"},
};

const HChar *lifetime_predicate(const LifeEvent *event, Bool was_read) {
    return was_read ? words[event->kind].was_read : words[event->kind].is_now;
}

void lifetime_explain(Finding *finding, Buffer *out) {
    const LifeEvent *event = finding->object.event;
    buffer_add(out, words[event->kind].event);
    finding_add_note(finding, out, frames_of(event->trace), event->trace->python)->event = NOTE_LIFETIME;
}
