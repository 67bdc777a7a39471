/* Addresses in the client's programs and libraries, which all layers pass around. */
#ifndef UNDEFGRIND_DESCRIBE_CODE_H
#define UNDEFGRIND_DESCRIBE_CODE_H

#include "base/support.h"

typedef struct ElfModule ElfModule; /* see dwarf/module.h */

typedef struct {
    ElfModule *module; /* NULL if the address is in none */
    uint64_t address;  /* as in the module's file, wherever it was loaded */
} Code;

/* Innermost first. A caller's address is in the last byte of its call. */
typedef struct {
    size_t depth;
    const Code *frames;
} CallStack;

#endif
