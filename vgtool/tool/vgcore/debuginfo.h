/* What the core has read from the client's object files, beyond what it shows to tools: symbols and the rules for
   unwinding. */
#ifndef UNDEFGRIND_VGCORE_DEBUGINFO_H
#define UNDEFGRIND_VGCORE_DEBUGINFO_H

#include "pub_tool_basics.h"
#include "pub_tool_debuginfo.h"

/* The registers from which unwinding starts. */
typedef struct {
    Addr ip, sp, fp;
} CodePoint;

/* One frame up by the call frame information, reading memory only in [low, high]. point->ip becomes the return
   address. */
Bool core_unwind_step(CodePoint *point, Addr low, Addr high);

/* Changes whenever an object is loaded or unloaded. */
UInt core_debug_info_generation(void);

/* Returns False if no symbol covers `ip`. */
Bool core_offset_in_function(Addr ip, PtrdiffT *offset);

/* Whether a function starts at `ip`, as opposed to a part of one that the compiler has moved away. */
Bool core_is_function_entry(Addr ip);

/* Whether `ip` is in the dynamic loader. */
Bool core_is_in_loader(Addr ip);

typedef struct {
    Addr start;
    UInt size;
    const HChar *name;
    const HChar **aliases; /* NULL, or ends with NULL */
    Bool is_code;          /* and not the resolver of an indirect function */
} Symbol;

UInt core_symbol_count(const DebugInfo *object);
void core_symbol(const DebugInfo *object, UInt index, Symbol *symbol);

/* Finds the global or static variable that holds `a`. Its name is mangled. */
Bool core_global_at(Addr a, Symbol *symbol);

/* Valid until the next call. */
const HChar *core_demangle(const HChar *name);

/* The function's name as suppressions have it, which is mangled, or NULL. Valid until the next call. */
const HChar *core_mangled_name(DiEpoch epoch, Addr ip);

/* The core skips the source lines of the C library, unless this is called before the client starts, or under -v. */
void core_read_all_lines(void);

#endif
