/* The tool's own code generator, which compiles most blocks in the place of VEX's.

   Each port has a codegen/PORT/codegen.c. It may have no generator, and say that none suits the host. */
#ifndef UNDEFGRIND_CODEGEN_CODEGEN_H
#define UNDEFGRIND_CODEGEN_CODEGEN_H

#include "vgcore/translate.h"

extern const CodeGenerator codegen;

#endif
