/* Reads questions from standard input and writes answers to standard output, in the format of the tool's protocol.h.
   A question that ends too soon ends the program. */
#ifndef UNDEFGRIND_DESCRIBE_WIRE_H
#define UNDEFGRIND_DESCRIBE_WIRE_H

#include "base/support.h"

/* Returns false at the end of the input. */
bool wire_receive(void);

void wire_take(void *item, size_t size);
uint64_t wire_take_number(void);

/* The count of a list whose elements take at least a byte each. */
size_t wire_take_count(void);

/* Good until the next question. */
const char *wire_take_string(void);

void wire_put(const void *item, size_t size);
void wire_put_number(uint64_t number);
void wire_put_string(const char *string);
void wire_send(void);

#endif
