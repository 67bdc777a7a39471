/* The requests of undefgrind.h that concern labels and tensors. */
#ifndef UNDEFGRIND_FRAMEWORKS_REQUESTS_H
#define UNDEFGRIND_FRAMEWORKS_REQUESTS_H

#include "pub_tool_basics.h"

/* Returns False for any other request. */
Bool requests_handle(ThreadId tid, const UWord *arguments, UWord *result);

#endif
