/* Finds the variable or the typed block that holds a question's bit. */
#ifndef UNDEFGRIND_DESCRIBE_SUBJECT_H
#define UNDEFGRIND_DESCRIBE_SUBJECT_H

#include "evidence/evidence.h"

/* Each starts from a subject that knows nothing, and adds what it finds. */
void subject_in_block(const Question *question, Subject *subject);
void subject_in_frame(const Question *question, Subject *subject);
void subject_in_dynamic_frame(const Question *question, Subject *subject);

/* From the type that the client stated. */
bool subject_as_stated(const Question *question, Subject *subject);

/* The last resort: the typed pointer through which the bit was first read. */
bool subject_as_read(const Question *question, Subject *subject);

/* Whether the bit's element of an array was read, or partly written, as the first element's class would be. */
bool subject_has_witness(const Question *question, Extent array);

/* Chooses the type and the holder of all the memory, which was made at `code` in that frame of its birth. Where no
   holder was seen, the variable that is declared on that line stands in, since the optimiser may have given it no
   location. */
const Holder *subject_from(Evidence *evidence, const Question *question, Code code, size_t frame, Subject *subject);

#endif
