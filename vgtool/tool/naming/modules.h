/* Numbers the client's programs and libraries for the describer, the unloaded ones too. */
#ifndef UNDEFGRIND_NAMING_MODULES_H
#define UNDEFGRIND_NAMING_MODULES_H

#include "pub_tool_basics.h"

#include "naming/protocol.h"

typedef struct {
    const HChar *path;
    ModuleFacts facts;
} Module;

/* Notices what has been loaded since the last call, and returns the highest number in use. */
UInt modules_update(void);

const Module *module_numbered(UInt number);

/* Both need modules_update first. The second takes an address in the constants that follow a module's code. */
CodeAddress module_of_code(DiEpoch epoch, Addr ip);
CodeAddress module_of_constant(DiEpoch epoch, Addr a);

#endif
