#include "code/bare_code.h"

#include "code/callee_name.h"

/* The instruction at `code`, while that is still in the function which begins at `start`. */
static const AsmInstruction *instruction_within(Code code, uint64_t start) {
    uint64_t found;
    return module_symbol(code, &found) != NULL && found == start ? instruction_at(code) : NULL;
}

uint64_t bare_code_mark(Code code, bool is_top) {
    uint64_t start;
    const char *symbol = code.module != NULL ? module_symbol(code, &start) : NULL;
    const AsmInstruction *own = symbol != NULL ? instruction_at((Code){code.module, start}) : NULL;
    while (own != NULL && own->next <= code.address)
        own = instruction_within((Code){code.module, own->next}, start);
    const char *callee = own != NULL ? callee_name(own) : NULL;
    uint64_t mark = hash_string(0, symbol);
    if (callee == NULL) {
        size_t size;
        const uint8_t *bytes = module_bytes((Code){code.module, code.address + !is_top}, &size);
        return hash_number(mark, bytes != NULL ? arch_hash_instructions(bytes, size) : 0);
    }

    uint64_t rank = 0;
    uint64_t count = 0;
    for (const AsmInstruction *at = instruction_at((Code){code.module, start}); at != NULL;
         at = instruction_within((Code){code.module, at->next}, start)) {
        bool is_sibling = equal(callee, callee_name(at));
        count += is_sibling;
        rank += is_sibling && at->next < own->next;
    }
    return hash_number(hash_number(hash_string(mark, callee), rank), count);
}
