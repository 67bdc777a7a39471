#include "tensor/python_source.h"

#include "pub_tool_hashtable.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_vki.h"

#include "base/intern.h"
#include "trace/python.h"

enum { MAX_FILE_BYTES = 16 << 20, MAX_LINE_BYTES = 200 };

typedef struct {
    VgHashNode node;
    PythonSource source; /* its text is NULL if the file cannot be read */
} File;

/* Opening anything but a regular file might block, or take the client's input. */
static HChar *read_file(const HChar *path) {
    struct vg_stat status;
    if (sr_isError(VG_(stat)(path, &status)) || !VKI_S_ISREG(status.mode) || status.size > MAX_FILE_BYTES)
        return NULL;
    Int fd = VG_(fd_open)(path, VKI_O_RDONLY, 0);
    if (fd < 0)
        return NULL;
    HChar *text = VG_(calloc)("tensor.python.text", status.size + 1, 1);
    for (Int used = 0, n = 1; n > 0 && used < status.size; used += n)
        n = VG_(read)(fd, text + used, (Int)status.size - used);
    VG_(close)(fd);
    return text;
}

/* Returns the number of lines. */
static UInt normalise(HChar *text) {
    const HChar *from = VG_STREQN(3, text, "\xEF\xBB\xBF") ? text + 3 : text;
    UInt n_lines = 1;
    for (; *from != '\0'; from++) {
        if (from[0] == '\r' && from[1] == '\n')
            continue;
        *text = *from == '\r' ? '\n' : *from;
        n_lines += *text++ == '\n';
    }
    *text = '\0';
    return n_lines;
}

/* `at` is an opening quote. Returns the last character of the string. */
static HChar *blank_string(HChar *at) {
    const HChar quotes[] = {*at, *at, *at, '\0'};
    UInt n_quotes = VG_STREQN(3, at, quotes) ? 3 : 1;
    for (at += n_quotes; *at != '\0' && (n_quotes == 3 || *at != '\n'); at++) {
        if (VG_STREQN(n_quotes, at, quotes))
            return at + n_quotes - 1;
        if (at[0] == '\\' && at[1] != '\0')
            *at++ = '_';
        *at = '_';
    }
    return at - 1;
}

static void make_skeleton(HChar *at) {
    for (Int open_brackets = 0; *at != '\0'; at++) {
        if (*at == '"' || *at == '\'')
            at = blank_string(at);
        else if (*at == '#')
            VG_(memset)(at, ' ', VG_(strcspn)(at, "\n"));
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

static void load(PythonSource *source, const HChar *path) {
    HChar *text = read_file(path);
    if (text == NULL)
        return;
    UInt n_lines = normalise(text), line = 1, size = 0;
    UInt *line_starts = VG_(calloc)("tensor.python.lines", n_lines + 1, sizeof *line_starts);
    while (text[size] != '\0')
        if (text[size++] == '\n')
            line_starts[line++] = size;
    line_starts[n_lines] = size;
    HChar *skeleton = VG_(strdup)("tensor.python.skeleton", text);
    make_skeleton(skeleton);
    *source = (PythonSource){text, skeleton, n_lines, line_starts};
}

const PythonSource *python_source(const HChar *path) {
    static VgHashTable *files;
    if (files == NULL)
        files = VG_(HT_construct)("tensor.python.files");
    File *file = VG_(HT_lookup)(files, (UWord)path);
    if (file == NULL) {
        file = VG_(calloc)("tensor.python.file", 1, sizeof *file);
        file->node.key = (UWord)path;
        load(&file->source, path);
        VG_(HT_add_node)(files, file);
    }
    return file->source.text != NULL ? &file->source : NULL;
}

const HChar *python_source_line(const PythonFrame *frame) {
    const PythonSource *source = python_source(frame->file);
    if (source == NULL || frame->line == 0 || frame->line > source->n_lines)
        return NULL;
    const HChar *line = source->text + source->line_starts[frame->line - 1];
    line += VG_(strspn)(line, " \t\f");
    SizeT length = VG_(strcspn)(line, "\n");
    while (length > 0 && VG_(isspace)(line[length - 1]))
        length--;
    if (length <= MAX_LINE_BYTES)
        return intern_bytes(line, length);

    HChar cut[MAX_LINE_BYTES + sizeof "..."];
    for (length = MAX_LINE_BYTES; length > 0 && (line[length] & 0xC0) == 0x80;)
        length--; /* to the start of a character */
    VG_(memcpy)(cut, line, length);
    VG_(strcpy)(cut + length, "...");
    return intern_string(cut);
}
