#include "codegen/amd64/vector_table.h"

#define SHIFT(byte, digit) (PD(byte) | DIGIT(digit) | IMMEDIATE_8 | SHIFTS)
#define OP(name) [Iop_##name - Iop_INVALID]
#define BOTH(name, narrow, wide, opcode) OP(name##narrow) = {opcode, 0}, OP(name##wide) = {opcode, 0}
#define FLOATS(name, byte)                                                                                             \
    BOTH(name, 32Fx4, 32Fx8, PS(byte)), BOTH(name, 64Fx2, 64Fx4, PD(byte)), OP(name##32F0x4) = {SS(byte), 0},          \
                                                                            OP(name##64F0x2) = {SD(byte), 0}
#define COMPARISONS(name, predicate)                                                                                   \
    OP(name##32Fx4) = {PS(0xC2) | IMMEDIATE_8, predicate}, OP(name##64Fx2) = {PD(0xC2) | IMMEDIATE_8, predicate},      \
    OP(name##32F0x4) = {SS(0xC2) | IMMEDIATE_8, predicate}, OP(name##64F0x2) = {SD(0xC2) | IMMEDIATE_8, predicate}

// clang-format off
static const VectorRow rows[Iop_LAST - Iop_INVALID] = {
    FLOATS(Add, 0x58), FLOATS(Mul, 0x59), FLOATS(Sub, 0x5C), FLOATS(Min, 0x5D), FLOATS(Div, 0x5E), FLOATS(Max, 0x5F),
    COMPARISONS(CmpEQ, 0), COMPARISONS(CmpLT, 1), COMPARISONS(CmpLE, 2), COMPARISONS(CmpUN, 3),
    BOTH(And, V128, V256, PD(0xDB)),          BOTH(Or, V128, V256, PD(0xEB)),
    BOTH(Xor, V128, V256, PD(0xEF)),
    BOTH(Add, 8x16, 8x32, PD(0xFC)),          BOTH(Sub, 8x16, 8x32, PD(0xF8)),
    BOTH(Add, 16x8, 16x16, PD(0xFD)),         BOTH(Sub, 16x8, 16x16, PD(0xF9)),
    BOTH(Add, 32x4, 32x8, PD(0xFE)),          BOTH(Sub, 32x4, 32x8, PD(0xFA)),
    BOTH(Add, 64x2, 64x4, PD(0xD4)),          BOTH(Sub, 64x2, 64x4, PD(0xFB)),
    BOTH(Mul, 16x8, 16x16, PD(0xD5)),         BOTH(Mul, 32x4, 32x8, P38(0x40)),
    BOTH(CmpEQ, 8x16, 8x32, PD(0x74)),        BOTH(CmpGT, 8Sx16, 8Sx32, PD(0x64)),
    BOTH(CmpEQ, 16x8, 16x16, PD(0x75)),       BOTH(CmpGT, 16Sx8, 16Sx16, PD(0x65)),
    BOTH(CmpEQ, 32x4, 32x8, PD(0x76)),        BOTH(CmpGT, 32Sx4, 32Sx8, PD(0x66)),
    BOTH(CmpEQ, 64x2, 64x4, P38(0x29)),       BOTH(CmpGT, 64Sx2, 64Sx4, P38(0x37)),
    BOTH(Min, 8Ux16, 8Ux32, PD(0xDA)),        BOTH(Max, 8Ux16, 8Ux32, PD(0xDE)),
    BOTH(Min, 16Sx8, 16Sx16, PD(0xEA)),       BOTH(Max, 16Sx8, 16Sx16, PD(0xEE)),
    BOTH(Min, 32Sx4, 32Sx8, P38(0x39)),       BOTH(Max, 32Sx4, 32Sx8, P38(0x3D)),
    BOTH(Min, 32Ux4, 32Ux8, P38(0x3B)),       BOTH(Max, 32Ux4, 32Ux8, P38(0x3F)),
    BOTH(QAdd, 8Ux16, 8Ux32, PD(0xDC)),       BOTH(QSub, 8Ux16, 8Ux32, PD(0xD8)),
    BOTH(QAdd, 16Ux8, 16Ux16, PD(0xDD)),      BOTH(QSub, 16Ux8, 16Ux16, PD(0xD9)),
    BOTH(ShlN, 16x8, 16x16, SHIFT(0x71, 6)),  BOTH(ShrN, 16x8, 16x16, SHIFT(0x71, 2)),
    BOTH(ShlN, 32x4, 32x8, SHIFT(0x72, 6)),   BOTH(ShrN, 32x4, 32x8, SHIFT(0x72, 2)),
    BOTH(ShlN, 64x2, 64x4, SHIFT(0x73, 6)),   BOTH(ShrN, 64x2, 64x4, SHIFT(0x73, 2)),
    BOTH(SarN, 16x8, 16x16, SHIFT(0x71, 4)),  BOTH(SarN, 32x4, 32x8, SHIFT(0x72, 4)),
    OP(InterleaveLO8x16) = {PD(0x60) | SWAPPED, 0},     OP(InterleaveHI8x16) = {PD(0x68) | SWAPPED, 0},
    OP(InterleaveLO16x8) = {PD(0x61) | SWAPPED, 0},     OP(InterleaveHI16x8) = {PD(0x69) | SWAPPED, 0},
    OP(InterleaveLO32x4) = {PD(0x62) | SWAPPED, 0},     OP(InterleaveHI32x4) = {PD(0x6A) | SWAPPED, 0},
    OP(InterleaveLO64x2) = {PD(0x6C) | SWAPPED, 0},     OP(InterleaveHI64x2) = {PD(0x6D) | SWAPPED, 0},
    OP(QNarrowBin16Sto8Sx16) = {PD(0x63) | SWAPPED, 0}, OP(QNarrowBin16Sto8Ux16) = {PD(0x67) | SWAPPED, 0},
    OP(QNarrowBin32Sto16Sx8) = {PD(0x6B) | SWAPPED, 0}, OP(QNarrowBin32Sto16Ux8) = {P38(0x2B) | SWAPPED, 0},
    OP(PermOrZero8x16) = {P38(0x00), 0},
};
// clang-format on

VectorRow vector_row(IROp op) {
    return rows[op - Iop_INVALID];
}
