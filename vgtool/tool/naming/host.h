/* Names the variable or the block around an object that --check=lifetime knows only by its class. */
#ifndef UNDEFGRIND_NAMING_HOST_H
#define UNDEFGRIND_NAMING_HOST_H

#include "naming/naming.h"

/* Sets the variable and the host, and the field if the name has none, as far as they are certain. `source` has a host.
 */
void host_add_to_name(Name *name, const Source *source);

#endif
