/* Has the installed VEX decode every opcode, and prints each operation and helper that it emits, followed by "rule" or
   "none". It is linked with the tables of rules alone, and never runs a rule. */
#include "rules/amd64/helpers.h"
#include "lookahead/lift.h"

#include <fnmatch.h>
#include <setjmp.h>
#include <stdio.h>
#include <string.h>

static jmp_buf rejected;
static Bool quiet;

Bool VG_(string_match)(const HChar *pattern, const HChar *name) {
    return fnmatch(pattern, name, 0) == 0;
}

void VG_(machine_get_VexArchInfo)(VexArch *arch, VexArchInfo *info) {
    *arch = VexArchAMD64;
    LibVEX_default_VexArchInfo(info);
    info->endness = VexEndnessLE;
    info->hwcaps = VEX_HWCAPS_AMD64_SSE3 | VEX_HWCAPS_AMD64_SSSE3 | VEX_HWCAPS_AMD64_CX16 | VEX_HWCAPS_AMD64_LZCNT |
                   VEX_HWCAPS_AMD64_AVX | VEX_HWCAPS_AMD64_RDTSCP | VEX_HWCAPS_AMD64_BMI | VEX_HWCAPS_AMD64_AVX2 |
                   VEX_HWCAPS_AMD64_RDRAND | VEX_HWCAPS_AMD64_F16C | VEX_HWCAPS_AMD64_RDSEED;
}

Bool rules_are_strict;

IRSB *translate_decode_one(VexTranslateArgs *arguments) {
    VexTranslateResult result;
    VexRegisterUpdates updates;
    return LibVEX_FrontEnd(arguments, &result, &updates);
}

/* VEX asserts on a few encodings that no assembler makes. */
__attribute__((noreturn)) static void reject(void) {
    longjmp(rejected, 1);
}

static void print_for_vex(const HChar *bytes, SizeT size) {
    if (!quiet)
        fwrite(bytes, 1, size, stdout);
}

static void note_op(IROp op) {
    static Bool seen[Iop_LAST];
    if (seen[op])
        return;
    seen[op] = True;
    ppIROp(op);
    printf(" %s\n", rule_has_row(op) ? "rule" : "none");
}

static void note_expression(const IRExpr *e) {
    if (e->tag == Iex_Unop)
        note_op(e->Iex.Unop.op);
    if (e->tag == Iex_Binop)
        note_op(e->Iex.Binop.op);
    if (e->tag == Iex_Triop)
        note_op(e->Iex.Triop.details->op);
    if (e->tag == Iex_Qop)
        note_op(e->Iex.Qop.details->op);
    if (e->tag == Iex_CCall) {
        const HChar *name = e->Iex.CCall.cee->name;
        printf("%s %s\n", name, rule_for_pure_helper(name) != &rule_without_row ? "rule" : "none");
    }
}

/* Returns False if it is no instruction. */
static Bool try_bytes(const UChar *bytes) {
    quiet = True;
    if (setjmp(rejected))
        return False;
    const IRSB *block = lift_instruction(bytes, 0x1000);
    quiet = False;
    for (Int i = 0; i < block->stmts_used; i++) {
        const IRStmt *s = block->stmts[i];
        if (s->tag == Ist_WrTmp)
            note_expression(s->Ist.WrTmp.data);
        if (s->tag == Ist_Dirty) {
            const HChar *name = s->Ist.Dirty.details->cee->name;
            printf("%s %s\n", name, rule_for_dirty_helper(name) != &dirty_rule_without_row ? "rule" : "none");
        }
    }
    return block->jumpkind != Ijk_NoDecode;
}

/* The low bits of an immediate choose among comparisons and rounding modes. */
static void try_immediates(UChar *bytes, UInt at, Bool matters) {
    for (UInt immediate = 0; immediate < (matters ? 8 : 1); immediate++) {
        bytes[at] = 0x0A ^ immediate;
        try_bytes(bytes);
    }
}

/* `start` is all that comes before the opcode. */
static void try_opcodes(const UChar *start, UInt size, Bool has_groups, Bool has_immediates) {
    for (UInt opcode = 0; opcode < 256; opcode++) {
        UChar bytes[40] = {0};
        memcpy(bytes, start, size);
        bytes[size] = opcode;
        Bool is_x87 = size == 0 && opcode >= 0xD8 && opcode <= 0xDF;
        for (UInt modrm = 0; modrm < 256; modrm++) {
            /* A register or memory with an index byte, and every field in the middle if that extends the opcode. */
            UInt form = modrm & 0xC7;
            Bool is_special = is_x87 || (has_groups && opcode == 0x01);
            if (!is_special && ((form != 0xC2 && form != 0x04) || (!has_groups && (modrm & 0x38) != 0x08)))
                continue;
            bytes[size + 1] = modrm;
            try_immediates(bytes, size + 2, has_immediates || opcode == 0xC2);
        }
    }
}

static void try_legacy(void) {
    static const char *const prefixes[] = {"", "\x66", "\xF2", "\xF3", "\xF0"};
    static const char *const maps[] = {"", "\x0F", "\x0F\x38", "\x0F\x3A"};
    for (UInt i = 0; i < 5 * 2 * 4; i++) {
        char start[8];
        UInt size = sprintf(start, "%s%s%s", prefixes[i % 5], i / 5 % 2 ? "\x48" : "", maps[i / 10]);
        try_opcodes((const UChar *)start, size, i / 10 < 2, i / 10 == 3);
    }
}

static void try_vex(void) {
    for (UInt map = 1; map <= 3; map++) {
        /* The width, the length and the implied prefix. The extra register is number 0, which also stands for none. */
        for (UInt i = 0; i < 16; i++)
            try_opcodes((const UChar[]){0xC4, 0xE0 | map, (i & 8) << 4 | 0x78 | (i & 7)}, 3, map < 3, map == 3);
    }
}

int main(void) {
    VexControl control;
    LibVEX_default_VexControl(&control);
    control.guest_max_insns = 1;
    control.guest_chase = False;
    control.iropt_unroll_thresh = 0;
    LibVEX_Init(reject, print_for_vex, 0, &control);
    try_legacy();
    try_vex();
    return 0;
}
