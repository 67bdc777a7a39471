#include "output/json.h"

static void begin_value(Buffer *out, const HChar *key) {
    SizeT length = buffer_length(out);
    const HChar *last = length == 0 ? "[" : VG_(indexXA)(out, (Word)length - 1);
    if (*last != '[' && *last != '{')
        buffer_add(out, ", ");
    if (key != NULL)
        VG_(xaprintf)(out, "\"%s\": ", key);
}

void json_begin_object(Buffer *out, const HChar *key) {
    begin_value(out, key);
    buffer_add(out, "{");
}

void json_end_object(Buffer *out) {
    buffer_add(out, "}");
}

void json_begin_array(Buffer *out, const HChar *key) {
    begin_value(out, key);
    buffer_add(out, "[");
}

void json_end_array(Buffer *out) {
    buffer_add(out, "]");
}

void json_string(Buffer *out, const HChar *key, const HChar *value) {
    if (value == NULL)
        return;
    begin_value(out, key);
    buffer_add(out, "\"");
    buffer_add_escaped(out, value, ESCAPE_JSON);
    buffer_add(out, "\"");
}

void json_number(Buffer *out, const HChar *key, ULong value) {
    begin_value(out, key);
    VG_(xaprintf)(out, "%llu", value);
}

void json_signed_number(Buffer *out, const HChar *key, Long value) {
    begin_value(out, key);
    VG_(xaprintf)(out, "%lld", value);
}

void json_bool(Buffer *out, const HChar *key, Bool value) {
    begin_value(out, key);
    buffer_add(out, value ? "true" : "false");
}

void json_address(Buffer *out, const HChar *key, Addr value) {
    begin_value(out, key);
    VG_(xaprintf)(out, "\"0x%lx\"", value);
}
