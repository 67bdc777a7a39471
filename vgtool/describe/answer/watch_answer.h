/* Answers the questions of --check=lifetime and --check=arguments, which come before the code runs. */
#ifndef UNDEFGRIND_DESCRIBE_WATCH_ANSWER_H
#define UNDEFGRIND_DESCRIBE_WATCH_ANSWER_H

#include "base/code.h"

void answer_module(ElfModule *module);

/* Takes the rest of the question itself. */
void answer_watches(Code code);

#endif
