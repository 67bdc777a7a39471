/* What fingerprints need to know of amd64 code. */
#include "arch/arch.h"

#include <capstone.h>

#include "base/support.h"

enum { FOLLOWING_INSTRUCTIONS = 24, LONGEST_INSTRUCTION_BYTES = 15, SHORTEST_ADDRESS_DIGITS = 4 };

/* Operands count unless they hold an address, which any change to the program may move. */
static bool has_address(const cs_insn *instruction) {
    if (instruction->mnemonic[0] == 'j' || strstr(instruction->mnemonic, "call") || strstr(instruction->op_str, "rip"))
        return true;
    for (const char *number = instruction->op_str; (number = strstr(number, "0x")) != NULL; number += 2) {
        if (strspn(number + 2, "0123456789abcdef") >= SHORTEST_ADDRESS_DIGITS)
            return true;
    }
    return false;
}

uint64_t arch_hash_instructions(const uint8_t *bytes, size_t size) {
    static csh decoder;
    if (decoder == 0 && cs_open(CS_ARCH_X86, CS_MODE_64, &decoder) != CS_ERR_OK)
        return 0;
    cs_insn *decoded;
    size = MIN(size, (size_t)FOLLOWING_INSTRUCTIONS * LONGEST_INSTRUCTION_BYTES);
    size_t count = cs_disasm(decoder, bytes, size, 0, FOLLOWING_INSTRUCTIONS, &decoded);
    uint64_t hash = 0;
    /* What follows a return may be another function. */
    for (size_t i = 0; i < count && decoded[i].id != X86_INS_RET; i++)
        hash = hash_string(hash_string(hash, decoded[i].mnemonic), has_address(&decoded[i]) ? NULL : decoded[i].op_str);
    if (count > 0)
        cs_free(decoded, count);
    return hash;
}

bool arch_ends_request(const uint8_t bytes[REQUEST_END_BYTES]) {
    return memcmp(bytes + 1, "\x48\x87\xDB", REQUEST_END_BYTES - 1) == 0; /* xchg %rbx, %rbx */
}
