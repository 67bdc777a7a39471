/* Prepares each program and library for --check=lifetime and --check=arguments as it is loaded. */
#ifndef UNDEFGRIND_EVENTS_WATCHED_OBJECTS_H
#define UNDEFGRIND_EVENTS_WATCHED_OBJECTS_H

/* Does nothing unless one of the two is on. */
void watched_objects_init(void);

/* Reports a fault if the describer has failed, since some code then went unchecked. */
void watched_objects_fini(void);

#endif
