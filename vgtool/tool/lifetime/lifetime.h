/* --check=lifetime: makes storage undefined again when the object in it ends, or a new one begins. The describer says
   where that happens (naming/watches.h), and these functions run there. */
#ifndef UNDEFGRIND_LIFETIME_LIFETIME_H
#define UNDEFGRIND_LIFETIME_LIFETIME_H

#include "memory/life_event.h"
#include "naming/watches.h"

/* Generated code calls these before the instruction of a watch of their kind. The integer registers must be current. */
void lifetime_on_placement(Watch *watch);
void lifetime_on_scope(Watch *watch);
void lifetime_on_return(Watch *watch);
void lifetime_on_unused_stack(Watch *watch);

/* lifetime_on_unused_stack has nothing to do while this is 0. */
extern ULong lifetime_restores_due;

/* The destructor of the watch has returned. `entry` is where it began. */
void lifetime_on_destroyed(const Watch *watch, Addr object, const CodePoint *entry);

#endif
