/* What the rest of the module needs of frames. */
#ifndef UNDEFGRIND_NAMING_FRAMES_H
#define UNDEFGRIND_NAMING_FRAMES_H

#include "naming/naming.h"

/* Takes a frame from the describer's answer. What the describer does not know comes from the core's symbols. */
Frame frame_from_answer(DiEpoch epoch, Addr ip);

/* The symbol that covers `ip`, demangled, or NULL. */
const HChar *frame_symbol(DiEpoch epoch, Addr ip);

/* Whether `ip` is in one of the tool's replacements for the client's functions. */
Bool frame_is_replacement(DiEpoch epoch, Addr ip);

#endif
