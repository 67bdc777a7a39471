/* Finds C++ classes by their run-time type information, which a stripped library still has. The layouts are those of
   the Itanium C++ ABI, which Linux uses on every processor. A name is mangled, as typeid gives it: "N5arrow6BufferE".
 */
#ifndef UNDEFGRIND_NAMING_RTTI_H
#define UNDEFGRIND_NAMING_RTTI_H

#include "pub_tool_basics.h"

/* Longer names are cut. */
enum { RTTI_NAME_BYTES = 128 };

/* The name of a polymorphic object's class. Returns False, and an empty name, if `object` is anything else. */
Bool rtti_class_name(HChar name[RTTI_NAME_BYTES], Addr object);

/* The address that the objects of a class start with, or 0. Searches all the data of the library or program that has
   the address `code`, which takes milliseconds. The loader must have relocated it, as it has once its code runs. */
Addr rtti_find_vtable(Addr code, const HChar *name);

/* The virtual function in a slot, or 0 past the last. A virtual destructor takes two slots. */
Addr rtti_virtual_function(Addr vtable, UInt slot);

#endif
