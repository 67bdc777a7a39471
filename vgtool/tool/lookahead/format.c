#include "lookahead/format.h"

#include "vgcore/client.h"

enum { MAX_STEPS_TO_CALL = 24, MAX_FORMAT_BYTES = 200 };

static UInt conversions_in(Addr text) {
    HChar format[MAX_FORMAT_BYTES];
    UInt count = 0;
    if (!client_read_string(format, sizeof format, text))
        return 0;
    for (const HChar *c = format; c[0] && c[1]; c++) {
        if (*c == '%')
            count += *++c != '%';
    }
    return count;
}

Parts format_arguments_ahead(Path path) {
    Stop stop = STOP_NONE;
    for (UInt i = 0; i < MAX_STEPS_TO_CALL && stop == STOP_NONE; i++)
        stop = path_step(&path, FORK_STOP);
    Partial vectors = ARCH_VECTOR_COUNT >= 0 ? path_register(&path, ARCH_VECTOR_COUNT, 1).bits : (Partial){0, 0};
    if (stop != STOP_CALL || vectors.undefined || vectors.min > ARCH_VECTOR_ARGUMENTS)
        return 0;
    Parts arguments = 0;
    Int left = 0;
    for (UInt i = 0; i < ARCH_REGISTER_ARGUMENTS; i++, left--) {
        Partial value = path_register(&path, arch_argument_offsets[i], 8).bits;
        UInt conversions = value.undefined ? 0 : conversions_in(value.min);
        if (left > 0)
            arguments |= parts_in(arch_argument_offsets[i], 8);
        if (conversions > 0) {
            arguments |= PARTS_VECTORS(vectors.min);
            left = VG_MAX(left, 1 + (Int)conversions - (Int)vectors.min);
        }
    }
    return arguments;
}
