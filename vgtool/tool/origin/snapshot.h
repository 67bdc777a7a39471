/* Records which bits of an object are undefined, in bounded time and space. */
#ifndef UNDEFGRIND_ORIGIN_SNAPSHOT_H
#define UNDEFGRIND_ORIGIN_SNAPSHOT_H

#include "origin/source.h"

/* Covers as much as it can of bytes [start, end) of the object at `object`, and always the byte at `offset`.
   The caller owns the runs. */
Snapshot snapshot_take(Addr object, SizeT start, SizeT end, SizeT offset);

#endif
