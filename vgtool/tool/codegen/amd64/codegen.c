#include "codegen/codegen.h"

#include "codegen/amd64/backend.h"
#include "codegen/amd64/flags.h"
#include "codegen/amd64/fma.h"
#include "codegen/amd64/prefetch.h"
#include "codegen/amd64/recovery.h"
#include "codegen/path.h"

static void rewrite(IRSB *block) {
    fma_rewrite(block);
    prefetch_rewrite(block);
}

const CodeGenerator codegen = {
    .suits_host = backend_suits_host,
    .build = path_build,
    .finish = path_finish,
    .end = path_end,
    .drop_dead_writes = flags_drop_dead_writes,
    .rewrite = rewrite,
    .compile = backend_compile,
    .prepare_fault = recovery_apply,
    .undo_rewrite = fma_expand,
    .multiply_add_32 = fma_scalar_32,
    .multiply_add_64 = fma_scalar_64,
};
