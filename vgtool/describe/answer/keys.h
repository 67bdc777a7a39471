/* Makes keys. The tool asks for a key at each use, and for a name only when a key is new. So a key tells members apart,
   and says for which other bits it holds too, which spares most questions. */
#ifndef UNDEFGRIND_DESCRIBE_KEYS_H
#define UNDEFGRIND_DESCRIBE_KEYS_H

#include "object/object.h"

KeyAnswer key_of_owner(const MemoryOwner *owner, const Question *question);
KeyAnswer key_of_object(const FoundObject *found, const Question *question);

#endif
