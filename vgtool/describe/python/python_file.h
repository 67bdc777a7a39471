/* The client's Python source files, each read once, in a form that is easy to take apart.

   This folder has no parser. The client may use any version of Python, and the questions concern one statement, so it
   is enough to know where strings, comments and brackets end. */
#ifndef UNDEFGRIND_DESCRIBE_PYTHON_FILE_H
#define UNDEFGRIND_DESCRIBE_PYTHON_FILE_H

#include <ctype.h>

#include "base/support.h"

typedef struct {
    char *text; /* without a byte order mark, and with "\n" for every line end */
    /* As long as `text`, but only statements end in "\n" (also in place of ";"), comments and continuations are spaces,
       and the insides of strings are underscores. */
    char *skeleton;
    size_t n_lines;           /* 0 if the file cannot be read */
    LIST(size_t) line_starts; /* line n begins at [n - 1]; [n_lines] is the size */
} PythonFile;

const PythonFile *python_file(const char *path);

/* A file that is not on the disk. */
const PythonFile *python_file_of_text(const char *text);

/* A line that the file has, without the white space around it, and cut if it is very long. In scratch memory. */
const char *python_file_line(const PythonFile *file, size_t line);

static inline bool is_space(char c) {
    return isspace((unsigned char)c);
}

/* The dots of "self.weight" count too. */
static inline bool is_in_name(char c) {
    return c == '_' || c == '.' || isalnum((unsigned char)c) || (unsigned char)c >= 0x80;
}

#endif
