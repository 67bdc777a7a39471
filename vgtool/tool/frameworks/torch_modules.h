/* Keeps a list of the living instances of torch.nn.Module, so that a tensor can be looked for among them. */
#ifndef UNDEFGRIND_FRAMEWORKS_TORCH_MODULES_H
#define UNDEFGRIND_FRAMEWORKS_TORCH_MODULES_H

#include "pub_tool_basics.h"
#include "pub_tool_xarray.h"

/* Call it once PyTorch is loaded. It does nothing the second time, or while no known Python runs. */
void torch_modules_begin(void);

/* Addr: the modules that are alive now, oldest first; NULL if none is being watched. Good until client code next runs.
 */
const XArray *torch_modules(void);

#endif
