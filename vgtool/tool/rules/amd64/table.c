/* The rule for each helper function that VEX calls for amd64 instructions. */
#include "rules/amd64/helpers.h"

#include "pub_tool_seqmatch.h"

typedef struct {
    const HChar *name; /* a pattern */
    Rule rule;
} Row;

static const Row pure_rows[] = {
    {"amd64g_calculate_condition", {rule_condition, .needs_values = 0x1F}},
    {"amd64g_calculate_rflags_all", {rule_flags, .needs_values = 0xF}},
    {"amd64g_calculate_rflags_c", {rule_flags, .needs_values = 0xF, .variant = 1}},
    {"amd64g_calculate_RC?", {rule_rotate_with_carry, .needs_values = 0xA}},
    {"amd64g_calculate_pdep", {rule_deposit, .needs_values = 2}},
    {"amd64g_calculate_pext", {rule_extract_bits, .needs_values = 2}},
    {"amd64g_calculate_pclmul", {rule_carryless_multiply, .needs_values = 7}},
    {"amd64g_calculate_mmx_pmaddwd", {rule_dot_product, .needs_values = 3, .lane_bits = 32}},
    {"amd64g_calculate_mmx_psadbw", {rule_opaque, .lane_bits = 11}},
    {"amd64g_calculate_sse_phminposuw", {rule_opaque, .lane_bits = 19}},
    {"*g_calc_mpsadbw", {rule_sliding_distances, .needs_values = 0x10}},
    {"amd64g_calc_crc32?", {rule_opaque, .lane_bits = 32}},
    {"amd64g_calculate_FXAM", {rule_opaque, .lane_bits = 15}},
    {"x86amd64g_calculate_FXTRACT", {rule_opaque, .lane_bits = 64}},
    {"amd64g_check_fldcw", {rule_rounding_mode, .variant = 10}},
    {"amd64g_check_ldmxcsr", {rule_rounding_mode, .variant = 13}},
    {"amd64g_create_fpucw", {rule_opaque, .lane_bits = 16}},
    {"amd64g_create_mxcsr", {rule_opaque, .lane_bits = 16}},
    {0},
};

static const Row dirty_rows[] = {
    {"amd64g_dirtyhelper_CPUID_*", {.run = rule_cpuid}},
    {"amd64g_dirtyhelper_PCMPxSTRx", {rule_compare_strings, .needs_values = 0x3E}},
    {"amd64g_dirtyhelper_AES", {rule_aes_round, .needs_values = 0x1E}},
    {"amd64g_dirtyhelper_AESKEYGENASSIST", {rule_aes_key, .needs_values = 0xC}},
    {"amd64g_dirtyhelper_loadF80le", {.run = rule_dirty_opaque}},
    {"amd64g_dirtyhelper_storeF80le", {.run = rule_dirty_opaque}},
    {"amd64g_dirtyhelper_IN", {.run = rule_dirty_opaque}},
    {"amd64g_dirtyhelper_OUT", {.run = rule_dirty_opaque}},
    {"amd64g_dirtyhelper_FSTENV", {rule_x87_save, .variant = X87_ENVIRONMENT}},
    {"amd64g_dirtyhelper_FLDENV", {rule_x87_restore, .variant = X87_ENVIRONMENT}},
    {"amd64g_dirtyhelper_FNSAVE", {rule_x87_save, .variant = X87_FSAVE}},
    {"amd64g_dirtyhelper_FRSTOR", {rule_x87_restore, .variant = X87_FSAVE}},
    {"amd64g_dirtyhelper_FNSAVES", {rule_x87_save, .variant = X87_FSAVE_16}},
    {"amd64g_dirtyhelper_FRSTORS", {rule_x87_restore, .variant = X87_FSAVE_16}},
    {"amd64g_dirtyhelper_XSAVE_COMPONENT_0", {rule_x87_save, .variant = X87_FXSAVE}},
    {"amd64g_dirtyhelper_XRSTOR_COMPONENT_0", {rule_x87_restore, .variant = X87_FXSAVE}},
    /* These move only MXCSR, which is not tracked. */
    {"amd64g_dirtyhelper_XSAVE_COMPONENT_1_EXCLUDING_XMMREGS", {.run = rule_dirty_defined}},
    {"amd64g_dirtyhelper_XRSTOR_COMPONENT_1_EXCLUDING_XMMREGS", {.run = rule_dirty_defined}},
    {"amd64g_dirtyhelper_FINIT", {.run = rule_dirty_defined}},
    {"amd64g_dirtyhelper_RDTSC", {.run = rule_dirty_defined}},
    {"amd64g_dirtyhelper_RDTSCP", {.run = rule_dirty_defined}},
    {"amd64g_dirtyhelper_RDRAND", {.run = rule_dirty_defined}},
    {"amd64g_dirtyhelper_RDSEED", {.run = rule_dirty_defined}},
    {"amd64g_dirtyhelper_SxDT", {.run = rule_dirty_defined}},
    {0},
};

const Rule dirty_rule_without_row = {.run = rule_dirty_opaque};

static const Rule *find(const Row *rows, const HChar *name, const Rule *otherwise) {
    for (const Row *row = rows; row->name; row++) {
        if (VG_(string_match)(row->name, name))
            return &row->rule;
    }
    return otherwise;
}

const Rule *rule_for_pure_helper(const HChar *name) {
    return find(pure_rows, name, &rule_without_row);
}

const Rule *rule_for_dirty_helper(const HChar *name) {
    const Rule *rule = find(dirty_rows, name, &dirty_rule_without_row);
    /* A rule that reads its operands' values owes its precision to them. */
    return rules_are_strict && rule->needs_values ? &dirty_rule_without_row : rule;
}
