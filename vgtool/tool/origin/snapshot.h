/* Records which bits of an object are undefined at one moment, so that a report can say what else was left
   unwritten. Time and space are bounded, so a snapshot may cover only a part of a large object. */
#ifndef UNDEFGRIND_ORIGIN_SNAPSHOT_H
#define UNDEFGRIND_ORIGIN_SNAPSHOT_H

#include "origin/source.h"

/* Covers as much as it can of bytes [start, end) of the object at `object`, and always the byte at `offset`.
   The caller owns the runs. */
Snapshot snapshot_take(Addr object, SizeT start, SizeT end, SizeT offset);

#endif
