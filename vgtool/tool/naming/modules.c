#include "naming/modules.h"

#include "pub_tool_debuginfo.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_xarray.h"

#include "naming/describer.h"
#include "vgcore/debuginfo.h"

static XArray *modules;

static Module module_of(const DebugInfo *object) {
    Addr text_start = VG_(DebugInfo_get_text_avma)(object) - VG_(DebugInfo_get_text_bias)(object);
    return (Module){naming_intern(VG_(DebugInfo_get_filename)(object)),
                    {text_start, VG_(DebugInfo_get_text_size)(object)}};
}

const Module *module_numbered(UInt number) {
    return VG_(indexXA)(modules, number - 1);
}

static UInt number_of(const Module *module) {
    for (UInt number = VG_(sizeXA)(modules); number > 0; number--) {
        const Module *earlier = module_numbered(number);
        if (earlier->path == module->path && earlier->facts.text_size == module->facts.text_size)
            return number;
    }
    return 0;
}

UInt modules_update(void) {
    static UInt generation;
    if (modules == NULL)
        modules = VG_(newXA)(VG_(malloc), "naming.modules", VG_(free), sizeof(Module));
    else if (generation == core_debug_info_generation())
        return VG_(sizeXA)(modules);
    generation = core_debug_info_generation();
    for (const DebugInfo *object = VG_(next_DebugInfo)(NULL); object != NULL; object = VG_(next_DebugInfo)(object)) {
        Module module = module_of(object);
        if (module.facts.text_size != 0 && number_of(&module) == 0)
            VG_(addToXA)(modules, &module);
    }
    return VG_(sizeXA)(modules);
}

static CodeAddress address_in(const DebugInfo *object, Addr a) {
    if (object == NULL)
        return (CodeAddress){0, 0};
    Module module = module_of(object);
    return (CodeAddress){number_of(&module), a - VG_(DebugInfo_get_text_bias)(object)};
}

CodeAddress module_of_code(DiEpoch epoch, Addr ip) {
    return address_in(VG_(find_DebugInfo)(epoch, ip), ip);
}

CodeAddress module_of_constant(DiEpoch epoch, Addr a) {
    const DebugInfo *found = NULL;
    for (Addr limit = a; found == NULL && limit != 0;) {
        Addr nearest = 0;
        for (const DebugInfo *object = VG_(next_DebugInfo)(NULL); object != NULL;
             object = VG_(next_DebugInfo)(object)) {
            Addr text = VG_(DebugInfo_get_text_avma)(object);
            if (text < limit && text > nearest)
                nearest = text;
        }
        found = VG_(find_DebugInfo)(epoch, nearest);
        limit = nearest;
    }
    return address_in(found, a);
}
