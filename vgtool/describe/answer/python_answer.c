#include "answer/python_answer.h"

#include "answer/wire.h"
#include "python/assignment.h"
#include "python/line_mark.h"

void answer_python(void) {
    PythonSpan running;
    wire_take(&running, sizeof running);
    const PythonFile *file = python_file(wire_take_string());
    PythonFacts facts = {.mark = running.line, .certain = true};
    const char *line = NULL, *target = NULL;
    if (running.line >= 1 && running.line <= file->n_lines) {
        line = python_file_line(file, running.line);
        facts.mark = python_line_mark(file, running.line);
        target = python_read_statement(file, &running, &facts);
    }
    wire_put(&facts, sizeof facts);
    wire_put_string(line);
    wire_put_string(target);
}
