/* Where each version of CPython keeps what a stack trace needs. Offsets are in bytes, and come from its headers. */
#ifndef UNDEFGRIND_FRAMEWORKS_CPYTHON_LAYOUT_H
#define UNDEFGRIND_FRAMEWORKS_CPYTHON_LAYOUT_H

#include "pub_tool_basics.h"
#include "pub_tool_debuginfo.h"

/* The offsets of a frame and of a code object lie within these. */
enum { CPYTHON_FRAME_BYTES = 104, CPYTHON_CODE_BYTES = 144 };

typedef struct {
    UInt minor_version;
    UInt state_frame; /* in PyThreadState: the innermost frame, or the _PyCFrame that points to it */
    Int cframe_frame; /* in that _PyCFrame; -1 if there is none */
    UInt frame_caller, frame_code;
    UInt frame_position; /* in 3.10 the instruction's number, later its address */
    UInt code_first_line, code_file, code_name, code_line_table, code_instructions;
    UInt ascii_bytes, unicode_bytes; /* the headers of the two kinds of str */
} CPythonLayout;

/* The layout of the interpreter in `object`, or NULL, which it says once, for an unknown version or build. */
const CPythonLayout *cpython_layout_of(const DebugInfo *object);

#endif
