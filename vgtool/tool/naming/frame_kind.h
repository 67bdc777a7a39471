/* Whose code a frame is, and what its function is called in any build. */
#ifndef UNDEFGRIND_NAMING_FRAME_KIND_H
#define UNDEFGRIND_NAMING_FRAME_KIND_H

#include "naming/naming.h"

/* `object` is a path, or NULL. */
Bool object_is_preload(const HChar *object);

/* Whether a demangled name, or NULL, is in the C++ library's namespaces. */
Bool function_is_standard(const HChar *function);

/* Whether the system provided the code, as naming/library.h defines that. */
Bool frame_is_system(const Frame *frame);

Bool frame_is_interpreter(const Frame *frame);

/* Drops the helpers inside a replaced function, so that a stack begins with "strlen". */
Frames frames_without_helpers(Frames frames);

static inline Frames frames_of(const Trace *trace) {
    return frames_without_helpers(naming_frames(trace));
}

enum { BARE_NAME_BYTES = 256 };

/* "step" for "ns::Runner<int>::step(int) const [clone .cold]", as for an inlined call of it. Empty for NULL.
   Stored fingerprints depend on it, so it never changes. */
void function_bare_name(const HChar *function, HChar bare[BARE_NAME_BYTES]);

#endif
