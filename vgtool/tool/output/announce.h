/* Writes each finding in all the formats that the options ask for. */
#ifndef UNDEFGRIND_OUTPUT_ANNOUNCE_H
#define UNDEFGRIND_OUTPUT_ANNOUNCE_H

#include "finding/sink.h"

extern const FindingSink announce_sink;

/* Prints it in the XML, or else prints its text in the log. */
void announce_print(const Finding *finding, const HChar *text, UInt unique);

/* If the describer has failed, says so in the log and in the report file. It is not an error of the client's. */
void announce_lost_names(void);

/* The <unique> of the next error in the XML. */
UInt announce_next_unique(void);

#endif
