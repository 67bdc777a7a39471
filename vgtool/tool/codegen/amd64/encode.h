/* Encodes instructions, once their registers are real ones, as machine code. What rarely runs goes in the *cold*
   section, which is placed after the *hot* one. */
#ifndef UNDEFGRIND_CODEGEN_AMD64_ENCODE_H
#define UNDEFGRIND_CODEGEN_AMD64_ENCODE_H

#include "codegen/amd64/code.h"

typedef enum { SECTION_HOT, SECTION_COLD } CodeSection;

typedef struct {
    CodeSection section;
    UInt offset;
} Label;

enum { ENCODE_MOST_BYTES = 48000 };

void encode_begin(void);

/* Returns NULL if the code is too long. */
const UChar *encode_finish(UInt *size);

void encode_switch(CodeSection section);
Label encode_here(CodeSection section);

void encode_bytes(ULong bytes, UInt count);
void encode_plain(const HostInstruction *instruction);

/* None of these changes the flags. `bytes` is 8, 16 or 32. */
void encode_constant(Reg to, ULong value);
void encode_move(Reg to, Reg from, UInt bytes);
void encode_load(Reg to, Address from, UInt bytes);
void encode_store(Address to, Reg from, UInt bytes);

/* Makes the 4 bytes before `end` hold the distance from there to `target`. */
void encode_distance(Label end, Label target);

void encode_jump(HostCondition condition, Label target);

/* A jump over less than 128 bytes, to where encode_land is called. */
Label encode_skip(HostCondition condition);
void encode_land(Label skip);

#endif
