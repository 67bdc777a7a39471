/* Gives the opcode for each vector operation that is one instruction on two vectors, or on a vector and a count. */
#ifndef UNDEFGRIND_CODEGEN_AMD64_VECTOR_TABLE_H
#define UNDEFGRIND_CODEGEN_AMD64_VECTOR_TABLE_H

#include "codegen/amd64/code.h"

/* Above the opcode's own flags. */
enum {
    SWAPPED = 1 << 23, /* the operands change places, as the IR puts the high lanes first */
    SHIFTS = 1 << 24,  /* the second operand is a constant count */
};

#define PS(byte) ((byte) | MAP_0F)
#define PD(byte) ((byte) | MAP_0F | PREFIX_66)
#define SS(byte) ((byte) | MAP_0F | PREFIX_F3)
#define SD(byte) ((byte) | MAP_0F | PREFIX_F2)
#define P38(byte) ((byte) | MAP_0F38 | PREFIX_66)
#define P3A(byte) ((byte) | MAP_0F3A | PREFIX_66 | IMMEDIATE_8)

typedef struct {
    Opcode opcode;
    UChar immediate;
} VectorRow;

/* Its opcode is 0 for any other operation. */
VectorRow vector_row(IROp op);

#endif
