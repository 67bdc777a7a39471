#include "frameworks/flatbuffer.h"

#include "vgcore/client.h"

static UInt read_number(Addr from, UInt bytes) {
    UInt number = 0;
    return from != 0 && client_read(&number, from, bytes) ? number : 0;
}

static Addr follow(Addr reference) {
    UInt distance = read_number(reference, sizeof distance);
    return distance != 0 ? reference + distance : 0;
}

/* A table starts with the distance back to a list of 2-byte numbers: two sizes, then each field's offset. */
static Addr find_field(Addr table, UInt field) {
    Addr offsets = table - (Addr)(Long)(Int)read_number(table, sizeof(Int));
    UInt position = 2 * (2 + field);
    UInt offset = position < read_number(offsets, 2) ? read_number(offsets + position, 2) : 0;
    return offset != 0 ? table + offset : 0;
}

static Addr find_element(Addr vector, UWord index) {
    return index < flatbuffer_length(vector) ? vector + (1 + index) * sizeof(UInt) : 0;
}

UInt flatbuffer_number(Addr table, UInt field, UInt bytes) {
    return read_number(find_field(table, field), bytes);
}

Addr flatbuffer_child(Addr table, UInt field) {
    return follow(find_field(table, field));
}

void flatbuffer_text(HChar *text, SizeT capacity, Addr table, UInt field) {
    Addr string = flatbuffer_child(table, field);
    if (string == 0 || !client_read_string(text, capacity, string + sizeof(UInt)))
        text[0] = '\0';
}

UInt flatbuffer_length(Addr vector) {
    return read_number(vector, sizeof(UInt));
}

UInt flatbuffer_number_at(Addr vector, UWord index) {
    return read_number(find_element(vector, index), sizeof(UInt));
}

Addr flatbuffer_table_at(Addr vector, UWord index) {
    return follow(find_element(vector, index));
}
