/* Finds the constructor that made an object and left one of its members unset. */
#ifndef UNDEFGRIND_DESCRIBE_CONSTRUCTOR_H
#define UNDEFGRIND_DESCRIBE_CONSTRUCTOR_H

#include "code/source.h"
#include "evidence/evidence.h"

/* One that copies each member does not count: a value that it passes on was left unset by another. */
bool class_has_constructor(const Type *class);

/* `writers` holds the writes that were seen near the allocation, if any. `is_base` says that the class lies somewhere
   within the object's extent. Returns false unless the constructor is the only one that can be at fault. Its name has
   the types of its parameters, and is the same whichever compiler built it. */
bool constructor_of(Extent object, bool is_base, Extent member, const Evidence *writers, const Question *question,
                    SourcePosition *position);

#endif
