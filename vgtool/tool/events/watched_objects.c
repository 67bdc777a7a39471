#include "events/watched_objects.h"

#include "pub_tool_libcbase.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_mallocfree.h"

#include "hooks/hook_sites.h"
#include "instrument/watch.h"
#include "lifetime/lifetime.h"
#include "naming/naming.h"
#include "output/json.h"
#include "output/report_file.h"
#include "output/run.h"
#include "shadow/thread.h"
#include "vgcore/debuginfo.h"

static Bool on_destructor_entry(HookCall *call) {
    for (const Watch *watch = watches_at(call->entry.ip); watch != NULL; watch = watch->also) {
        if (watch->facts.kind == WATCH_DESTRUCTOR)
            call->saved[0] = (UWord)watch;
    }
    return call->saved[0] != 0;
}

static void on_destructor_return(HookCall *call) {
    lifetime_on_destroyed((const Watch *)call->saved[0], call->arguments[0], &call->entry);
}

static const Hook destructor_hook = {.on_entry = on_destructor_entry, .on_return = on_destructor_return};

/* Unoptimised code leaves a std::string's destructor to libstdc++, which no debug information describes. The ABI fixes
   its size, and it has no padding. */
static const Watch string_watch = {.facts = {WATCH_DESTRUCTOR, .size = 4 * sizeof(UWord)}, .name = "std::string"};

static Bool on_string_destructor_entry(HookCall *call) {
    Addr return_address;
    call->saved[0] = (UWord)&string_watch;
    return arch_read_return_address(thread_get(call->tid)->guest, &return_address) && watches_cover(return_address - 1);
}

static const Hook string_hook = {.on_entry = on_string_destructor_entry, .on_return = on_destructor_return};

static void hook_string_destructor(const DebugInfo *runtime) {
    Addr function = hooks_find_symbol(runtime, "_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEED1Ev");
    if (function != 0)
        hook_sites_add(function, &string_hook);
}

/* The length of what comes before "D1" or "D2" in the symbol of a destructor that does not free, or 0. */
static SizeT class_name_length(const HChar *symbol) {
    const HChar *ending = string_starts_with(symbol, "_Z") ? VG_(strrchr)(symbol, 'D') : NULL;
    Bool is_destructor = ending != NULL && (ending[1] == '1' || ending[1] == '2') &&
                         (string_equals(ending + 2, "Ev") || ending[2] == 'B');
    return is_destructor ? ending - symbol : 0;
}

/* The compiler or the linker may fold functions with the same code into one. Its object's class is then unknown. */
static Bool is_destructor_of_one_class(const Symbol *symbol) {
    SizeT length = symbol->is_code ? class_name_length(symbol->name) : 0;
    for (const HChar **alias = symbol->aliases; length != 0 && alias != NULL && *alias != NULL; alias++) {
        if (!VG_STREQN(length + 1, *alias, symbol->name))
            return False;
    }
    return length != 0;
}

static const HChar *option_text(void) {
    return !check_is_on(CHECK_ARGUMENTS)  ? "--check=lifetime"
           : !check_is_on(CHECK_LIFETIME) ? "--check=arguments"
                                          : "--check=lifetime,arguments";
}

static void write_notice(const DebugInfo *program) {
    Buffer *text = buffer_new();
    buffer_add_escaped(text, VG_(DebugInfo_get_filename)(program), ESCAPE_LINE);
    VG_(xaprintf)(text, " has no debug information, so %s leaves its code alone. Build it with -g.", option_text());
    VG_(umsg)("%s\n", buffer_string(text));
    Buffer *record = report_file_begin("notice");
    json_string(record, "kind", "no_debug_information");
    json_string(record, "message", buffer_string(text));
    report_file_commit(record);
    buffer_free(text);
}

/* The main program is loaded with the loader, before any library. */
static void observe(const DebugInfo *object) {
    static Bool has_seen_program;
    ModuleState state = watches_module_state(object);
    if (state == MODULE_UNDESCRIBED && !has_seen_program)
        write_notice(object);
    has_seen_program |= state != MODULE_OF_RUNTIME;
    if (state == MODULE_OF_RUNTIME && check_is_on(CHECK_LIFETIME))
        hook_string_destructor(object);
    if (state != MODULE_DESCRIBED || !check_is_on(CHECK_LIFETIME))
        return;
    for (UInt i = 0, count = core_symbol_count(object); i < count; i++) {
        Symbol symbol;
        core_symbol(object, i, &symbol);
        if (is_destructor_of_one_class(&symbol))
            hook_sites_add(symbol.start, &destructor_hook);
    }
}

void watched_objects_fini(void) {
    if (watches_are_on() && naming_trouble() != NULL)
        report_fault("%s needs the describer, and has missed some code. %s", option_text(), naming_trouble());
}

void watched_objects_init(void) {
    if (watches_are_on())
        hooks_observe_objects(observe);
}
