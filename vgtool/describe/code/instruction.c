#include "code/instruction.h"

const AsmInstruction *instruction_at(Code code) {
    if (code.module == NULL)
        return NULL;
    AsmInstruction *instruction = map_get(&code.module->instructions, code.address);
    size_t size;
    const uint8_t *bytes = instruction == NULL ? module_bytes(code, &size) : NULL;
    AsmInstruction decoded;
    if (bytes != NULL && arch_decode(code, bytes, size, &decoded)) {
        instruction = lasting_copy(&decoded, sizeof decoded);
        map_put(&code.module->instructions, code.address, instruction);
    }
    return instruction;
}

const AsmOperand *instruction_memory(const AsmInstruction *instruction) {
    const AsmOperand *operand = instruction->right.kind == OPERAND_MEMORY ? &instruction->right : &instruction->left;
    return operand->kind == OPERAND_MEMORY && instruction->operation != OP_ADDRESS ? operand : NULL;
}

bool instruction_writes_memory(const AsmInstruction *instruction) {
    /* An operation that is not known has its target in its one operand too, if it only reads that. */
    bool has_input = instruction->operation != OP_OTHER || instruction->right.kind != OPERAND_MEMORY;
    return instruction->target.kind == OPERAND_MEMORY && instruction->operation <= OP_PAIR && has_input;
}

Callee instruction_callee(const AsmInstruction *call) {
    Callee callee = {NULL, {NULL, 0}};
    Code entry = {call->code.module, operand_is_fixed_address(&call->right) ? call->right.value : 0};
    if (call->right.kind == OPERAND_CONSTANT) {
        callee.code = (Code){call->code.module, call->right.value};
        size_t size;
        const uint8_t *bytes = module_bytes(callee.code, &size);
        entry.address = bytes != NULL ? arch_stub_entry(callee.code, bytes, size) : 0;
    }
    callee.import = entry.address != 0 ? module_import(entry) : NULL;
    if (callee.import != NULL && !module_find_export(callee.import, &callee.code))
        callee.code.module = NULL;
    return callee;
}

static bool never_returns(const AsmInstruction *call) {
    const char *name = instruction_callee(call).import;
    return is_one_of(name, WORDS("abort", "exit", "_exit", "err", "errx", "__assert_fail", "__stack_chk_fail",
                                 "_Unwind_Resume", "__cxa_throw", "__cxa_rethrow", "_ZSt9terminatev")) ||
           (name != NULL && strstr(name, "_throw_") != NULL);
}

int instruction_successors(const AsmInstruction *instruction, uint64_t successors[2]) {
    AsmOperation operation = instruction->operation;
    int count = 0;
    if (operation != OP_JUMP && operation != OP_RETURN && operation != OP_TRAP &&
        !(operation == OP_CALL && never_returns(instruction)))
        successors[count++] = instruction->next;
    if (instruction_is_jump(instruction) && instruction->right.kind == OPERAND_CONSTANT)
        successors[count++] = instruction->right.value;
    return count;
}

bool slot_at(Code code, int reg, int64_t offset, FrameSlot *slot) {
    *slot = (FrameSlot){reg, offset};
    if (reg != STACK_POINTER && reg != FRAME_POINTER)
        return reg == CFA;
    int cfa_register;
    int64_t cfa_offset;
    /* Only a function that realigns its stack has no simple rule, and it keeps a frame pointer. */
    if (!module_frame_rule(code, &cfa_register, &cfa_offset))
        return true;
    if (reg == cfa_register)
        *slot = (FrameSlot){CFA, offset - cfa_offset};
    return reg == cfa_register || reg == STACK_POINTER;
}

bool slot_of_operand(Code code, const AsmOperand *operand, FrameSlot *slot) {
    return operand->kind == OPERAND_MEMORY && operand->index == NO_REGISTER &&
           slot_at(code, operand->reg, operand->value, slot);
}
