#include "codegen/amd64/backend.h"

#include <cpuid.h>

#include "codegen/amd64/allocate.h"
#include "codegen/amd64/exits.h"
#include "codegen/amd64/lower.h"
#include "codegen/amd64/recovery.h"
#include "codegen/path.h"

static Bool probe_host(void) {
    UInt a;
    UInt b;
    UInt c;
    UInt d;
    return __get_cpuid(1, &a, &b, &c, &d) && (c & bit_FMA) && __get_cpuid_count(7, 0, &a, &b, &c, &d) &&
           (b & bit_BMI) && (b & bit_BMI2) && __get_cpuid(0x80000001, &a, &b, &c, &d) && (c & bit_LZCNT);
}

Bool backend_suits_host(const VexArchInfo *host) {
    static Bool probed;
    static Bool suits;
    if (!probed)
        suits = (host->hwcaps & VEX_HWCAPS_AMD64_AVX2) && probe_host();
    probed = True;
    return suits;
}

const UChar *backend_compile(const IRSB *block, const VexTranslateArgs *arguments, Addr entry_ip, UInt *size) {
    code.recovers = path_is_hot();
    if (!lower_block(block))
        return NULL;
    encode_begin();
    exits_begin(arguments, entry_ip);
    if (code.recovers)
        recovery_begin();
    if (!allocate_and_encode())
        return NULL;
    if (code.recovers)
        recovery_end();
    return encode_finish(size);
}
