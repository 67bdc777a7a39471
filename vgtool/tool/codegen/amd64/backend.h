/* Turns an instrumented block into amd64 code, in the place of VEX's back end.

   Guards are most of what the instrumenter adds, and VEX compiles each to a taken branch around a long exit, and each
   guarded call to spills on both paths. Here a guard is one compare and a branch that is not taken, and what rarely
   runs lies after the block. It is also several times quicker to run than VEX's, which matters to large programs. It
   knows only the common operations: VEX compiles any block that has another. */
#ifndef UNDEFGRIND_CODEGEN_AMD64_BACKEND_H
#define UNDEFGRIND_CODEGEN_AMD64_BACKEND_H

#include "pub_tool_basics.h"

#include "libvex.h"

/* Whether the host has the instructions that the code uses: AVX2, FMA, BMI and LZCNT. */
Bool backend_suits_host(const VexArchInfo *host);

/* `block` is flat. `entry_ip` is what the guest's instruction pointer holds on entry, or 0 if that is uncertain.
   Returns the code, which is good until the next call and may be moved, or NULL. */
const UChar *backend_compile(const IRSB *block, const VexTranslateArgs *arguments, Addr entry_ip, UInt *size);

#endif
