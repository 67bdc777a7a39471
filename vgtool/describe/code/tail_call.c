#include "code/tail_call.h"

#include "code/function.h"

enum { LONGEST_CHAIN = 3 };

const char *tail_call_filler(Code inner) {
    static const char *const fillers[] = {"calloc", "strdup", "strndup"};
    uint64_t start;
    const char *symbol = inner.module != NULL && module_is_runtime(inner.module) ? module_symbol(inner, &start) : NULL;
    for (size_t i = 0; symbol != NULL && i < COUNT_OF(fillers); i++) {
        if (strstr(symbol, fillers[i]) != NULL)
            return fillers[i];
    }
    return NULL;
}

static bool is_allocator(const char *import, Code inner) {
    const char *filler = tail_call_filler(inner);
    if (filler != NULL)
        return equal(import, filler);
    return is_one_of(import, WORDS("malloc", "realloc", "memalign", "aligned_alloc", "posix_memalign")) ||
           starts_with_one_of(import, WORDS("_Znwm", "_Znam"));
}

static const AsmInstruction *only_jump_to(Function *from, Code inner, int chain);

static bool arrives(const AsmInstruction *jump, Code inner, int chain) {
    Callee callee = instruction_callee(jump);
    Function *function = function_at(callee.code);
    if (function == NULL)
        return module_is_runtime(inner.module) && is_allocator(callee.import, inner);
    bool is_inner = function->module == inner.module && scope_covers(function_body(function), inner.address);
    return is_inner || (chain < LONGEST_CHAIN && only_jump_to(function, inner, chain + 1) != NULL);
}

static const AsmInstruction *only_jump_to(Function *from, Code inner, int chain) {
    const CodeScope *body = function_body(from);
    const AsmInstruction *found = NULL;
    AsmInstructions all = function_instructions(from);
    FOR_EACH(item, all) {
        const AsmInstruction *at = *item;
        bool leaves = at->right.kind != OPERAND_CONSTANT || !scope_covers(body, at->right.value);
        if (!instruction_is_jump(at) || !leaves || !arrives(at, inner, chain))
            continue;
        if (found != NULL)
            return NULL;
        found = at;
    }
    return found;
}

Code tail_call_between(Code inner, Code caller) {
    bool is_users = inner.module != NULL && caller.module != NULL && !module_is_runtime(caller.module);
    Function *function = is_users ? function_at(caller) : NULL;
    const AsmInstruction *call = function != NULL ? function_instruction_over(function, caller.address) : NULL;
    Function *callee = call != NULL ? function_at(instruction_callee(call).code) : NULL;
    if (callee == NULL || (callee->module == inner.module && scope_covers(function_body(callee), inner.address)))
        return (Code){NULL, 0};
    const AsmInstruction *jump = only_jump_to(callee, inner, 1);
    return jump != NULL ? (Code){jump->code.module, jump->next - 1} : (Code){NULL, 0};
}
