/* The frame of the XML document that the core writes with --xml=yes, into which the tool puts its errors.

   The core writes the preamble, which names the protocol's version, and says when the program is RUNNING and FINISHED.
   Valgrind's docs/internals/xml-output-protocol*.txt give the order of the elements, and this module keeps to it also
   when an error comes before the program runs, or the tool ends the run early. */
#ifndef UNDEFGRIND_VGCORE_XML_H
#define UNDEFGRIND_VGCORE_XML_H

#include "pub_tool_basics.h"

/* Call from post_clo_init. */
void xml_init(void);

/* Prints an <error> element, or holds it until the program runs. */
void xml_print_error(const HChar *element);

/* The core has printed the status RUNNING. */
void xml_note_running(void);

/* Whether this Valgrind's protocol has an <error_summary> after the <suppcounts>. */
Bool xml_has_error_summary(void);

/* Prints the rest of the document, for a run that will not reach the core's own ending. */
void xml_finish(void);

#endif
