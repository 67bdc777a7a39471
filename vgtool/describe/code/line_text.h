/* The text of the client's source lines, as hashes, for recognising a line after its file has been edited. */
#ifndef UNDEFGRIND_DESCRIBE_LINE_TEXT_H
#define UNDEFGRIND_DESCRIBE_LINE_TEXT_H

#include "dwarf/module.h"

/* Hashes a line without its white space and its // comment. Returns false if there is no such line, or if the file
   cannot be read or is newer than the module: its lines may then be others than those that were compiled. */
bool line_text_hash(const ElfModule *module, const char *path, uint64_t line, uint64_t *hash);

#endif
