#include "watch/watch.h"

/* Other compilers and languages may keep data where these would not. */
static bool is_from_known_compiler(const Function *function) {
    const char *producer = function_producer(function);
    return language_of_die(&function_body(function)->die) == LANGUAGE_C &&
           (starts_with_one_of(producer, WORDS("GNU C", "GNU GIMPLE")) || function_is_clangs(function));
}

/* gcc gives a function another symbol when it changes its parameters, and clang does not. */
static bool receives_object(Function *function, const PlainFunction *plain) {
    return plain != NULL || !function_is_clangs(function) ||
           (function->variables.count != 0 &&
            function_receives_in(function, function->variables.items, FIRST_ARGUMENT));
}

static void watch_destructor(FoundWatches *watches, Function *function, const PlainFunction *plain) {
    Dwarf_Die *die = (Dwarf_Die *)&function_body(function)->die;
    const char *symbol = function_symbol(function);
    const char *ending = symbol != NULL ? strrchr(symbol, 'D') : NULL;
    Dwarf_Die class;
    if (!starts_with(dwarf_diename(die), "~") || !starts_with_one_of(ending, WORDS("D1", "D2")) ||
        starts_with(symbol, "_ZT") || !die_parent(die, &class) || !die_is_class(&class) ||
        !receives_object(function, plain))
        return;
    uint64_t entry = function_entry(function);
    watch_add_object(watches,
                     (FoundWatch){{WATCH_DESTRUCTOR, entry, entry, .reg = FIRST_ARGUMENT},
                                  .type = type_from(function->module, &class)},
                     starts_with(ending, "D2"));
}

FoundWatches watches_of(Function *function, bool of_lifetimes, bool of_arguments) {
    FoundWatches watches = {0};
    if (!is_from_known_compiler(function))
        return watches;
    const PlainFunction *plain = plain_function(function);
    if (of_lifetimes) {
        /* The standard library lets no pointer to its locals out, and its many small calls would cost much. */
        bool is_users = !routine_is_library(function_body(function));
        bool has_fixed_slots = plain != NULL && !plain->is_realigned;
        watch_destructor(&watches, function, plain);
        if (is_users)
            watch_returns(&watches, function, has_fixed_slots ? plain : NULL);
        if (has_fixed_slots && is_users)
            watch_scopes(&watches, plain);
        if (plain != NULL)
            watch_placements(&watches, plain);
        if (has_fixed_slots)
            watch_unused_stack(&watches, plain);
    }
    if (of_arguments)
        watch_arguments(&watches, function, plain);
    return watches;
}

FoundWatch watch_of_object(Code place) {
    Function *function = function_at(place);
    FoundWatch found = {.type = NULL};
    FoundWatches watches = function != NULL ? watches_of(function, true, false) : (FoundWatches){0};
    FOR_EACH(watch, watches) {
        if (watch->facts.place == place.address && watch->type != NULL)
            found = *watch;
    }
    free(watches.items);
    return found;
}
