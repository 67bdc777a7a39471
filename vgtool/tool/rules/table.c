/* The rule for each operation that VEX emits. kinds.h says what the numbers mean. */
#include "vgcore/version.h"

#include "rules/kinds.h"

/* clang-format off */
#define OP(name) [Iop_##name - Iop_INVALID]

/* These differ in which operands' values the rule reads: none, the first, or both. */
#define PLAIN(kind, bits, how)  {rule_##kind, .lane_bits = (bits), .variant = (how)}
#define UNARY(kind, bits)       {rule_##kind, .needs_values = 1, .lane_bits = (bits)}
#define BINARY(kind, bits, how) {rule_##kind, .needs_values = 3, .lane_bits = (bits), .variant = (how)}

#define PERMUTE(bits, zeroing)  {rule_permute, .needs_values = 2, .lane_bits = (bits), .variant = (zeroing)}
#define LOW_PART                {rule_copy, .alias = ALIAS_LOW_PART}
#define ZERO_EXTEND             {rule_copy, .alias = ALIAS_ZERO_EXTEND}
#define NEGATION(bits)          {rule_float_sign, .alias = ALIAS_LOW_PART, .lane_bits = (bits)}
#define FLOAT(bits, operands)   PLAIN(float, bits, operands)
#define LOW_LANE(bits)          PLAIN(float_low_lane, bits, 0)
#define TIMES(bits, operands)   {rule_float_product, .needs_values = 6, .lane_bits = (bits), .variant = (operands)}
#define LOW_TIMES(bits)         {rule_float_low_product, .needs_values = 3, .lane_bits = (bits)}
#define CONVERT                 PLAIN(convert, 0, 0)
#define OPAQUE                  PLAIN(opaque, 0, 0)

static const Rule rules[Iop_LAST - Iop_INVALID] = {
    /* Bits */
    OP(And1) = BINARY(and, 0, 0), OP(And8) = BINARY(and, 0, 0), OP(And16) = BINARY(and, 0, 0),
    OP(And32) = BINARY(and, 0, 0), OP(And64) = BINARY(and, 0, 0), OP(AndV128) = BINARY(and, 0, 0),
    OP(AndV256) = BINARY(and, 0, 0),
    OP(Or1) = BINARY(or, 0, 0), OP(Or8) = BINARY(or, 0, 0), OP(Or16) = BINARY(or, 0, 0), OP(Or32) = BINARY(or, 0, 0),
    OP(Or64) = BINARY(or, 0, 0), OP(OrV128) = BINARY(or, 0, 0), OP(OrV256) = BINARY(or, 0, 0),
    OP(Xor8) = PLAIN(xor, 0, 0), OP(Xor16) = PLAIN(xor, 0, 0), OP(Xor32) = PLAIN(xor, 0, 0),
    OP(Xor64) = PLAIN(xor, 0, 0), OP(XorV128) = PLAIN(xor, 0, 0), OP(XorV256) = PLAIN(xor, 0, 0),
    OP(Not1) = LOW_PART, OP(Not8) = LOW_PART, OP(Not16) = LOW_PART, OP(Not32) = LOW_PART, OP(Not64) = LOW_PART,
    OP(NotV128) = LOW_PART, OP(NotV256) = LOW_PART,

    /* Sums and products */
    OP(Add8) = BINARY(add, 8, 0), OP(Add16) = BINARY(add, 16, 0), OP(Add32) = BINARY(add, 32, 0),
    OP(Add64) = BINARY(add, 64, 0), OP(Add8x8) = BINARY(add, 8, 0), OP(Add16x4) = BINARY(add, 16, 0),
    OP(Add32x2) = BINARY(add, 32, 0), OP(Add8x16) = BINARY(add, 8, 0), OP(Add16x8) = BINARY(add, 16, 0),
    OP(Add32x4) = BINARY(add, 32, 0), OP(Add64x2) = BINARY(add, 64, 0), OP(Add8x32) = BINARY(add, 8, 0),
    OP(Add16x16) = BINARY(add, 16, 0), OP(Add32x8) = BINARY(add, 32, 0), OP(Add64x4) = BINARY(add, 64, 0),
    OP(Sub8) = BINARY(subtract, 8, 0), OP(Sub16) = BINARY(subtract, 16, 0), OP(Sub32) = BINARY(subtract, 32, 0),
    OP(Sub64) = BINARY(subtract, 64, 0), OP(Sub8x8) = BINARY(subtract, 8, 0), OP(Sub16x4) = BINARY(subtract, 16, 0),
    OP(Sub32x2) = BINARY(subtract, 32, 0), OP(Sub8x16) = BINARY(subtract, 8, 0), OP(Sub16x8) = BINARY(subtract, 16, 0),
    OP(Sub32x4) = BINARY(subtract, 32, 0), OP(Sub64x2) = BINARY(subtract, 64, 0), OP(Sub8x32) = BINARY(subtract, 8, 0),
    OP(Sub16x16) = BINARY(subtract, 16, 0), OP(Sub32x8) = BINARY(subtract, 32, 0),
    OP(Sub64x4) = BINARY(subtract, 64, 0),
    OP(Mul8) = BINARY(multiply, 8, 0), OP(Mul16) = BINARY(multiply, 16, 0), OP(Mul32) = BINARY(multiply, 32, 0),
    OP(Mul64) = BINARY(multiply, 64, 0), OP(Mul16x4) = BINARY(multiply, 16, 0), OP(Mul32x2) = BINARY(multiply, 32, 0),
    OP(Mul16x8) = BINARY(multiply, 16, 0), OP(Mul32x4) = BINARY(multiply, 32, 0),
    OP(Mul16x16) = BINARY(multiply, 16, 0), OP(Mul32x8) = BINARY(multiply, 32, 0),
    OP(MullS8) = BINARY(multiply_wide, 8, SIGNED), OP(MullS16) = BINARY(multiply_wide, 16, SIGNED),
    OP(MullS32) = BINARY(multiply_wide, 32, SIGNED), OP(MullS64) = BINARY(multiply_wide, 64, SIGNED),
    OP(MullU8) = BINARY(multiply_wide, 8, UNSIGNED), OP(MullU16) = BINARY(multiply_wide, 16, UNSIGNED),
    OP(MullU32) = BINARY(multiply_wide, 32, UNSIGNED), OP(MullU64) = BINARY(multiply_wide, 64, UNSIGNED),
    OP(MulHi16Sx4) = BINARY(multiply_high, 16, SIGNED), OP(MulHi16Sx8) = BINARY(multiply_high, 16, SIGNED),
    OP(MulHi16Sx16) = BINARY(multiply_high, 16, SIGNED), OP(MulHi16Ux4) = BINARY(multiply_high, 16, UNSIGNED),
    OP(MulHi16Ux8) = BINARY(multiply_high, 16, UNSIGNED), OP(MulHi16Ux16) = BINARY(multiply_high, 16, UNSIGNED),
    OP(QAdd8Sx8) = BINARY(saturate, 8, SIGNED), OP(QAdd8Sx16) = BINARY(saturate, 8, SIGNED),
    OP(QAdd8Sx32) = BINARY(saturate, 8, SIGNED), OP(QAdd8Ux8) = BINARY(saturate, 8, UNSIGNED),
    OP(QAdd8Ux16) = BINARY(saturate, 8, UNSIGNED), OP(QAdd8Ux32) = BINARY(saturate, 8, UNSIGNED),
    OP(QAdd16Sx4) = BINARY(saturate, 16, SIGNED), OP(QAdd16Sx8) = BINARY(saturate, 16, SIGNED),
    OP(QAdd16Sx16) = BINARY(saturate, 16, SIGNED), OP(QAdd16Ux4) = BINARY(saturate, 16, UNSIGNED),
    OP(QAdd16Ux8) = BINARY(saturate, 16, UNSIGNED), OP(QAdd16Ux16) = BINARY(saturate, 16, UNSIGNED),
    OP(QSub8Sx8) = BINARY(saturate, 8, SIGNED | SUBTRACT), OP(QSub8Sx16) = BINARY(saturate, 8, SIGNED | SUBTRACT),
    OP(QSub8Sx32) = BINARY(saturate, 8, SIGNED | SUBTRACT), OP(QSub8Ux8) = BINARY(saturate, 8, UNSIGNED | SUBTRACT),
    OP(QSub8Ux16) = BINARY(saturate, 8, UNSIGNED | SUBTRACT), OP(QSub8Ux32) = BINARY(saturate, 8, UNSIGNED | SUBTRACT),
    OP(QSub16Sx4) = BINARY(saturate, 16, SIGNED | SUBTRACT), OP(QSub16Sx8) = BINARY(saturate, 16, SIGNED | SUBTRACT),
    OP(QSub16Sx16) = BINARY(saturate, 16, SIGNED | SUBTRACT), OP(QSub16Ux4) = BINARY(saturate, 16, UNSIGNED | SUBTRACT),
    OP(QSub16Ux8) = BINARY(saturate, 16, UNSIGNED | SUBTRACT),
    OP(QSub16Ux16) = BINARY(saturate, 16, UNSIGNED | SUBTRACT),
    OP(Avg8Ux8) = BINARY(average, 8, 0), OP(Avg8Ux16) = BINARY(average, 8, 0), OP(Avg8Ux32) = BINARY(average, 8, 0),
    OP(Avg16Ux4) = BINARY(average, 16, 0), OP(Avg16Ux8) = BINARY(average, 16, 0),
    OP(Avg16Ux16) = BINARY(average, 16, 0),
    OP(PwExtUSMulQAdd8x16) = BINARY(dot_product, 16, 0),
    OP(DivModS64to32) = OPAQUE, OP(DivModU64to32) = OPAQUE, OP(DivModS128to64) = OPAQUE, OP(DivModU128to64) = OPAQUE,

    /* Comparisons */
    OP(CmpEQ8) = BINARY(equal, 8, 0), OP(CmpEQ16) = BINARY(equal, 16, 0), OP(CmpEQ32) = BINARY(equal, 32, 0),
    OP(CmpEQ64) = BINARY(equal, 64, 0), OP(CmpEQ8x8) = BINARY(equal, 8, 0), OP(CmpEQ16x4) = BINARY(equal, 16, 0),
    OP(CmpEQ32x2) = BINARY(equal, 32, 0), OP(CmpEQ8x16) = BINARY(equal, 8, 0), OP(CmpEQ16x8) = BINARY(equal, 16, 0),
    OP(CmpEQ32x4) = BINARY(equal, 32, 0), OP(CmpEQ64x2) = BINARY(equal, 64, 0), OP(CmpEQ8x32) = BINARY(equal, 8, 0),
    OP(CmpEQ16x16) = BINARY(equal, 16, 0), OP(CmpEQ32x8) = BINARY(equal, 32, 0), OP(CmpEQ64x4) = BINARY(equal, 64, 0),
    OP(CmpNE8) = BINARY(equal, 8, 0), OP(CmpNE16) = BINARY(equal, 16, 0), OP(CmpNE32) = BINARY(equal, 32, 0),
    OP(CmpNE64) = BINARY(equal, 64, 0), OP(ExpCmpNE8) = BINARY(equal, 8, 0), OP(ExpCmpNE16) = BINARY(equal, 16, 0),
    OP(ExpCmpNE32) = BINARY(equal, 32, 0), OP(ExpCmpNE64) = BINARY(equal, 64, 0), OP(CasCmpEQ8) = BINARY(equal, 8, 0),
    OP(CasCmpEQ16) = BINARY(equal, 16, 0), OP(CasCmpEQ32) = BINARY(equal, 32, 0), OP(CasCmpEQ64) = BINARY(equal, 64, 0),
    OP(CmpLT32S) = BINARY(less, 32, SIGNED), OP(CmpLT32U) = BINARY(less, 32, UNSIGNED),
    OP(CmpLT64S) = BINARY(less, 64, SIGNED), OP(CmpLT64U) = BINARY(less, 64, UNSIGNED),
    OP(CmpLE32S) = BINARY(less, 32, SIGNED | OR_EQUAL), OP(CmpLE32U) = BINARY(less, 32, UNSIGNED | OR_EQUAL),
    OP(CmpLE64S) = BINARY(less, 64, SIGNED | OR_EQUAL), OP(CmpLE64U) = BINARY(less, 64, UNSIGNED | OR_EQUAL),
    /* a > b is the opposite of a <= b. */
    OP(CmpGT8Sx8) = BINARY(less, 8, SIGNED | OR_EQUAL), OP(CmpGT16Sx4) = BINARY(less, 16, SIGNED | OR_EQUAL),
    OP(CmpGT32Sx2) = BINARY(less, 32, SIGNED | OR_EQUAL), OP(CmpGT8Sx16) = BINARY(less, 8, SIGNED | OR_EQUAL),
    OP(CmpGT16Sx8) = BINARY(less, 16, SIGNED | OR_EQUAL), OP(CmpGT32Sx4) = BINARY(less, 32, SIGNED | OR_EQUAL),
    OP(CmpGT64Sx2) = BINARY(less, 64, SIGNED | OR_EQUAL), OP(CmpGT8Sx32) = BINARY(less, 8, SIGNED | OR_EQUAL),
    OP(CmpGT16Sx16) = BINARY(less, 16, SIGNED | OR_EQUAL), OP(CmpGT32Sx8) = BINARY(less, 32, SIGNED | OR_EQUAL),
    OP(CmpGT64Sx4) = BINARY(less, 64, SIGNED | OR_EQUAL),
    OP(Min8Ux8) = BINARY(extreme, 8, UNSIGNED), OP(Min16Sx4) = BINARY(extreme, 16, SIGNED),
    OP(Min8Sx16) = BINARY(extreme, 8, SIGNED), OP(Min8Ux16) = BINARY(extreme, 8, UNSIGNED),
    OP(Min16Sx8) = BINARY(extreme, 16, SIGNED), OP(Min16Ux8) = BINARY(extreme, 16, UNSIGNED),
    OP(Min32Sx4) = BINARY(extreme, 32, SIGNED), OP(Min32Ux4) = BINARY(extreme, 32, UNSIGNED),
    OP(Min8Sx32) = BINARY(extreme, 8, SIGNED), OP(Min8Ux32) = BINARY(extreme, 8, UNSIGNED),
    OP(Min16Sx16) = BINARY(extreme, 16, SIGNED), OP(Min16Ux16) = BINARY(extreme, 16, UNSIGNED),
    OP(Min32Sx8) = BINARY(extreme, 32, SIGNED), OP(Min32Ux8) = BINARY(extreme, 32, UNSIGNED),
    OP(Max8Ux8) = BINARY(extreme, 8, UNSIGNED | MAXIMUM), OP(Max16Sx4) = BINARY(extreme, 16, SIGNED | MAXIMUM),
    OP(Max8Sx16) = BINARY(extreme, 8, SIGNED | MAXIMUM), OP(Max8Ux16) = BINARY(extreme, 8, UNSIGNED | MAXIMUM),
    OP(Max16Sx8) = BINARY(extreme, 16, SIGNED | MAXIMUM), OP(Max16Ux8) = BINARY(extreme, 16, UNSIGNED | MAXIMUM),
    OP(Max32Sx4) = BINARY(extreme, 32, SIGNED | MAXIMUM), OP(Max32Ux4) = BINARY(extreme, 32, UNSIGNED | MAXIMUM),
    OP(Max8Sx32) = BINARY(extreme, 8, SIGNED | MAXIMUM), OP(Max8Ux32) = BINARY(extreme, 8, UNSIGNED | MAXIMUM),
    OP(Max16Sx16) = BINARY(extreme, 16, SIGNED | MAXIMUM), OP(Max16Ux16) = BINARY(extreme, 16, UNSIGNED | MAXIMUM),
    OP(Max32Sx8) = BINARY(extreme, 32, SIGNED | MAXIMUM), OP(Max32Ux8) = BINARY(extreme, 32, UNSIGNED | MAXIMUM),
    /* VEX's own test of whether a locked instruction must be tried again, which the client cannot observe. */
    OP(CasCmpNE8) = PLAIN(defined, 0, 0), OP(CasCmpNE16) = PLAIN(defined, 0, 0), OP(CasCmpNE32) = PLAIN(defined, 0, 0),
    OP(CasCmpNE64) = PLAIN(defined, 0, 0),
    OP(ClzNat32) = UNARY(leading_zeros, 32), OP(ClzNat64) = UNARY(leading_zeros, 64),
    OP(CtzNat32) = UNARY(trailing_zeros, 32), OP(CtzNat64) = UNARY(trailing_zeros, 64),
#ifdef HAVE_IOP_CLZ
    OP(Clz32) = UNARY(leading_zeros, 32), OP(Clz64) = UNARY(leading_zeros, 64), OP(Ctz32) = UNARY(trailing_zeros, 32),
    OP(Ctz64) = UNARY(trailing_zeros, 64),
#endif

    /* Shifts */
    OP(Shl8) = BINARY(shift_left, 8, 0), OP(Shl16) = BINARY(shift_left, 16, 0), OP(Shl32) = BINARY(shift_left, 32, 0),
    OP(Shl64) = BINARY(shift_left, 64, 0), OP(ShlN16x4) = BINARY(shift_left, 16, 0),
    OP(ShlN32x2) = BINARY(shift_left, 32, 0), OP(ShlN16x8) = BINARY(shift_left, 16, 0),
    OP(ShlN32x4) = BINARY(shift_left, 32, 0), OP(ShlN64x2) = BINARY(shift_left, 64, 0),
    OP(ShlN16x16) = BINARY(shift_left, 16, 0), OP(ShlN32x8) = BINARY(shift_left, 32, 0),
    OP(ShlN64x4) = BINARY(shift_left, 64, 0),
    OP(Shr8) = BINARY(shift_right, 8, 0), OP(Shr16) = BINARY(shift_right, 16, 0),
    OP(Shr32) = BINARY(shift_right, 32, 0), OP(Shr64) = BINARY(shift_right, 64, 0),
    OP(ShrN16x4) = BINARY(shift_right, 16, 0), OP(ShrN32x2) = BINARY(shift_right, 32, 0),
    OP(ShrN16x8) = BINARY(shift_right, 16, 0), OP(ShrN32x4) = BINARY(shift_right, 32, 0),
    OP(ShrN64x2) = BINARY(shift_right, 64, 0), OP(ShrN16x16) = BINARY(shift_right, 16, 0),
    OP(ShrN32x8) = BINARY(shift_right, 32, 0), OP(ShrN64x4) = BINARY(shift_right, 64, 0),
    OP(Sar8) = BINARY(shift_right_signed, 8, 0), OP(Sar16) = BINARY(shift_right_signed, 16, 0),
    OP(Sar32) = BINARY(shift_right_signed, 32, 0), OP(Sar64) = BINARY(shift_right_signed, 64, 0),
    OP(SarN8x8) = BINARY(shift_right_signed, 8, 0), OP(SarN16x4) = BINARY(shift_right_signed, 16, 0),
    OP(SarN32x2) = BINARY(shift_right_signed, 32, 0), OP(SarN8x16) = BINARY(shift_right_signed, 8, 0),
    OP(SarN16x8) = BINARY(shift_right_signed, 16, 0), OP(SarN32x4) = BINARY(shift_right_signed, 32, 0),
    OP(SarN64x2) = BINARY(shift_right_signed, 64, 0), OP(SarN16x16) = BINARY(shift_right_signed, 16, 0),
    OP(SarN32x8) = BINARY(shift_right_signed, 32, 0),

    /* Changes of width */
    OP(1Sto8) = PLAIN(sign_extend, 1, 0), OP(1Sto16) = PLAIN(sign_extend, 1, 0), OP(1Sto32) = PLAIN(sign_extend, 1, 0),
    OP(1Sto64) = PLAIN(sign_extend, 1, 0), OP(8Sto16) = PLAIN(sign_extend, 8, 0), OP(8Sto32) = PLAIN(sign_extend, 8, 0),
    OP(8Sto64) = PLAIN(sign_extend, 8, 0), OP(16Sto32) = PLAIN(sign_extend, 16, 0),
    OP(16Sto64) = PLAIN(sign_extend, 16, 0), OP(32Sto64) = PLAIN(sign_extend, 32, 0),
    OP(1Uto8) = ZERO_EXTEND, OP(1Uto32) = ZERO_EXTEND, OP(1Uto64) = ZERO_EXTEND, OP(8Uto16) = ZERO_EXTEND,
    OP(8Uto32) = ZERO_EXTEND, OP(8Uto64) = ZERO_EXTEND, OP(16Uto32) = ZERO_EXTEND, OP(16Uto64) = ZERO_EXTEND,
    OP(32Uto64) = ZERO_EXTEND, OP(32UtoV128) = ZERO_EXTEND, OP(64UtoV128) = ZERO_EXTEND,
    OP(16to8) = LOW_PART, OP(32to8) = LOW_PART, OP(32to16) = LOW_PART, OP(64to8) = LOW_PART, OP(64to16) = LOW_PART,
    OP(64to32) = LOW_PART, OP(128to64) = LOW_PART, OP(V128to32) = LOW_PART, OP(V128to64) = LOW_PART,
    OP(V256to64_0) = LOW_PART, OP(V256toV128_0) = LOW_PART, OP(ReinterpF32asI32) = LOW_PART,
    OP(ReinterpI32asF32) = LOW_PART, OP(ReinterpF64asI64) = LOW_PART, OP(ReinterpI64asF64) = LOW_PART,
    OP(32to1) = PLAIN(low_bits, 1, 0), OP(64to1) = PLAIN(low_bits, 1, 0),
    OP(ZeroHI64ofV128) = PLAIN(low_bits, 64, 0),
    OP(16HIto8) = PLAIN(extract, 0, 1), OP(32HIto16) = PLAIN(extract, 0, 2), OP(64HIto32) = PLAIN(extract, 0, 4),
    OP(128HIto64) = PLAIN(extract, 0, 8), OP(V128HIto64) = PLAIN(extract, 0, 8), OP(V256to64_1) = PLAIN(extract, 0, 8),
    OP(V256to64_2) = PLAIN(extract, 0, 16), OP(V256to64_3) = PLAIN(extract, 0, 24),
    OP(V256toV128_1) = PLAIN(extract, 0, 16),
    OP(8HLto16) = PLAIN(concatenate, 0, 0), OP(16HLto32) = PLAIN(concatenate, 0, 0),
    OP(32HLto64) = PLAIN(concatenate, 0, 0), OP(64HLto128) = PLAIN(concatenate, 0, 0),
    OP(64HLtoV128) = PLAIN(concatenate, 0, 0), OP(V128HLtoV256) = PLAIN(concatenate, 0, 0),
    OP(64x4toV256) = PLAIN(concatenate, 0, 0),
    OP(SetV128lo32) = PLAIN(set_low, 0, 0), OP(SetV128lo64) = PLAIN(set_low, 0, 0),

    /* Shuffles */
    OP(InterleaveLO8x8) = PLAIN(interleave, 8, 0), OP(InterleaveLO16x4) = PLAIN(interleave, 16, 0),
    OP(InterleaveLO32x2) = PLAIN(interleave, 32, 0), OP(InterleaveLO8x16) = PLAIN(interleave, 8, 0),
    OP(InterleaveLO16x8) = PLAIN(interleave, 16, 0), OP(InterleaveLO32x4) = PLAIN(interleave, 32, 0),
    OP(InterleaveLO64x2) = PLAIN(interleave, 64, 0), OP(InterleaveHI8x8) = PLAIN(interleave, 8, 1),
    OP(InterleaveHI16x4) = PLAIN(interleave, 16, 1), OP(InterleaveHI32x2) = PLAIN(interleave, 32, 1),
    OP(InterleaveHI8x16) = PLAIN(interleave, 8, 1), OP(InterleaveHI16x8) = PLAIN(interleave, 16, 1),
    OP(InterleaveHI32x4) = PLAIN(interleave, 32, 1), OP(InterleaveHI64x2) = PLAIN(interleave, 64, 1),
    OP(CatEvenLanes16x4) = PLAIN(alternate_lanes, 16, 0), OP(CatOddLanes16x4) = PLAIN(alternate_lanes, 16, 1),
    OP(Perm32x4) = PERMUTE(32, 0), OP(Perm32x8) = PERMUTE(32, 0), OP(PermOrZero8x8) = PERMUTE(8, 1),
    OP(PermOrZero8x16) = PERMUTE(8, 1),
    OP(GetMSBs8x8) = PLAIN(sign_bits, 0, 0), OP(GetMSBs8x16) = PLAIN(sign_bits, 0, 0),
    OP(QNarrowBin16Sto8Sx8) = BINARY(narrow, 16, SIGNED), OP(QNarrowBin16Sto8Ux8) = BINARY(narrow, 16, UNSIGNED),
    OP(QNarrowBin32Sto16Sx4) = BINARY(narrow, 32, SIGNED), OP(QNarrowBin16Sto8Sx16) = BINARY(narrow, 16, SIGNED),
    OP(QNarrowBin16Sto8Ux16) = BINARY(narrow, 16, UNSIGNED), OP(QNarrowBin32Sto16Sx8) = BINARY(narrow, 32, SIGNED),
    OP(QNarrowBin32Sto16Ux8) = BINARY(narrow, 32, UNSIGNED),

    /* Scalar floating point */
    OP(NegF32) = NEGATION(32), OP(NegF64) = NEGATION(64), OP(AbsF64) = PLAIN(float_sign, 63, 0),
    OP(CmpF64) = PLAIN(float_compare, 0, 0),
    OP(MAddF32) = TIMES(32, 3), OP(MAddF64) = TIMES(64, 3),
    OP(AddF64) = FLOAT(64, 2), OP(SubF64) = FLOAT(64, 2), OP(MulF64) = TIMES(64, 2), OP(DivF64) = FLOAT(64, 2),
    OP(AtanF64) = FLOAT(64, 2), OP(Yl2xF64) = FLOAT(64, 2), OP(Yl2xp1F64) = FLOAT(64, 2), OP(PRemF64) = FLOAT(64, 2),
    OP(PRem1F64) = FLOAT(64, 2), OP(ScaleF64) = FLOAT(64, 2),
    OP(SqrtF64) = CONVERT, OP(SinF64) = CONVERT, OP(CosF64) = CONVERT, OP(TanF64) = CONVERT, OP(2xm1F64) = CONVERT,
    OP(RoundF32toInt) = CONVERT, OP(RoundF64toInt) = CONVERT, OP(F32toF64) = CONVERT, OP(F64toF32) = CONVERT,
    OP(F64toI32S) = CONVERT, OP(F64toI64S) = CONVERT, OP(I32StoF64) = CONVERT, OP(I64StoF64) = CONVERT,
    OP(PRemC3210F64) = OPAQUE, OP(PRem1C3210F64) = OPAQUE,

    /* Vector floating point */
    OP(Add32Fx4) = FLOAT(32, 2), OP(Add64Fx2) = FLOAT(64, 2), OP(Add32Fx8) = FLOAT(32, 2), OP(Add64Fx4) = FLOAT(64, 2),
    OP(Sub32Fx4) = FLOAT(32, 2), OP(Sub64Fx2) = FLOAT(64, 2), OP(Sub32Fx8) = FLOAT(32, 2), OP(Sub64Fx4) = FLOAT(64, 2),
    OP(Mul32Fx4) = TIMES(32, 2), OP(Mul64Fx2) = TIMES(64, 2), OP(Mul32Fx8) = TIMES(32, 2), OP(Mul64Fx4) = TIMES(64, 2),
    OP(Div32Fx4) = FLOAT(32, 2), OP(Div64Fx2) = FLOAT(64, 2), OP(Div32Fx8) = FLOAT(32, 2), OP(Div64Fx4) = FLOAT(64, 2),
    OP(Min32Fx4) = FLOAT(32, 2), OP(Min64Fx2) = FLOAT(64, 2), OP(Min32Fx8) = FLOAT(32, 2), OP(Min64Fx4) = FLOAT(64, 2),
    OP(Max32Fx4) = FLOAT(32, 2), OP(Max64Fx2) = FLOAT(64, 2), OP(Max32Fx8) = FLOAT(32, 2), OP(Max64Fx4) = FLOAT(64, 2),
    OP(CmpEQ32Fx4) = FLOAT(32, 2), OP(CmpEQ64Fx2) = FLOAT(64, 2), OP(CmpLT32Fx4) = FLOAT(32, 2),
    OP(CmpLT64Fx2) = FLOAT(64, 2), OP(CmpLE32Fx4) = FLOAT(32, 2), OP(CmpLE64Fx2) = FLOAT(64, 2),
    OP(CmpUN32Fx4) = FLOAT(32, 2), OP(CmpUN64Fx2) = FLOAT(64, 2),
    OP(Sqrt32Fx4) = FLOAT(32, 1), OP(Sqrt64Fx2) = FLOAT(64, 1), OP(Sqrt32Fx8) = FLOAT(32, 1),
    OP(Sqrt64Fx4) = FLOAT(64, 1), OP(RecipEst32Fx4) = FLOAT(32, 1), OP(RecipEst32Fx8) = FLOAT(32, 1),
    OP(RSqrtEst32Fx4) = FLOAT(32, 1), OP(RSqrtEst32Fx8) = FLOAT(32, 1), OP(F32toI32Sx4) = FLOAT(32, 1),
    OP(F32toI32Sx8) = FLOAT(32, 1), OP(I32StoF32x4) = FLOAT(32, 1), OP(I32StoF32x8) = FLOAT(32, 1),
    OP(Add32F0x4) = LOW_LANE(32), OP(Add64F0x2) = LOW_LANE(64), OP(Sub32F0x4) = LOW_LANE(32),
    OP(Sub64F0x2) = LOW_LANE(64), OP(Mul32F0x4) = LOW_TIMES(32), OP(Mul64F0x2) = LOW_TIMES(64),
    OP(Div32F0x4) = LOW_LANE(32), OP(Div64F0x2) = LOW_LANE(64), OP(Min32F0x4) = LOW_LANE(32),
    OP(Min64F0x2) = LOW_LANE(64), OP(Max32F0x4) = LOW_LANE(32), OP(Max64F0x2) = LOW_LANE(64),
    OP(Sqrt32F0x4) = LOW_LANE(32), OP(Sqrt64F0x2) = LOW_LANE(64), OP(CmpEQ32F0x4) = LOW_LANE(32),
    OP(CmpEQ64F0x2) = LOW_LANE(64), OP(CmpLT32F0x4) = LOW_LANE(32), OP(CmpLT64F0x2) = LOW_LANE(64),
    OP(CmpLE32F0x4) = LOW_LANE(32), OP(CmpLE64F0x2) = LOW_LANE(64), OP(CmpUN32F0x4) = LOW_LANE(32),
    OP(CmpUN64F0x2) = LOW_LANE(64), OP(RecipEst32F0x4) = LOW_LANE(32), OP(RSqrtEst32F0x4) = LOW_LANE(32),
    OP(F16toF32x4) = PLAIN(convert_lanes, 16, 32), OP(F16toF32x8) = PLAIN(convert_lanes, 16, 32),
    OP(F32toF16x4) = PLAIN(convert_lanes, 32, 16), OP(F32toF16x8) = PLAIN(convert_lanes, 32, 16),
};

const Rule rule_without_row = OPAQUE;
static const Rule truth_without_row = PLAIN(opaque, 1, 0);
static const Rule choice = {rule_choice, .needs_values = 7};
/* clang-format on */

Bool rule_has_row(IROp op) {
    return rules[op - Iop_INVALID].run != NULL;
}

const Rule *rule_for_op(IROp op) {
    if (rule_has_row(op))
        return &rules[op - Iop_INVALID];
    IRType result, operands[4];
    typeOfPrimop(op, &result, &operands[0], &operands[1], &operands[2], &operands[3]);
    return result == Ity_I1 ? &truth_without_row : &rule_without_row;
}

const Rule *rule_for_choice(void) {
    return &choice;
}
