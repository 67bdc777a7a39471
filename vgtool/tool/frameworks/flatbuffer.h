/* Reads a FlatBuffer in the client's memory. A table or a vector is its address, and 0 stands for one that is absent or
   unreadable. Every function accepts 0. Fields are numbered as the schema lists them; a union takes two numbers. */
#ifndef UNDEFGRIND_FRAMEWORKS_FLATBUFFER_H
#define UNDEFGRIND_FRAMEWORKS_FLATBUFFER_H

#include "pub_tool_basics.h"

/* An unsigned field of at most 4 bytes whose default is 0. */
UInt flatbuffer_number(Addr table, UInt field, UInt bytes);

/* A field that is a table, a vector or a string. */
Addr flatbuffer_child(Addr table, UInt field);

/* Copies a string field, cut to fit. One that is absent is empty. */
void flatbuffer_text(HChar *text, SizeT capacity, Addr table, UInt field);

UInt flatbuffer_length(Addr vector);

/* Elements of a vector of 4-byte numbers, and of tables. Both give 0 past its end. */
UInt flatbuffer_number_at(Addr vector, UWord index);
Addr flatbuffer_table_at(Addr vector, UWord index);

#endif
