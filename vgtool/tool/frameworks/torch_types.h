/* c10::ScalarType, which PyTorch and ExecuTorch share. Saved models depend on its numbers. */
#ifndef UNDEFGRIND_FRAMEWORKS_TORCH_TYPES_H
#define UNDEFGRIND_FRAMEWORKS_TORCH_TYPES_H

#include "pub_tool_basics.h"

typedef struct {
    const HChar *name;
    UInt bytes;
} TorchType;

/* NULL for an unknown number. */
const TorchType *torch_type(UInt number);

#endif
