/* Finds the words of the client's memory that may be pointers: those that are aligned, readable and wholly defined. */
#ifndef UNDEFGRIND_LEAKS_WORDS_H
#define UNDEFGRIND_LEAKS_WORDS_H

#include "memory/owner.h"

typedef struct {
    Span targets;                            /* other values are of no interest */
    void (*visit)(Addr pointer, Addr place); /* the place is 0 for a register */
} PointerVisitor;

/* Takes any range that has shadow, between pages_open and pages_close. The visitor must not call this function. */
void words_scan(Span span, const PointerVisitor *visitor);

/* Returns False unless there is such a word at `a`. */
Bool words_read(Addr a, UWord *word);

#endif
