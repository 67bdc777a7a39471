/* The general rules for *dirty* helpers: VEX's functions that access registers or memory besides their arguments.
   VEX declares what each reads and writes, and any undefined input makes all outputs undefined. */
#include "rules/amd64/helpers.h"

#include "shadow/shadow.h"
#include "shadow/thread.h"

static Bool reads(IREffect effect) {
    return effect == Ifx_Read || effect == Ifx_Modify;
}

static Bool writes(IREffect effect) {
    return effect == Ifx_Write || effect == Ifx_Modify;
}

Addr dirty_memory(const Step *step) {
    const HelperEffects *effects = step->detail;
    if (effects->memory_effect == Ifx_None || !shadow_covers(effects->address->u64[0], effects->memory_bytes))
        return 0;
    return effects->address->u64[0];
}

void dirty_write_all(const Step *step, const OriginChoice *choice) {
    const HelperEffects *effects = step->detail;
    ThreadId tid = thread_running->tid;
    Shadow shadow;
    if (step->out_bytes)
        shadow_fill(step->out, choice->reach ? 8 * step->out_bytes : 0, choice->origin);
    for (UInt i = 0; i < effects->n_registers; i++) {
        for (UInt done = 0; writes(effects->registers[i].effect) && done < effects->registers[i].bytes;) {
            UInt size = VG_MIN(effects->registers[i].bytes - done, VALUE_MAX_BYTES);
            shadow_fill(&shadow, choice->reach ? 8 * size : 0, choice->origin);
            registers_write(tid, effects->registers[i].offset + done, size, &shadow);
            done += size;
        }
    }
    Addr memory = dirty_memory(step);
    if (!memory || !writes(effects->memory_effect))
        return;
    if (!choice->reach) {
        shadow_mark_defined(memory, effects->memory_bytes);
        return;
    }
    for (UInt done = 0; done < effects->memory_bytes; done += VALUE_MAX_BYTES) {
        UInt size = VG_MIN(effects->memory_bytes - done, VALUE_MAX_BYTES);
        shadow_fill(&shadow, 8 * size, choice->origin);
        flow_write(tid, memory + done, size, &shadow);
    }
}

static void add_registers(OriginChoice *choice, UInt offset, UInt bytes) {
    Shadow shadow;
    for (UInt done = 0; done < bytes; done += VALUE_MAX_BYTES) {
        UInt size = VG_MIN(bytes - done, VALUE_MAX_BYTES);
        registers_read(thread_running->tid, offset + done, size, &shadow);
        origin_choice_add_value(choice, &shadow, size);
    }
}

void rule_dirty_opaque(const Step *step) {
    const HelperEffects *effects = step->detail;
    OriginChoice choice = {0};
    for (UInt i = 0; i < step->n_operands; i++)
        origin_choice_add_value(&choice, step->in[i], step->in_bytes[i]);
    for (UInt i = 0; i < effects->n_registers; i++) {
        if (reads(effects->registers[i].effect))
            add_registers(&choice, effects->registers[i].offset, effects->registers[i].bytes);
    }
    Addr memory = reads(effects->memory_effect) ? dirty_memory(step) : 0;
    for (UInt done = 0; memory && done < effects->memory_bytes; done += VALUE_MAX_BYTES) {
        Shadow shadow;
        UInt size = VG_MIN(effects->memory_bytes - done, VALUE_MAX_BYTES);
        flow_read(thread_running->tid, memory + done, size, &shadow);
        origin_choice_add_value(&choice, &shadow, size);
    }
    dirty_write_all(step, &choice);
}

void rule_dirty_defined(const Step *step) {
    dirty_write_all(step, &(OriginChoice){0});
}

void rule_cpuid(const Step *step) {
    OriginChoice choice = {0};
    UInt leaf = *thread_register(thread_running, ARCH_OFFSET(RAX));
    add_registers(&choice, ARCH_OFFSET(RAX), 4);
    /* Only these leaves have sub-leaves, so callers of the others leave anything in ECX. */
    if (leaf == 0x4 || leaf == 0x7 || leaf == 0xB || leaf == 0xD)
        add_registers(&choice, ARCH_OFFSET(RCX), 4);
    dirty_write_all(step, &choice);
}
