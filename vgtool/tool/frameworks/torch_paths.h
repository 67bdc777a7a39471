/* Finds the path of a parameter or buffer in its model, such as "layers.2.bias", as named_parameters would give it. */
#ifndef UNDEFGRIND_FRAMEWORKS_TORCH_PATHS_H
#define UNDEFGRIND_FRAMEWORKS_TORCH_PATHS_H

#include "hooks/hooks.h"
#include "tensor/tensor.h"

extern const ModelReader torch_model_reader;

/* Call when Python gets a view of the tensor. A state dict holds such views, and may outlive its model. So when one is
   made, the model's unwritten entries get their `path_in_state_dict`. */
void torch_paths_note_view(const Tensor *tensor, const HookCall *call);

#endif
