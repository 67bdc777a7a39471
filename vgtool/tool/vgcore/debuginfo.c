#include "vgcore/debuginfo.h"

#include "pub_tool_libcbase.h"

#include "vgcore/private.h"
#include "vgcore/probe.h"

typedef struct {
    CoreUnwindRegisters registers;
    Addr low, high;
} UnwindStep;

static Bool take_step(void *argument) {
    UnwindStep *step = argument;
    return VG_(use_CF_info)(&step->registers, step->low, step->high);
}

Bool core_unwind_step(CodePoint *point, Addr low, Addr high) {
    UnwindStep step = {{.ip = point->ip, .sp = point->sp, .fp = point->fp}, low, high};
    if (!probe_call(take_step, &step))
        return False;
    *point = (CodePoint){step.registers.ip, step.registers.sp, step.registers.fp};
    return True;
}

UInt core_debug_info_generation(void) {
    return VG_(debuginfo_generation)();
}

Bool core_offset_in_function(Addr ip, PtrdiffT *offset) {
    return VG_(get_inst_offset_in_function)(VG_(current_DiEpoch)(), ip, offset);
}

Bool core_is_function_entry(Addr ip) {
    PtrdiffT offset;
    const HChar *name;
    return core_offset_in_function(ip, &offset) && offset == 0 &&
           VG_(get_fnname_raw)(VG_(current_DiEpoch)(), ip, &name) && VG_(strstr)(name, ".cold") == NULL;
}

Bool core_is_in_loader(Addr ip) {
    const DebugInfo *object = VG_(find_DebugInfo)(VG_(current_DiEpoch)(), ip);
    return object != NULL && VG_(is_soname_ld_so)(VG_(DebugInfo_get_soname)(object));
}

UInt core_symbol_count(const DebugInfo *object) {
    return VG_(DebugInfo_syms_howmany)(object);
}

void core_symbol(const DebugInfo *object, UInt index, Symbol *symbol) {
    CoreSymbolAddresses addresses;
    Bool is_text;
    Bool is_ifunc;
    VG_(DebugInfo_syms_getidx)
    (object, (Int)index, &addresses, &symbol->size, &symbol->name, &symbol->aliases, &is_text, &is_ifunc, NULL);
    symbol->start = addresses.main;
    symbol->is_code = is_text && !is_ifunc;
}

/* An object's symbols are sorted by address, and do not overlap. */
static Bool symbol_at(const DebugInfo *object, Addr a, Symbol *symbol) {
    for (UInt low = 0, high = core_symbol_count(object); low < high;) {
        UInt middle = (low + high) / 2;
        core_symbol(object, middle, symbol);
        if (a - symbol->start < symbol->size)
            return True;
        if (a < symbol->start)
            high = middle;
        else
            low = middle + 1;
    }
    return False;
}

Bool core_global_at(Addr a, Symbol *symbol) {
    const HChar *name;
    PtrdiffT offset;
    if (!VG_(get_datasym_and_offset)(VG_(current_DiEpoch)(), a, &name, &offset))
        return False;
    for (const DebugInfo *object = NULL; (object = VG_(next_DebugInfo)(object)) != NULL;)
        if (symbol_at(object, a, symbol) && symbol->start == a - offset)
            return True;
    return False;
}

const HChar *core_demangle(const HChar *name) {
    const HChar *result;
    VG_(demangle)(True, False, name, &result);
    return result;
}

const HChar *core_mangled_name(DiEpoch epoch, Addr ip) {
    const HChar *name = NULL;
    return VG_(get_fnname_no_cxx_demangle)(epoch, ip, &name, NULL) ? name : NULL;
}
