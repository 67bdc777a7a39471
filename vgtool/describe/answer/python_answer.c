#include "answer/python_answer.h"

#include "answer/wire.h"
#include "python/assignment.h"
#include "python/line_mark.h"

/* A line that stands alone may be a keyword argument of a longer call, which is written without spaces. And where an
   exporter has traced an assignment to an element, the value is the whole tensor. */
static bool is_target_of_recorded_line(const char *target, const char *line) {
    return target != NULL && strstr(line, " = ") != NULL && strchr(target, '[') == NULL;
}

void answer_python(void) {
    PythonSpan running;
    wire_take(&running, sizeof running);
    const char *path = wire_take_string(), *recorded = wire_take_string();
    const PythonFile *file = recorded != NULL ? python_file_of_text(recorded) : python_file(path);
    if (recorded != NULL)
        running.line = 1;
    PythonFacts facts = {.mark = running.line, .certain = true};
    const char *line = NULL, *target = NULL;
    if (running.line >= 1 && running.line <= file->n_lines) {
        line = python_file_line(file, running.line);
        facts.mark = python_line_mark(file, running.line);
        target = python_read_statement(file, &running, &facts);
    }
    if (recorded != NULL && !is_target_of_recorded_line(target, recorded))
        target = NULL;
    wire_put(&facts, sizeof facts);
    wire_put_string(line);
    wire_put_string(target);
}
