#include "answer/watch_answer.h"

#include "answer/wire.h"
#include "watch/watch.h"

/* Start-up code brings a little debug information into a program that has none of its own. */
static bool has_own_units(ElfModule *module) {
    Dwarf *dwarf = module_dwarf(module);
    Dwarf_Die unit;
    for (Dwarf_CU *next = NULL; dwarf != NULL && dwarf_get_units(dwarf, next, &next, NULL, NULL, &unit, NULL) == 0;) {
        if (die_number(&unit, DW_AT_language, 0) != DW_LANG_Mips_Assembler)
            return true;
    }
    return false;
}

void answer_module(ElfModule *module) {
    wire_put_number(module == NULL || module_is_runtime(module) ? MODULE_OF_RUNTIME
                    : has_own_units(module)                     ? MODULE_DESCRIBED
                                                                : MODULE_UNDESCRIBED);
}

/* Code that no function describes is passed over a symbol at a time. */
static CodeRange range_around(const Function *function, Code code) {
    enum { FUNCTION_ALIGNMENT = 16 };
    for (size_t i = 0; function != NULL && i < function_body(function)->spans.count; i++) {
        CodeRange span = function_body(function)->spans.items[i];
        if (span.low <= code.address && code.address < span.high)
            return span;
    }
    const ElfSymbol *symbol = module_symbol_over(code);
    if (symbol != NULL)
        return (CodeRange){symbol->start, symbol->start + symbol->size};
    Code end = {code.module, code.address + 1};
    while (end.address % FUNCTION_ALIGNMENT != 0 && module_symbol_over(end) == NULL)
        end.address++;
    return (CodeRange){code.address, end.address};
}

void answer_watches(Code code) {
    bool of_lifetimes = wire_take_number() != 0;
    bool of_arguments = wire_take_number() != 0;
    Function *function = function_at(code);
    CodeRange range = range_around(function, code);
    FoundWatches watches = function != NULL ? watches_of(function, of_lifetimes, of_arguments) : (FoundWatches){0};
    wire_put_number(range.low);
    wire_put_number(range.high);
    wire_put_number(function != NULL);
    wire_put_number(watches.count);
    FOR_EACH(watch, watches) {
        wire_put(&watch->facts, sizeof watch->facts);
        wire_put_string(watch->name);
        if (watch->facts.n_members != 0)
            wire_put(watch->members, watch->facts.n_members * sizeof *watch->members);
    }
    free(watches.items);
}
