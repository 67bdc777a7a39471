#include "python/python_file.h"

#include <stdio.h>
#include <sys/stat.h>

enum { MAX_FILE_BYTES = 16 << 20, MAX_LINE_BYTES = 200 };

/* Opening anything but a regular file might block, or take the client's input. */
static char *read_file(const char *path) {
    struct stat status;
    bool is_plain = stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= MAX_FILE_BYTES;
    FILE *stream = is_plain ? fopen(path, "r") : NULL;
    if (stream == NULL)
        return NULL;
    char *text = lasting(status.st_size + 1);
    text[fread(text, 1, status.st_size, stream)] = '\0';
    fclose(stream);
    return text;
}

static void split_lines(PythonFile *file) {
    size_t size = 0;
    LIST_ADD(file->line_starts, 0);
    for (const char *from = file->text + (starts_with(file->text, "\xEF\xBB\xBF") ? 3 : 0); *from != '\0'; from++) {
        if (starts_with(from, "\r\n"))
            continue;
        file->text[size] = *from == '\r' ? '\n' : *from;
        if (file->text[size++] == '\n')
            LIST_ADD(file->line_starts, size);
    }
    file->text[size] = '\0';
    file->n_lines = LIST_ADD(file->line_starts, size);
}

/* `at` is an opening quote. Returns the last character of the string. */
static char *blank_string(char *at) {
    const char quotes[] = {*at, *at, *at, '\0'};
    size_t n_quotes = starts_with(at, quotes) ? 3 : 1;
    for (at += n_quotes; *at != '\0' && (n_quotes == 3 || *at != '\n'); at++) {
        if (strncmp(at, quotes, n_quotes) == 0)
            return at + n_quotes - 1;
        if (at[0] == '\\' && at[1] != '\0')
            *at++ = '_';
        *at = '_';
    }
    return at - 1;
}

static void make_skeleton(char *at) {
    for (int open_brackets = 0; *at != '\0'; at++) {
        if (*at == '"' || *at == '\'')
            at = blank_string(at);
        else if (*at == '#')
            memset(at, ' ', strcspn(at, "\n"));
        else if (at[0] == '\\' && at[1] == '\n')
            at[0] = at[1] = ' ';
        else if (*at == '\n' || *at == ';')
            *at = open_brackets > 0 ? ' ' : '\n';
        else if (*at == '(' || *at == '[' || *at == '{')
            open_brackets++;
        else if ((*at == ')' || *at == ']' || *at == '}') && open_brackets > 0)
            open_brackets--;
    }
}

/* Takes over `text`, which is NULL for a file that cannot be read. */
static PythonFile *new_file(char *text) {
    PythonFile *file = lasting(sizeof *file);
    file->text = text;
    if (text != NULL) {
        split_lines(file);
        file->skeleton = lasting_copy(text, strlen(text) + 1);
        make_skeleton(file->skeleton);
    }
    return file;
}

const PythonFile *python_file(const char *path) {
    static Map files;
    PythonFile *file = map_get(&files, hash_string(0, path));
    if (file == NULL) {
        file = new_file(read_file(path));
        map_put(&files, hash_string(0, path), file);
    }
    return file;
}

const PythonFile *python_file_of_text(const char *text) {
    return new_file(lasting_copy(text, strlen(text) + 1));
}

const char *python_file_line(const PythonFile *file, size_t line) {
    assert(line >= 1 && line <= file->n_lines);
    const char *text = file->text + file->line_starts.items[line - 1];
    text += strspn(text, " \t\f");
    int length = (int)strcspn(text, "\n");
    while (length > 0 && is_space(text[length - 1]))
        length--;
    if (length <= MAX_LINE_BYTES)
        return format("%.*s", length, text);
    for (length = MAX_LINE_BYTES; length > 0 && (text[length] & 0xC0) == 0x80;)
        length--; /* to the start of a character */
    return format("%.*s...", length, text);
}
