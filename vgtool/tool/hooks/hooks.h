/* Observes calls of client functions from the instrumenter. Unlike a wrapper, a hook changes no register and adds no
   frame, so it is safe on any function; it cannot call client code. */
#ifndef UNDEFGRIND_HOOKS_HOOKS_H
#define UNDEFGRIND_HOOKS_HOOKS_H

#include "pub_tool_basics.h"
#include "pub_tool_debuginfo.h"

#include "trace/trace.h"

enum { HOOK_MAX_ARGUMENTS = 13 };

typedef struct Hook Hook;

typedef struct {
    const Hook *hook;
    ThreadId tid;
    CodePoint entry;                     /* trace_at gives the call's stack from it, on entry and on return */
    UWord arguments[HOOK_MAX_ARGUMENTS]; /* the integer and pointer arguments, as they were on entry */
    UWord result;                        /* on return */
    Addr result_address;                 /* for a function that returns in memory */
    UWord saved[4];                      /* for on_entry to pass on to on_return; 0 at first */
} HookCall;

struct Hook {
    const HChar *symbol; /* a pattern with * and ? for the name in the symbol table, which is mangled */
    Bool also_demangled; /* also try the demangled name, with and without its parameters: slow in large libraries */
    /* Either may be NULL. on_return runs unless on_entry returned False or the call was left by longjmp or a throw. */
    Bool (*on_entry)(HookCall *call);
    void (*on_return)(HookCall *call);
    const void *data;
    Bool returns_in_memory; /* its result is a large struct, or a C++ object that is not trivial to copy */
};

/* Call these before the client starts, or from an object observer. *hook must last for the whole run. */
void hooks_add(const Hook *hook);

/* Hooks a function that has no symbol, at any time. */
void hooks_add_at(const Hook *hook, Addr function);

/* `observer` sees each executable and library once, before its symbols are matched and before any of its code runs. */
void hooks_observe_objects(void (*observer)(const DebugInfo *object));

/* The address of a function or variable with exactly this symbol, or 0. Searches all of the object's symbols. */
Addr hooks_find_symbol(const DebugInfo *object, const HChar *wanted);

#endif
