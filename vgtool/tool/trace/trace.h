/* Takes the client's stack traces. They are interned: equal stacks are the same pointer, and live for the whole run. */
#ifndef UNDEFGRIND_TRACE_TRACE_H
#define UNDEFGRIND_TRACE_TRACE_H

#include "pub_tool_basics.h"
#include "pub_tool_execontext.h"

#include "vgcore/debuginfo.h"

/* The interpreter's frames at one moment. Interned by whoever supplies them. */
typedef struct PythonStack PythonStack;

typedef struct Trace {
    struct Trace *next;
    UWord hash;
    const PythonStack *python; /* NULL where no Python code was running */
    DiEpoch epoch;             /* finds the objects that held `ips`, also after they were unloaded */
    UInt depth;                /* 1 to --num-callers */
    Addr ips[];                /* innermost first; a caller's is its return address less 1 */
} Trace;

/* The stack of a thread that is in a system call, a client request or a hook. */
const Trace *trace_of_thread(ThreadId tid);

/* The same for a thread in malloc or free, but brief if the Python interpreter called that. Its objects come and go at
   nearly every instruction of a program, and importing one framework would leave millions of whole stacks. */
const Trace *trace_of_heap_call(ThreadId tid);

/* What trace_for_history keeps for one instruction. All zero at first. */
typedef struct {
    const struct RecentTrace *latest;
    UChar n_new_stacks;
} TraceHistory;

/* The same for an instruction that reads or copies undefined data. After a hundred new stacks it gets only its
   innermost native frames. Otherwise code that copies a struct's padding from many places could fill memory with
   stacks. */
const Trace *trace_for_history(ThreadId tid, TraceHistory *history);

const Trace *trace_at(ThreadId tid, const CodePoint *point);

/* A stack of one frame, with no Python part. */
const Trace *trace_of_ip(Addr ip);

/* The same native frames with other Python frames. */
const Trace *trace_with_python(const Trace *trace, const PythonStack *python);

/* Call after anything that may have loaded or unloaded an object. */
void trace_note_loaded_objects(void);

/* A brief stack is the user's innermost frame, or nothing. */
typedef const PythonStack *(*PythonReader)(ThreadId tid, Bool brief);

/* `reader` is called for every trace from now on. The range is the interpreter's own code, and may be empty. */
void trace_set_python_reader(PythonReader reader, Addr interpreter, SizeT size);

#endif
