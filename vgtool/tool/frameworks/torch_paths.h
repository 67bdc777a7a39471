/* Finds the path of a parameter or buffer in its model, such as "layers.2.bias", as named_parameters would give it. */
#ifndef UNDEFGRIND_FRAMEWORKS_TORCH_PATHS_H
#define UNDEFGRIND_FRAMEWORKS_TORCH_PATHS_H

#include "tensor/tensor.h"

extern const ModelReader torch_model_reader;

#endif
