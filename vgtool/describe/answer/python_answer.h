/* Takes a question about a Python frame from the wire, and answers it from the frame's source file. */
#ifndef UNDEFGRIND_DESCRIBE_PYTHON_ANSWER_H
#define UNDEFGRIND_DESCRIBE_PYTHON_ANSWER_H

void answer_python(void);

#endif
