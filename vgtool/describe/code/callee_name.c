#include "code/callee_name.h"

static char *strip_brackets(const char *name) {
    char *plain = format("%s", name != NULL ? name : "");
    char *end = plain;
    int depth = 0;
    for (const char *c = plain; *c != '\0'; c++) {
        if (strchr("<([{", *c) != NULL)
            depth++;
        else if (strchr(">)]}", *c) != NULL && depth > 0)
            depth--;
        else if (depth == 0)
            *end++ = *c;
    }
    *end = '\0';
    return plain;
}

const char *name_without_brackets(const char *name) {
    return strip_brackets(name);
}

const char *short_name(const char *name) {
    char *plain = strip_brackets(name);
    plain[strcspn(plain, ".@")] = '\0'; /* a clone's suffix, or a symbol's version */
    const char *last = "";
    char *rest;
    for (const char *word = strtok_r(plain, ": &*", &rest); word != NULL; word = strtok_r(NULL, ": &*", &rest)) {
        if (starts_with(word, "operator") && (word[8] == '\0' || strchr("+-/%^|~!=,>", word[8]) != NULL))
            return starts_with(rest, "new") ? "new" : "operator";
        if (!is_one_of(word, WORDS("const", "volatile")))
            last = word;
    }
    return last;
}

/* A client request's stack is taken at the instruction after it. */
static bool follows_request(Code code) {
    size_t size;
    const uint8_t *bytes = module_bytes((Code){code.module, code.address - REQUEST_END_BYTES}, &size);
    return bytes != NULL && size >= REQUEST_END_BYTES && arch_ends_request(bytes);
}

static bool stays_in_function(const AsmInstruction *jump) {
    uint64_t from;
    uint64_t to;
    return module_symbol(jump->code, &from) != NULL &&
           module_symbol((Code){jump->code.module, jump->right.value}, &to) != NULL &&
           to != (uint64_t)jump->right.value;
}

const char *callee_name(const AsmInstruction *instruction) {
    bool is_jump = instruction_is_jump(instruction);
    if (!is_jump && instruction->operation != OP_CALL)
        return follows_request(instruction->code) ? "(request)" : NULL;
    if (is_jump && instruction->right.kind == OPERAND_CONSTANT && stays_in_function(instruction))
        return NULL;
    Callee callee = instruction_callee(instruction);
    uint64_t start;
    const char *symbol = callee.import;
    if (symbol == NULL && callee.code.module != NULL)
        symbol = module_symbol(callee.code, &start);
    if (is_jump && (symbol == NULL || strstr(symbol, ".cold") != NULL))
        return NULL;
    return short_name(symbol != NULL ? demangle(symbol) : NULL);
}
