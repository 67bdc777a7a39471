/* The AES instructions. A state is four columns of four bytes. Their helpers get the registers' offsets. */
#include "rules/amd64/helpers.h"

#include "shadow/thread.h"

enum { STATE_BYTES = 16 };
enum { INVERSE_MIX = 0xDB, ENCRYPT, ENCRYPT_LAST, DECRYPT, DECRYPT_LAST }; /* opcodes */

static void read_register(const Step *step, UInt operand, Shadow *shadow) {
    registers_read(thread_running->tid, step->value[operand]->u32[0], STATE_BYTES, shadow);
}

static void write_register(const Step *step, UInt operand, Shadow *shadow, const Origin origins[STATE_BYTES]) {
    shadow_pack_origins(shadow, origins, STATE_BYTES);
    registers_write(thread_running->tid, step->value[operand]->u32[0], STATE_BYTES, shadow);
}

static void add_byte(OriginChoice *choice, const Shadow *in, UInt byte) {
    origin_choice_add_bits(choice, in, 8 * byte, in->undefined.u8[byte]);
}

/* Operands 1 to 4: the opcode, the result, the key (or the state, for INVERSE_MIX) and the state. */
void rule_aes_round(const Step *step) {
    UInt opcode = step->value[1]->u8[0];
    Bool mixes = opcode != ENCRYPT_LAST && opcode != DECRYPT_LAST;
    UInt turn = opcode == INVERSE_MIX ? 0 : opcode < DECRYPT ? 1 : 3; /* row r moves by r times this many columns */
    Shadow key = {0}, state, out = {0};
    Origin origins[STATE_BYTES];
    read_register(step, 3, opcode == INVERSE_MIX ? &state : &key);
    if (opcode != INVERSE_MIX)
        read_register(step, 4, &state);
    for (UInt byte = 0; byte < STATE_BYTES; byte++) {
        OriginChoice choice = {0};
        for (UInt row = 0; row < 4; row++) {
            if (mixes || row == byte % 4)
                add_byte(&choice, &state, (byte / 4 + turn * row) % 4 * 4 + row);
        }
        out.undefined.u8[byte] = choice.reach ? 0xFF : key.undefined.u8[byte];
        add_byte(&choice, &key, byte);
        origins[byte] = choice.origin;
    }
    write_register(step, 2, &out, origins);
}

/* Operands 2 and 3: the source and the result. Each odd column gives two, the second of them turned by a byte. */
void rule_aes_key(const Step *step) {
    Shadow source, out = {0};
    Origin origins[STATE_BYTES];
    read_register(step, 2, &source);
    for (UInt byte = 0; byte < STATE_BYTES; byte++) {
        OriginChoice choice = {0};
        add_byte(&choice, &source, (byte / 4 | 1) * 4 + (byte + byte / 4 % 2) % 4);
        out.undefined.u8[byte] = choice.reach ? 0xFF : 0;
        origins[byte] = choice.origin;
    }
    write_register(step, 3, &out, origins);
}
