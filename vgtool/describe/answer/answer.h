/* Works out the answer to each kind of question, and writes it to the tool. */
#ifndef UNDEFGRIND_DESCRIBE_ANSWER_H
#define UNDEFGRIND_DESCRIBE_ANSWER_H

#include "path/question.h"

void answer_frames(Code code);
void answer_key(const Question *question);
void answer_name(const Question *question);
void answer_block(const Question *question);

#endif
