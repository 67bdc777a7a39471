/* undefgrind.h: tell undefgrind what a piece of memory is, so that its reports can name it.

   Copy this file into your project. It needs no other header of Valgrind's and no library, and works in C99 and C++11.
   Outside undefgrind each call costs a few instructions, does nothing and returns 0; with NVALGRIND defined, or on
   another platform than amd64 Linux, it compiles to nothing. The tool copies every string and array that it is given,
   and refuses a call with a wild address or size by returning 0.

   SPDX-License-Identifier: MIT-0

   This file, unlike the rest of undefgrind, is under the MIT No Attribution licence:

   Permission is hereby granted, free of charge, to any person obtaining a copy of this software and associated
   documentation files (the "Software"), to deal in the Software without restriction, including without limitation the
   rights to use, copy, modify, merge, publish, distribute, sublicense, and/or sell copies of the Software, and to
   permit persons to whom the Software is furnished to do so.

   THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND, EXPRESS OR IMPLIED, INCLUDING BUT NOT LIMITED TO THE
   WARRANTIES OF MERCHANTABILITY, FITNESS FOR A PARTICULAR PURPOSE AND NONINFRINGEMENT. IN NO EVENT SHALL THE AUTHORS OR
   COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM, DAMAGES OR OTHER LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR
   OTHERWISE, ARISING FROM, OUT OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN THE SOFTWARE. */
#ifndef UNDEFGRIND_H
#define UNDEFGRIND_H

#include <stddef.h>
#include <stdint.h>

/* Request codes. A code keeps its meaning for ever. */
enum {
    UNDEFGRIND_REQUEST_BASE = ('U' << 24) | ('G' << 16),
    UNDEFGRIND_REQUEST_RUNNING = UNDEFGRIND_REQUEST_BASE,
    UNDEFGRIND_REQUEST_LABEL,
    UNDEFGRIND_REQUEST_UNLABEL,
    UNDEFGRIND_REQUEST_REGISTER_TENSOR,
    UNDEFGRIND_REQUEST_REGISTER_DLTENSOR,
    UNDEFGRIND_REQUEST_NAME_TENSOR,
    UNDEFGRIND_REQUEST_RELEASE_TENSOR,
    UNDEFGRIND_REQUEST_MARK_ELEMENTS,
    UNDEFGRIND_REQUEST_CHECK_ELEMENTS,
    UNDEFGRIND_REQUEST_MASK_ELEMENTS,

    UNDEFGRIND_REQUEST_BEGIN_SCOPE = UNDEFGRIND_REQUEST_BASE + 0x100,
    UNDEFGRIND_REQUEST_SCOPE_FINDINGS,
    UNDEFGRIND_REQUEST_SCOPE_TEXT,
    UNDEFGRIND_REQUEST_SCOPE_LEAKS,

    /* From here up, requests are between undefgrind's own parts, and may change. */
    UNDEFGRIND_REQUEST_PRIVATE = UNDEFGRIND_REQUEST_BASE + 0x1000,
    UNDEFGRIND_REQUEST_UNKNOWN_VERSION = UNDEFGRIND_REQUEST_PRIVATE,
    UNDEFGRIND_REQUEST_OVERLAP
};

/* What a tensor's memory holds when it is registered. */
enum {
    UNDEFGRIND_KEEP = 0,       /* whatever it held: defined data stays defined */
    UNDEFGRIND_FRESH = 1,      /* nothing yet: it becomes undefined, as when a pool hands it out again */
    UNDEFGRIND_TAKEN_OVER = 2, /* another tensor's data, which reports will show as copied into this one */
    UNDEFGRIND_EXISTING = 3    /* as UNDEFGRIND_KEEP, but the tensor counts as created where its memory was allocated */
};

/* What a look at a tensor's elements finds. */
enum { UNDEFGRIND_ALL_DEFINED = 1, UNDEFGRIND_SOME_UNDEFINED = 2 };

typedef struct {
    const void *data;       /* element [0, 0...] */
    const char *name;       /* may be NULL */
    const char *framework;  /* may be NULL */
    const char *dtype;      /* best NumPy's name, such as "float32"; may be NULL */
    const int64_t *shape;   /* outermost axis first */
    const int64_t *strides; /* in bytes; NULL for a dense row-major tensor */
    uint32_t rank;
    uint32_t element_bits;
} UndefgrindTensor;

/* Keeps GCC from warning of a pointer to memory that is not yet written. */
#if defined(__GNUC__) && __GNUC__ >= 11 && !defined(__clang__)
#define UNDEFGRIND_ONLY_ADDRESS __attribute__((__access__(__none__, 1)))
#else
#define UNDEFGRIND_ONLY_ADDRESS
#endif

/* Sends any of Valgrind's client requests. Returns 0 if nothing answers it. */
static inline uintptr_t undefgrind_request(uintptr_t code, uintptr_t a1, uintptr_t a2, uintptr_t a3, uintptr_t a4,
                                           uintptr_t a5) {
    uintptr_t result = 0;
#if defined(__x86_64__) && defined(__LP64__) && defined(__linux__) && defined(__GNUC__) && !defined(NVALGRIND)
    /* The rotations add up to 128 bits, so a real CPU changes nothing. Valgrind knows the sequence. */
    volatile uintptr_t words[6] = {code, a1, a2, a3, a4, a5};
    __asm__ volatile("{rolq $3, %%rdi|rol rdi, 3}; {rolq $13, %%rdi|rol rdi, 13}\n\t"
                     "{rolq $61, %%rdi|rol rdi, 61}; {rolq $51, %%rdi|rol rdi, 51}\n\t"
                     "{xchgq %%rbx, %%rbx|xchg rbx, rbx}"
                     : "+d"(result)
                     : "a"(words)
                     : "cc", "memory");
#else
    (void)code, (void)a1, (void)a2, (void)a3, (void)a4, (void)a5;
#endif
    return result;
}

/* 1 under undefgrind; 0 natively and under any other Valgrind tool. */
static inline int undefgrind_is_running(void) {
    return undefgrind_request(UNDEFGRIND_REQUEST_RUNNING, 0, 0, 0, 0, 0) != 0;
}

/* Reports will call the region `label`, and look its members up in the C or C++ type named `type`, or in an array of
   that type if the region is larger. Either may be NULL. Definedness does not change. The label ends when the heap
   block or mapping under it goes, or when another covers it. */
UNDEFGRIND_ONLY_ADDRESS
static inline int undefgrind_label(const void *start, size_t size, const char *label, const char *type) {
    return undefgrind_request(UNDEFGRIND_REQUEST_LABEL, (uintptr_t)start, size, (uintptr_t)label, (uintptr_t)type, 0) !=
           0;
}

/* Ends a label early. One on the stack must be ended before its function returns. */
UNDEFGRIND_ONLY_ADDRESS
static inline int undefgrind_unlabel(const void *start, size_t size) {
    return undefgrind_request(UNDEFGRIND_REQUEST_UNLABEL, (uintptr_t)start, size, 0, 0, 0) != 0;
}

/* Reports will give elements of this memory by their index, and show this call as the tensor's creation.
   `contents` is UNDEFGRIND_KEEP or one of its fellows. The tensor lasts as long as a label does. */
static inline int undefgrind_register_tensor(const UndefgrindTensor *tensor, int contents) {
    return undefgrind_request(UNDEFGRIND_REQUEST_REGISTER_TENSOR, (uintptr_t)tensor, (uintptr_t)contents, 0, 0, 0) != 0;
}

/* The same for a DLPack `const DLTensor *` in host memory. `name` may be NULL. */
static inline int undefgrind_register_dltensor(const void *dltensor, const char *name, int contents) {
    return undefgrind_request(UNDEFGRIND_REQUEST_REGISTER_DLTENSOR, (uintptr_t)dltensor, (uintptr_t)name,
                              (uintptr_t)contents, 0, 0) != 0;
}

/* Names the tensor that holds the address, also one that a framework made. */
UNDEFGRIND_ONLY_ADDRESS
static inline int undefgrind_name_tensor(const void *data, const char *name) {
    return undefgrind_request(UNDEFGRIND_REQUEST_NAME_TENSOR, (uintptr_t)data, (uintptr_t)name, 0, 0, 0) != 0;
}

/* Forgets the tensor that holds the address. Data that was read from it keeps it as its origin. */
UNDEFGRIND_ONLY_ADDRESS
static inline int undefgrind_release_tensor(const void *data) {
    return undefgrind_request(UNDEFGRIND_REQUEST_RELEASE_TENSOR, (uintptr_t)data, 0, 0, 0, 0) != 0;
}

/* The next three need no registration, take elements of whole bytes, and leave the bytes between elements alone. */

/* Makes every element defined, or undefined if `defined` is 0. Their values do not change. */
static inline int undefgrind_mark_elements(const UndefgrindTensor *tensor, int defined) {
    return undefgrind_request(UNDEFGRIND_REQUEST_MARK_ELEMENTS, (uintptr_t)tensor, defined != 0, 0, 0, 0) != 0;
}

/* Reports undefined elements as a finding. Returns UNDEFGRIND_ALL_DEFINED, UNDEFGRIND_SOME_UNDEFINED or 0. */
static inline int undefgrind_check_elements(const UndefgrindTensor *tensor) {
    return (int)undefgrind_request(UNDEFGRIND_REQUEST_CHECK_ELEMENTS, (uintptr_t)tensor, 0, 0, 0, 0);
}

/* `mask` has a byte for each element, in row-major order. Sets those of undefined elements to 1, leaves the others
   alone, and reports nothing. Returns what undefgrind_check_elements would. */
static inline int undefgrind_mask_elements(const UndefgrindTensor *tensor, unsigned char *mask) {
    return (int)undefgrind_request(UNDEFGRIND_REQUEST_MASK_ELEMENTS, (uintptr_t)tensor, (uintptr_t)mask, 0, 0, 0);
}

/* Ends the last scope and begins one, such as a test, to which findings are tied from now on. `name` may be NULL. */
static inline int undefgrind_begin_scope(const char *name) {
    return undefgrind_request(UNDEFGRIND_REQUEST_BEGIN_SCOPE, (uintptr_t)name, 0, 0, 0, 0) != 0;
}

/* How many different causes were met in this scope, also ones that an earlier scope met. */
static inline size_t undefgrind_scope_findings(void) {
    return undefgrind_request(UNDEFGRIND_REQUEST_SCOPE_FINDINGS, 0, 0, 0, 0, 0);
}

/* Writes their reports as snprintf would, and returns the length of the whole text. */
static inline size_t undefgrind_scope_text(char *text, size_t capacity) {
    return undefgrind_request(UNDEFGRIND_REQUEST_SCOPE_TEXT, (uintptr_t)text, capacity, 0, 0, 0);
}

#endif
