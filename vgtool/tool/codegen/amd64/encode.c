#include "codegen/amd64/encode.h"

#include "base/bytes.h"
#include "pub_tool_libcassert.h"

enum { SECTION_BYTES = ENCODE_MOST_BYTES / 2, MARGIN_BYTES = 64, MOST_JUMPS = 1024 };

static UChar hot[2 * (SECTION_BYTES + MARGIN_BYTES)];
static UChar cold[SECTION_BYTES + MARGIN_BYTES];
static UChar *const starts[] = {hot, cold};

static UChar *next;
static UChar *ends[2];
static CodeSection current;
static Bool is_too_long;

static struct { Label end, target; } jumps[MOST_JUMPS];
static UInt n_jumps;

void encode_begin(void) {
    ends[SECTION_COLD] = cold;
    next = hot;
    current = SECTION_HOT;
    n_jumps = 0;
    is_too_long = False;
}

void encode_switch(CodeSection section) {
    ends[current] = next;
    next = ends[current = section];
}

Label encode_here(CodeSection section) {
    return (Label){section, (section == current ? next : ends[section]) - starts[section]};
}

const UChar *encode_finish(UInt *size) {
    UInt bases[] = {0, encode_here(SECTION_HOT).offset};
    *size = bases[SECTION_COLD] + encode_here(SECTION_COLD).offset;
    bytes_move(hot + bases[SECTION_COLD], cold, *size - bases[SECTION_COLD]);
    for (UInt i = 0; i < n_jumps; i++) {
        UInt end = bases[jumps[i].end.section] + jumps[i].end.offset;
        *(Bytes4 *)(hot + end - 4) = bases[jumps[i].target.section] + jumps[i].target.offset - end;
    }
    return is_too_long ? NULL : hot;
}

static inline void put(ULong bytes, UInt count) {
    *(Bytes8 *)next = bytes;
    next += count;
}

static inline void make_room(void) {
    if (UNLIKELY(next - starts[current] > SECTION_BYTES)) {
        is_too_long = True;
        next = starts[current] + MARGIN_BYTES;
    }
}

void encode_bytes(ULong bytes, UInt count) {
    make_room();
    put(bytes, count);
}

/* 0 to 15, and 0 for none. */
static inline UInt number(Reg reg) {
    return reg != REG_NONE ? (reg - REG_RAX) % 16 : 0;
}

static void put_address(UInt reg, const Address *address) {
    enum { WITH_SIB = 4, NO_INDEX = 4, NO_BASE = 5 };
    UInt base = address->base != REG_NONE ? number(address->base) % 8 : NO_BASE;
    Int displacement = address->displacement;
    UInt mode = displacement == 0 && base != NO_BASE ? 0 : displacement == (Char)displacement ? 1 : 2;
    UInt n_bytes = address->base == REG_NONE || mode == 2 ? 4 : mode;
    mode = address->base == REG_NONE ? 0 : mode;
    if (address->index != REG_NONE || address->base == REG_NONE || base == WITH_SIB) {
        put(mode << 6 | reg << 3 | WITH_SIB, 1);
        put(address->shift << 6 | (address->index != REG_NONE ? number(address->index) % 8 : NO_INDEX) << 3 | base, 1);
    } else {
        put(mode << 6 | reg << 3 | base, 1);
    }
    put(displacement, n_bytes);
}

/* `extensions` has the R, X and B bits. */
static void put_prefixes(Opcode opcode, UInt extensions, UInt vvvv, Bool needs_rex) {
    UInt map = opcode >> 8 & 3;
    UInt prefix = opcode >> 10 & 3;
    UInt wide = (opcode & WIDE) != 0;
    if (opcode & AVX) {
        UInt tail = (~vvvv & 15) << 3 | ((opcode & AVX_256) == AVX_256) << 2 | prefix;
        if (map == 1 && !wide && (extensions & 3) == 0)
            put(0xC5 | ((~extensions & 4) << 5 | tail) << 8, 2);
        else
            put(0xC4 | ((~extensions & 7) << 5 | map) << 8 | (wide << 7 | tail) << 16, 3);
        return;
    }
    put(0xF0, (opcode & LOCKED) != 0);
    put(0xF2F36600 >> 8 * prefix, prefix != 0);
    put(0x40 | wide << 3 | extensions, wide || extensions != 0 || needs_rex);
    put(map == 3 ? 0x3A0F : 0x380F, map < 2 ? map : 2);
}

void encode_plain(const HostInstruction *instruction) {
    make_room();
    Opcode opcode = instruction->opcode;
    UInt reg = instruction->reg != REG_NONE ? number(instruction->reg) : opcode >> 16 & 7;
    const Address *address = instruction->in_memory ? &instruction->address : NULL;
    UInt rm = number(address != NULL ? address->base : instruction->rm);
    UInt extensions = reg / 8 << 2 | (address != NULL ? number(address->index) / 8 << 1 : 0) | rm / 8;
    put_prefixes(opcode, extensions, number(instruction->vvvv), (opcode & BYTE_REGISTERS) != 0);
    put(opcode, 1);
    if (address != NULL)
        put_address(reg % 8, address);
    else if (!(opcode & NO_OPERANDS))
        put(0xC0 | reg % 8 << 3 | rm % 8, 1);
    put(instruction->immediate, (1 << (opcode >> 19 & 3)) / 2);
}

void encode_constant(Reg to, ULong value) {
    if (value > 0xFFFFFFFF && fits_32((Long)value)) {
        encode_plain(&(HostInstruction){0xC7 | WIDE | IMMEDIATE_32, .rm = to, .immediate = (Long)value});
        return;
    }
    Bool wide = value > 0xFFFFFFFF;
    encode_bytes(0x40 | wide << 3 | number(to) / 8, wide || number(to) >= 8);
    put(0xB8 + number(to) % 8, 1);
    put(value, wide ? 8 : 4);
}

void encode_move(Reg to, Reg from, UInt bytes) {
    if (to != from)
        encode_plain(
            &(HostInstruction){bytes == 8 ? 0x8B | WIDE : 0x28 | MAP_0F | vector_size(bytes), .reg = to, .rm = from});
}

void encode_load(Reg to, Address from, UInt bytes) {
    Opcode opcode = bytes == 8 ? 0x8B | WIDE : 0x10 | MAP_0F | vector_size(bytes);
    encode_plain(&(HostInstruction){opcode, .in_memory = True, .reg = to, .address = from});
}

void encode_store(Address to, Reg from, UInt bytes) {
    Opcode opcode = bytes == 8 ? 0x89 | WIDE : 0x11 | MAP_0F | vector_size(bytes);
    encode_plain(&(HostInstruction){opcode, .in_memory = True, .reg = from, .address = to});
}

void encode_distance(Label end, Label target) {
    if (n_jumps == MOST_JUMPS) {
        is_too_long = True;
        return;
    }
    jumps[n_jumps].end = end;
    jumps[n_jumps++].target = target;
}

void encode_jump(HostCondition condition, Label target) {
    if (condition == CONDITION_ALWAYS)
        encode_bytes(0xE9, 5);
    else
        encode_bytes(0x0F | (0x80 + condition) << 8, 6);
    encode_distance(encode_here(current), target);
}

Label encode_skip(HostCondition condition) {
    encode_bytes(0x70 + condition, 2);
    return encode_here(current);
}

void encode_land(Label skip) {
    tl_assert(is_too_long || (skip.section == current && encode_here(current).offset - skip.offset < 128));
    starts[current][skip.offset - 1] = encode_here(current).offset - skip.offset;
}
