/* The part of vgcore/private.h that differs between processors. */
#ifndef UNDEFGRIND_VGCORE_AMD64_PORT_PRIVATE_H
#define UNDEFGRIND_VGCORE_AMD64_PORT_PRIVATE_H

#include "pub_tool_basics.h"

/* m_syswrap/priv_syswrap-linux.h */
Long do_syscall_clone_amd64_linux(Word (*run)(void *), void *stack, Long flags, void *argument, Int *child_tid,
                                  Int *parent_tid, void *tls);
#define core_clone do_syscall_clone_amd64_linux

/* The headers of Valgrind 3.18.1 lack it. */
enum { LINUX_NR_RSEQ = 334 };

/* D3UnwindRegs of pub_core_debuginfo.h, under the names that CodePoint has. */
typedef struct {
    Addr ip, sp, fp;
} CoreUnwindRegisters;

#endif
