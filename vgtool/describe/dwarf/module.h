/* Opens the client's programs and libraries, and reads their ELF side: bytes, symbols, imports and frame rules.
   A module is opened when it is first needed. One that is missing, replaced or stripped just has less to tell. */
#ifndef UNDEFGRIND_DESCRIBE_MODULE_H
#define UNDEFGRIND_DESCRIBE_MODULE_H

#include <elfutils/libdwfl.h>

#include "naming/protocol.h"
#include "arch/arch.h"

typedef struct {
    uint64_t start, size;
    const char *name;
} ElfSymbol;

struct ElfModule {
    const char *path;
    ModuleFacts facts;

    bool opened;
    Dwfl_Module *dwfl;
    Elf *elf;
    Dwarf *dwarf;
    Map imports, exports;
    LIST(ElfSymbol) symbols; /* by address */

    /* Caches that other files keep. */
    struct DieRanges *unit_ranges;
    struct Catalogue *catalogue;
    Map instructions;
};

/* Separate debug files are also looked for under this folder, as with Valgrind's --extra-debuginfo-path. */
void module_set_extra_folder(const char *folder);

void module_add(const char *path, ModuleFacts facts);

/* From 1; NULL past the last. */
ElfModule *module_numbered(uint64_t number);

/* NULL if it has no debug information. */
Dwarf *module_dwarf(ElfModule *module);

/* The C and C++ run-time libraries and Valgrind's preloads, which know none of the client's types. */
bool module_is_runtime(const ElfModule *module);

/* The file's bytes from an address to the end of its segment, or NULL. */
const uint8_t *module_bytes(Code code, size_t *size);

/* The symbol that covers an address, mangled, or NULL. */
const char *module_symbol(Code code, uint64_t *start);

/* The same with its size. */
const ElfSymbol *module_symbol_over(Code code);

/* The first symbol from *position on whose mangled name contains `part`. Start at 0. False if there is no more. */
bool module_next_symbol(ElfModule *module, const char *part, size_t *position, Code *start);

/* The symbol whose address the loader writes to this entry of the global offset table, or NULL. */
const char *module_import(Code entry);

/* The function that a module other than the run-time libraries exports under this name. */
bool module_find_export(const char *symbol, Code *code);

/* The canonical frame address at an instruction is a register plus an offset. False if its rule is not that simple. */
bool module_frame_rule(Code code, int *reg, int64_t *offset);

#endif
