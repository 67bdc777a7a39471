/* Apache Arrow's buffers come from a copy of mimalloc or jemalloc inside its library, which maps zeroed memory and
   recycles it unseen. The virtual functions of those MemoryPools are hooked, so that each buffer is a fresh block. */
#include "frameworks/adapter.h"

#include "pub_tool_libcbase.h"
#include "pub_tool_libcproc.h"

#include "base/buffer.h"
#include "frameworks/cxx.h"
#include "naming/rtti.h"
#include "hooks/hooks.h"
#include "memory/object.h"
#include "shadow/shadow.h"
#include "vgcore/client.h"

/* MemoryPool's virtual functions after its destructor, since Arrow 11:
     Status Allocate(int64_t size, int64_t alignment, uint8_t **out)
     Status Reallocate(int64_t old_size, int64_t new_size, int64_t alignment, uint8_t **buffer)
     void Free(uint8_t *buffer, int64_t size, int64_t alignment) */
enum { SLOT_ALLOCATE = 2, SLOT_REALLOCATE, SLOT_FREE };
#define SYMBOL_WITH_THAT_SIGNATURE "_ZN5arrow15ProxyMemoryPool8AllocateEllPPh"

/* The libraries whose pools have not been looked for yet. A process may have several copies of Arrow. */
enum { MAX_WAITING = 8 };
static Addr waiting_text[MAX_WAITING];

static void cannot_see(const HChar *reason) {
    if (!string_equals(VG_(getenv)("ARROW_DEFAULT_MEMORY_POOL"), "system"))
        adapter_hidden_pool("Arrow", reason, "Set ARROW_DEFAULT_MEMORY_POOL=system");
}

/* A Status is a null pointer for success. */
static Bool has_succeeded(const HookCall *call) {
    return cxx_read_pointer(call->result_address) == 0;
}

/* The first `kept` bytes keep their definedness. */
static void begin_buffer(HookCall *call, Addr buffer, SizeT size, SizeT kept) {
    if (size == 0 || !client_is_mapped(buffer, size))
        return;
    region_add(call->tid, &(Object){OBJECT_POOL, buffer, size, .born = trace_at(call->tid, &call->entry)});
    if (size > kept)
        shadow_mark_fresh(buffer + kept, size - kept);
}

/* The allocator keeps its own records in free memory, and may count on what the kernel has zeroed. */
static void end_buffer(Addr buffer, SizeT size) {
    if (size == 0 || !client_is_mapped(buffer, size))
        return;
    region_remove(buffer, size);
    shadow_mark_defined(buffer, size);
}

static void after_allocate(HookCall *call) {
    const UWord *parameters = &call->arguments[1];
    if (has_succeeded(call))
        begin_buffer(call, cxx_read_pointer(parameters[2]), parameters[0], 0);
}

static ULong instance_at(Addr a) {
    const Object *region = region_at(a);
    return region != NULL ? region->instance : 0;
}

static Bool on_reallocate(HookCall *call) {
    call->saved[0] = cxx_read_pointer(call->arguments[4]);
    call->saved[1] = instance_at(call->saved[0]);
    return True;
}

/* Another thread may have been given the old bytes by now. */
static void after_reallocate(HookCall *call) {
    const UWord *parameters = &call->arguments[1];
    Addr old = call->saved[0], buffer = cxx_read_pointer(parameters[3]);
    SizeT old_size = parameters[0], size = parameters[1];
    if (!has_succeeded(call))
        return;
    if (buffer == old && size < old_size)
        end_buffer(old + size, old_size - size);
    else if (buffer != old && instance_at(old) == call->saved[1])
        end_buffer(old, old_size);
    begin_buffer(call, buffer, size, old_size);
}

static Bool on_free(HookCall *call) {
    end_buffer(call->arguments[1], call->arguments[2]);
    return False;
}

static Bool hook_pool(Addr code, const HChar *class_name) {
    static const Hook hooks[] = {
        [SLOT_ALLOCATE] = {.on_return = after_allocate, .returns_in_memory = True},
        [SLOT_REALLOCATE] = {.on_entry = on_reallocate, .on_return = after_reallocate, .returns_in_memory = True},
        [SLOT_FREE] = {.on_entry = on_free},
    };
    Addr vtable = rtti_find_vtable(code, class_name);
    if (vtable == 0 || rtti_virtual_function(vtable, SLOT_FREE) == 0)
        return False;
    for (UInt slot = SLOT_ALLOCATE; slot <= SLOT_FREE; slot++)
        hooks_add_at(&hooks[slot], rtti_virtual_function(vtable, slot));
    return True;
}

/* A build may have neither allocator. Its system pool uses malloc, and needs no hook. */
static void hook_pools(Addr code) {
    static const HChar *const classes[] = {"N5arrow18MimallocMemoryPoolE", "N5arrow18JemallocMemoryPoolE",
                                           "N5arrow23MimallocDebugMemoryPoolE", "N5arrow23JemallocDebugMemoryPoolE"};
    Bool is_known = False;
    for (UInt i = 0; i < sizeof classes / sizeof classes[0]; i++)
        is_known |= hook_pool(code, classes[i]);
    if (!is_known && rtti_find_vtable(code, "N5arrow16SystemMemoryPoolE") == 0)
        cannot_see("its memory pools were not found");
}

/* Vtables can be read only once the library's code runs. */
static Bool on_first_use(HookCall *call) {
    const DebugInfo *object = VG_(find_DebugInfo)(VG_(current_DiEpoch)(), call->entry.ip);
    for (UInt i = 0; i < MAX_WAITING && object != NULL; i++) {
        if (waiting_text[i] == VG_(DebugInfo_get_text_avma)(object)) {
            waiting_text[i] = 0;
            hook_pools(call->entry.ip);
        }
    }
    return False;
}

static void on_object(const DebugInfo *object) {
    if (hooks_find_symbol(object, "_ZN5arrow19default_memory_poolEv") == 0)
        return;
    UInt place = 0;
    while (place < MAX_WAITING && waiting_text[place] != 0)
        place++;
    if (hooks_find_symbol(object, SYMBOL_WITH_THAT_SIGNATURE) == 0)
        cannot_see("this version's MemoryPool is not recognised");
    else if (place == MAX_WAITING)
        cannot_see("too many copies of it are loaded");
    else
        waiting_text[place] = VG_(DebugInfo_get_text_avma)(object);
}

static void init(void) {
    static const Hook hooks[] = {
        {.symbol = "_ZN5arrow19default_memory_poolEv", .on_entry = on_first_use},
        {.symbol = "_ZN5arrow20??malloc_memory_poolE*", .on_entry = on_first_use},
        {.symbol = "_ZN5arrow14AllocateBufferE*", .on_entry = on_first_use},
        {.symbol = "_ZN5arrow23AllocateResizableBufferE*", .on_entry = on_first_use},
    };
    hooks_observe_objects(on_object);
    for (UInt i = 0; i < sizeof hooks / sizeof hooks[0]; i++)
        hooks_add(&hooks[i]);
}

const Adapter arrow_adapter = {.init = init};
