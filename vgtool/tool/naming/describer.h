/* The line to the describer. Build one question, ask it, and take the answer apart before the next. */
#ifndef UNDEFGRIND_NAMING_DESCRIBER_H
#define UNDEFGRIND_NAMING_DESCRIBER_H

#include "naming/naming.h"
#include "naming/protocol.h"

void question_begin(QuestionKind kind);
void question_add(const void *item, SizeT size);
void question_add_number(ULong number);
void question_add_string(const HChar *string);

/* Starts the describer if need be. After a failure, which naming_trouble explains, the answer is all zero. */
Bool question_ask(void);

/* Past the answer's end these give zeros and NULL. */
void answer_take(void *item, SizeT size);
ULong answer_number(void);
const HChar *answer_string(void);

/* A list's count, held to `limit`. */
UInt answer_count(UInt limit);

/* A copy that lives for the whole run, as the result of answer_string does. NULL for NULL and for "". */
const HChar *naming_intern(const HChar *string);

#endif
