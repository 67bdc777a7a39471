#include "events/memcpy_binding.h"

#include "pub_tool_basics.h"
#include "pub_tool_seqmatch.h"

#include "base/buffer.h"
#include "hooks/hooks.h"
#include "shadow/thread.h"

typedef struct {
    const HChar *resolver, *replacement; /* patterns for their symbols */
    Addr address;                        /* of the replacement, once the preload is loaded */
    Hook hook;
} CopyBinding;

static CopyBinding bindings[] = {
    {.resolver = "memcpy@@*", .replacement = "_vgr*_memcpyZA*"},
    {.resolver = "memcpy", .replacement = "_vgr*_memcpy"},
    {.resolver = "__memcpy_chk", .replacement = "_vgr*_memcpy_chk"},
    {.resolver = "memmove", .replacement = "_vgr*_memmove"},
    {.resolver = "__memmove_chk", .replacement = "_vgr*_memmove_chk"},
};
enum { N_BINDINGS = sizeof bindings / sizeof *bindings };

static void on_resolved(HookCall *call) {
    const CopyBinding *binding = call->hook->data;
    if (binding->address != 0)
        *thread_register(thread_get(call->tid), ARCH_RESULT) = binding->address;
}

static Bool has_name(const Symbol *symbol, const HChar *pattern) {
    for (const HChar **alias = symbol->aliases; alias != NULL && *alias != NULL; alias++)
        if (VG_(string_match)(pattern, *alias))
            return True;
    return VG_(string_match)(pattern, symbol->name);
}

static void on_object(const DebugInfo *object) {
    Bool is_libc = string_starts_with(VG_(DebugInfo_get_soname)(object), "libc.so");
    if (!is_libc && VG_(strstr)(VG_(DebugInfo_get_filename)(object), "vgpreload_undefgrind-") == NULL)
        return;
    for (UInt i = 0; i < core_symbol_count(object); i++) {
        Symbol symbol;
        core_symbol(object, i, &symbol);
        for (CopyBinding *binding = bindings; binding < bindings + N_BINDINGS; binding++) {
            if (!is_libc && has_name(&symbol, binding->replacement)) {
                binding->address = symbol.start;
            } else if (is_libc && !symbol.is_code && has_name(&symbol, binding->resolver)) {
                binding->hook = (Hook){.symbol = binding->resolver, .on_return = on_resolved, .data = binding};
                hooks_add_at(&binding->hook, symbol.start);
                break;
            }
        }
    }
}

void memcpy_binding_init(void) {
    hooks_observe_objects(on_object);
}
