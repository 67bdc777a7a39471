/* Steps into the core's calls of VEX, with the linker's --wrap, to do what the interface for tools does not allow:
   choose where a block ends, compile it with the tool's own back end, and decode a single instruction. */
#ifndef UNDEFGRIND_VGCORE_TRANSLATE_H
#define UNDEFGRIND_VGCORE_TRANSLATE_H

#include "pub_tool_basics.h"

#include "libvex.h"

#include "vgcore/decode.h"
#include "vgcore/probe.h"

/* --fast-code: whether blocks may be rewritten and compiled by the tool's own means, and undefined data be tracked
   by shortcuts. Without them the tool is the reference that they are tested against. */
extern Bool translate_makes_fast_code;

/* The tool's own means of making fast code. They are used only on a host that they suit. */
typedef struct {
    Bool (*suits_host)(const VexArchInfo *host);
    /* These three choose a superblock's code, add to it once it is instrumented, and hear who compiled it. */
    SuperblockBuilder build;
    IRSB *(*finish)(IRSB *block);
    void (*end)(Bool went_to_vex);
    /* These two change a basic block as it comes from VEX's decoder. The first is left out if a debugger must see every
       register at each instruction. */
    void (*drop_dead_writes)(IRSB *block);
    void (*rewrite)(IRSB *block);
    /* Returns the code of an instrumented block, or NULL to leave it to VEX, which gets it through `undo_rewrite`. */
    const UChar *(*compile)(const IRSB *block, const VexTranslateArgs *arguments, Addr entry_ip, UInt *size);
    IRSB *(*undo_rewrite)(IRSB *block);
    /* Runs before the core hears of a fault, which may be in such code. */
    FaultPreparer prepare_fault;
    /* Take the place of VEX's helpers for scalar fused multiply-add. */
    void (*multiply_add_32)(Float *result, Float *a, Float *b, Float *addend);
    void (*multiply_add_64)(Double *result, Double *a, Double *b, Double *addend);
} CodeGenerator;

/* Call from post_clo_init. `before_each` runs before each translation. A block never follows a jump to an address for
   which `must_start_block` is True. */
void translate_init(void (*before_each)(void), Bool (*must_start_block)(Addr ip), const CodeGenerator *own);

/* Whether the block at hand was reached past a redirection, as when a wrapper calls its original. */
Bool translate_is_unredirected(void);

/* The block at hand is not worth unrolling, nor VEX's costlier passes. */
void translate_optimise_less(void);

/* Runs VEX's decoder on a single instruction. */
IRSB *translate_decode_one(VexTranslateArgs *arguments);

/* The dispatcher's cache of translations. It has 2^TRANSLATE_CACHE_BITS sets of 64 bytes, each of which starts with a
   guest address and the address of its code. Returns 0 for a Valgrind so new that its layout may be another. */
Addr translate_cache_address(void);
enum { TRANSLATE_CACHE_BITS = 13, TRANSLATE_CACHE_SET_SHIFT = 6 };

#endif
