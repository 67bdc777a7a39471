#include "codegen/amd64/recovery.h"

#include "pub_tool_aspacemgr.h"

#include "arch/arch.h"
#include "base/bytes.h"
#include "codegen/amd64/exits.h"

/* A NOP with a 32-bit displacement, which holds the distance from its end to the table. */
enum { POINTER_OPCODE = 0x00841F0F, POINTER_BYTES = 8, MOST_POINTS = 512 };

/* Holds from its offset in the code up to the next point's. The last point of a table has the offset 0. */
typedef struct __attribute__((packed)) {
    UShort offset;
    Addr ip;
    ULong holders; /* 4 bits for each guest register: the number of a real one, or 0, since RAX never holds a value */
} RecoveryPoint;

static RecoveryPoint points[MOST_POINTS + 1];
static UInt n_points;
static Label pointer_end;

void recovery_begin(void) {
    encode_bytes(POINTER_OPCODE, POINTER_BYTES);
    pointer_end = encode_here(SECTION_HOT);
    points[0] = (RecoveryPoint){.offset = pointer_end.offset};
    n_points = 1;
}

void recovery_note(Addr ip, const UChar holders[ARCH_N_INTEGER_REGISTERS]) {
    RecoveryPoint point = {encode_here(SECTION_HOT).offset, ip, 0};
    for (UInt i = 0; i < ARCH_N_INTEGER_REGISTERS; i++)
        point.holders |= (ULong)(holders[i] != REG_NONE ? holders[i] - REG_RAX : 0) << 4 * i;
    if (point.ip == points[n_points - 1].ip && point.holders == points[n_points - 1].holders)
        return;
    if (n_points < MOST_POINTS)
        points[n_points++] = point;
    else
        code.has_failed = True;
}

void recovery_end(void) {
    points[n_points] = (RecoveryPoint){0};
    encode_switch(SECTION_COLD);
    encode_distance(pointer_end, encode_here(SECTION_COLD));
    for (const RecoveryPoint *point = points; point <= &points[n_points]; point++) {
        encode_bytes(point->offset, sizeof point->offset);
        encode_bytes(point->ip, sizeof point->ip);
        encode_bytes(point->holders, sizeof point->holders);
    }
    encode_switch(SECTION_HOT);
}

/* Every translation starts with the same aligned word. Returns 0 if `at` is in none. */
static Addr start_of_translation(Addr at) {
    const NSegment *segment = VG_(am_find_nsegment)(at);
    if (segment == NULL || segment->kind != SkAnonV)
        return 0;
    for (Addr a = VG_ROUNDDN(at, sizeof(ULong)); a >= segment->start && at - a < ENCODE_MOST_BYTES; a -= sizeof(ULong))
        if (*(const ULong *)a == EXITS_ENTRY_CODE)
            return a;
    return 0;
}

static const RecoveryPoint *point_at(Addr at) {
    Addr start = start_of_translation(at);
    Addr pointer = start + EXITS_ENTRY_BYTES;
    if (start == 0 || *(const UInt *)pointer != POINTER_OPCODE)
        return NULL;
    const RecoveryPoint *point = (const RecoveryPoint *)(pointer + POINTER_BYTES + ((const UInt *)pointer)[1]);
    while (point[1].offset != 0 && point[1].offset <= at - start)
        point++;
    return point;
}

FaultUndo recovery_apply(const struct vki_ucontext *context) {
    const struct vki_sigcontext *host = &context->uc_mcontext;
    const RecoveryPoint *point = point_at(host->rip);
    if (point == NULL)
        return (FaultUndo){0};
    const UWord reals[] = {host->rax, host->rcx, host->rdx, host->rbx, host->rsp, host->rbp, host->rsi, host->rdi,
                           host->r8,  host->r9,  host->r10, host->r11, host->r12, host->r13, host->r14, host->r15};
    for (UInt i = 0; i < ARCH_N_INTEGER_REGISTERS; i++)
        if (point->holders >> 4 * i & 15)
            *(UWord *)(host->rbp + guest_integer_offset(i)) = reals[point->holders >> 4 * i & 15];
    /* Code that goes on may change just the low byte of the instruction pointer that it stored last. */
    UWord *ip = (UWord *)(host->rbp + ARCH_IP);
    FaultUndo undo = {ip, *ip};
    *ip = point->ip != 0 ? point->ip : *ip;
    return undo;
}
