/* Puts all that is known of a place into a question for the describer. */
#ifndef UNDEFGRIND_NAMING_PLACE_QUESTION_H
#define UNDEFGRIND_NAMING_PLACE_QUESTION_H

#include "naming/naming.h"
#include "naming/protocol.h"

Storage place_storage(const Object *object);

/* `bounds` may be NULL. Returns what question_ask does. */
Bool place_ask(QuestionKind kind, Place place, const ArrayBounds *bounds);

#endif
