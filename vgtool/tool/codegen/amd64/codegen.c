#include "codegen/codegen.h"

#include "codegen/amd64/backend.h"
#include "codegen/amd64/flags.h"
#include "codegen/amd64/fma.h"

const CodeGenerator codegen = {
    .suits_host = backend_suits_host,
    .drop_dead_writes = flags_drop_dead_writes,
    .rewrite = fma_rewrite,
    .compile = backend_compile,
    .undo_rewrite = fma_expand,
    .multiply_add_32 = fma_scalar_32,
    .multiply_add_64 = fma_scalar_64,
};
