/* The formats of a finding. Each writer adds to `out`. */
#ifndef UNDEFGRIND_OUTPUT_WRITERS_H
#define UNDEFGRIND_OUTPUT_WRITERS_H

#include "finding/finding.h"

/* Whole lines, without the log's prefix. */
void text_write_finding(Buffer *out, const Finding *finding);
void text_write_notes(Buffer *out, const Finding *finding);

/* "runner.cpp:40": the innermost line of the program's own, for VG_(free); or NULL. */
HChar *text_place(const Trace *trace);

/* An <error> of Valgrind's protocol 4. */
void xml_write_finding(Buffer *out, const Finding *finding, UInt unique, Bool with_suppression);

/* An <error> too, since readers take a document without one for a clean run. */
void xml_write_fault(Buffer *out, const HChar *message, UInt unique);

/* One line, <tag>text</tag>. Writes nothing for a NULL text. */
void xml_write_element(Buffer *out, const HChar *indent, const HChar *tag, const HChar *text);

/* The members of a `repeat` record, and those of a `finding` record. `text` is text_write_finding's. */
void json_write_repeat(Buffer *out, const Finding *finding);
void json_write_fingerprints(Buffer *out, const Fingerprints *fingerprints, const HChar *fingerprint_v1);
void json_write_finding(Buffer *out, const Finding *finding, const HChar *text);

#endif
