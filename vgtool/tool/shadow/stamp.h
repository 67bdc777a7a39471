/* Lets a slot of fresh memory carry a *stamp*: a word that is kept where its origin would be. memory/life_event.h says
   what stamps mean. */
#ifndef UNDEFGRIND_SHADOW_STAMP_H
#define UNDEFGRIND_SHADOW_STAMP_H

#include "shadow/shadow.h"

/* 0 if the slot has none. */
static inline ULong shadow_stamp_at(Addr a) {
    return UNLIKELY(*shadow_flags(a) == SHADOW_FLAG_STAMP) ? *shadow_origin_slot(a) : 0;
}

/* Makes the range undefined and fresh. A slot at its edge gets no stamp if another of its bytes has a stored origin. */
void shadow_stamp(Addr a, SizeT size, ULong stamp);

/* Whether the range is all undefined, with no stamp and no stored origin. */
Bool shadow_is_untouched(Addr a, SizeT size);

#endif
