/* Asks the describer for *watches*: the instructions at which --check=lifetime and --check=arguments have work to do.
   Each function is asked about once, when it is first translated. Only those checks call anything here. */
#ifndef UNDEFGRIND_NAMING_WATCHES_H
#define UNDEFGRIND_NAMING_WATCHES_H

#include "pub_tool_basics.h"
#include "pub_tool_debuginfo.h"

#include "naming/protocol.h"
#include "trace/trace.h"

/* Translations point at watches, so none is ever freed. */
typedef struct Watch {
    struct Watch *next;
    UWord address;
    struct Watch *also; /* another at the same address */
    WatchFacts facts;   /* its addresses are as in the client's memory, and `reg` is an offset in the guest state */
    const HChar *name;  /* of a parameter, or of a class that the describer has not told of; else NULL */
    TraceHistory traces;
    MemberBytes members[];
} Watch;

/* The first watch at an instruction, or NULL. */
Watch *watches_at(Addr ip);

/* Whether the code at `ip`, which has run, has debug information. */
Bool watches_cover(Addr ip);

ModuleState watches_module_state(const DebugInfo *object);

/* The range has been unmapped. */
void watches_forget(Addr start, SizeT size);

#endif
