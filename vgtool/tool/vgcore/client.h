/* Reads and writes the client's memory without trusting it. A bad address gives False, and never crashes the tool. */
#ifndef UNDEFGRIND_VGCORE_CLIENT_H
#define UNDEFGRIND_VGCORE_CLIENT_H

#include "pub_tool_basics.h"

/* Call before the rest. The client has no memory from `limit` on. `on_write` hears of each client_write. */
void client_init(Addr limit, void (*on_write)(Addr a, SizeT size));

/* Whether the client has mapped the whole range, with any permissions. Such a range has shadow. */
Bool client_is_mapped(Addr a, SizeT size);

/* Tries each page, since even a readable mapping may fault. The range can then be read directly. */
Bool client_is_readable(Addr a, SizeT size);

/* The end of the readable mapping that holds `a`, or 0. Its pages may still fault: read them with vgcore/probe.h. */
Addr client_readable_end(Addr a);

/* A mapping has gone or changed its permissions. */
void client_forget_mappings(void);

/* Returns False unless the whole range is readable. Takes a few nanoseconds when the mapping was asked about lately. */
Bool client_read(void *to, Addr from, SizeT size);

/* Returns False unless the whole range is writable. Makes it defined. */
Bool client_write(Addr to, const void *from, SizeT size);

/* Copies a C string, cut to fit `capacity` with its terminator. Returns False if it runs into unreadable memory. */
Bool client_read_string(HChar *to, SizeT capacity, Addr from);

#endif
