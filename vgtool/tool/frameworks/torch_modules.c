/* A module is noticed when its __dict__ is asked for, as it is whenever it gets a parameter, a buffer or a child. Its
   allocation cannot be hooked, since optimised interpreters inline that. All classes that are defined in Python share
   the C function that gives __dict__. It has no exported symbol, so it is taken from the next class that is defined. */
#include "frameworks/torch_modules.h"

#include "pub_tool_mallocfree.h"
#include "pub_tool_oset.h"

#include "frameworks/cpython.h"
#include "frameworks/cpython_objects.h"
#include "hooks/hooks.h"

static XArray *modules; /* some may have died */
static OSet *listed;

static Bool is_module(Addr object) {
    return cpython_is_alive(object) && cpython_type_inherits(cpython_type_of(object), "Module");
}

const XArray *torch_modules(void) {
    if (modules == NULL)
        return NULL;
    Word kept = 0;
    for (Word i = 0; i < VG_(sizeXA)(modules); i++) {
        Addr module = *(Addr *)VG_(indexXA)(modules, i);
        if (is_module(module))
            *(Addr *)VG_(indexXA)(modules, kept++) = module;
        else
            VG_(OSetWord_Remove)(listed, module);
    }
    VG_(dropTailXA)(modules, VG_(sizeXA)(modules) - kept);
    return modules;
}

static void add(Addr module) {
    enum { FEW_MODULES = 1024 };
    static Word prune_at = FEW_MODULES;
    if (VG_(OSetWord_Contains)(listed, module))
        return;
    if (VG_(sizeXA)(modules) >= prune_at)
        prune_at = 2 * VG_(sizeXA)(torch_modules()) + FEW_MODULES;
    VG_(OSetWord_Insert)(listed, module);
    VG_(addToXA)(modules, &module);
}

static Bool on_dict_access(HookCall *call) {
    if (is_module(call->arguments[0]))
        add(call->arguments[0]);
    return False;
}

static void after_class_definition(HookCall *call) {
    static const Hook hook = {.on_entry = on_dict_access};
    static Addr getter;
    if (getter == 0 && (getter = cpython_type_dict_getter(call->result)) != 0)
        hooks_add_at(&hook, getter);
}

void torch_modules_begin(void) {
    static const Hook hook = {.on_return = after_class_definition};
    if (modules != NULL || cpython_layout() == NULL)
        return;
    modules = VG_(newXA)(VG_(malloc), "tensor.pytorch.modules", VG_(free), sizeof(Addr));
    listed = VG_(OSetWord_Create)(VG_(malloc), "tensor.pytorch.modules", VG_(free));
    hooks_add_at(&hook, cpython_type_constructor(cpython_type_type()));
}
