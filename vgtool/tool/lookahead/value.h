/* The values that the look-ahead computes with. Each bit is 0, 1 or unknown, and a symbol names the unknown ones. */
#ifndef UNDEFGRIND_LOOKAHEAD_VALUE_H
#define UNDEFGRIND_LOOKAHEAD_VALUE_H

#include "base/hash.h"
#include "lookahead/instruction.h"
#include "rules/word.h"

/* Up to 8 bytes. A bit is unknown if it is garbage, or comes from an operation that is not worked out. The unknown bits
   of byte i are those of the byte named symbol + i, so pieces that compare equal are so whatever the garbage is. */
typedef struct {
    Partial bits;
    ULong symbol;
} SymbolicWord;

typedef struct {
    SymbolicWord piece[VALUE_MAX_BYTES / 8];
} SymbolicValue;

static inline Bool symbolic_equal(SymbolicWord a, SymbolicWord b) {
    return a.bits.min == b.bits.min && a.bits.undefined == b.bits.undefined &&
           (!a.bits.undefined || a.symbol == b.symbol);
}

static inline ULong symbolic_hash(ULong hash, SymbolicWord piece) {
    hash = hash_add(hash, piece.bits.min);
    return piece.bits.undefined ? hash_add(hash_add(hash, piece.bits.undefined), piece.symbol) : hash;
}

static inline SymbolicWord symbolic_part(SymbolicWord piece, UInt offset, UInt bytes) {
    return (SymbolicWord){word_field(piece.bits, 8 * offset, 8 * bytes), piece.symbol + offset};
}

/* Sets temporaries[index] for an operation, a choice or a helper. */
void value_compute(const Instruction *instruction, UInt index, SymbolicValue *temporaries);

#endif
