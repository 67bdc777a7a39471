#include "arch/unwind.h"

#include "arch/arch.h"
#include "arch/idioms.h"
#include "base/cache.h"
#include "vgcore/client.h"
#include "vgcore/debuginfo.h"
#include "vgcore/probe.h"

typedef enum {
    LAYOUT_IRREGULAR, /* ask the core each time */
    LAYOUT_FROM_SP,   /* the frame ends `frame_bytes` above the stack pointer */
    LAYOUT_FROM_FP,   /* the frame pointer points at the saved one, which the return address follows */
} LayoutKind;

typedef struct {
    UWord key; /* the code address */
    UInt frame_bytes;
    UShort saved_fp_bytes; /* how far below the frame's end the caller's frame pointer is, or 0 if it is unchanged */
    UChar kind;
} Layout;

enum { N_LAYOUTS = 1 << 14, MODEL_WORDS = 1 << 13 };

static Layout layouts[N_LAYOUTS];

/* The core keeps its rules private, so we let it unwind a model stack in which each word tells its own address, and see
   what it read. The tag makes a rule that follows a pointer fail. */
#define MODEL_TAG (1ULL << 62)
static Addr model[MODEL_WORDS];

static Bool unwind_model(Addr ip, Addr fp, CodePoint *caller) {
    *caller = (CodePoint){ip, (Addr)model, fp};
    return core_unwind_step(caller, (Addr)model, (Addr)&model[MODEL_WORDS - 2]) &&
           caller->ip == ((caller->sp - ARCH_RETURN_ADDRESS_BYTES) | MODEL_TAG);
}

static Layout learn_layout(Addr ip) {
    if (model[0] == 0)
        for (UInt i = 0; i < MODEL_WORDS; i++)
            model[i] = (Addr)&model[i] | MODEL_TAG;
    Addr fp = (Addr)&model[MODEL_WORDS / 2];
    CodePoint first;
    CodePoint second;
    if (unwind_model(ip, fp, &first) && unwind_model(ip, fp + 64, &second)) {
        Addr saved = first.fp == fp ? 0 : first.sp - (first.fp ^ MODEL_TAG);
        if (first.sp == second.sp && saved <= first.sp - (Addr)model)
            return (Layout){ip, first.sp - (Addr)model, saved, LAYOUT_FROM_SP};
        if (first.sp == fp + 16 && saved == 16)
            return (Layout){ip, 0, 16, LAYOUT_FROM_FP};
    }
    return (Layout){ip, 0, 0, LAYOUT_IRREGULAR};
}

static inline Bool pop_frame(CodePoint *point, Addr frame_end, UInt saved_fp_bytes, Addr stack_end) {
    if (frame_end <= point->sp || frame_end > stack_end)
        return False;
    Addr return_address = probe_word(frame_end - ARCH_RETURN_ADDRESS_BYTES);
    if (saved_fp_bytes != 0)
        point->fp = probe_word(frame_end - saved_fp_bytes);
    point->ip = return_address - 1;
    point->sp = frame_end;
    return return_address > 1;
}

static inline Bool pop_by_fp(CodePoint *point, Addr stack_end) {
    return point->fp >= point->sp && pop_frame(point, point->fp + 16, 16, stack_end);
}

/* A JIT's code has no call frame information. An innermost function may have made no frame, and then its return address
   is on top of the stack. Any other is assumed to keep a frame pointer. */
static Bool unwind_without_rules(CodePoint *point, Addr stack_end) {
    Bool is_innermost = !arch_follows_call(point->ip + 1);
    if (is_innermost && point->fp != point->sp && arch_follows_call(probe_word(point->sp)))
        return pop_frame(point, point->sp + ARCH_RETURN_ADDRESS_BYTES, 0, stack_end);
    return pop_by_fp(point, stack_end) && client_readable_end(point->ip) != 0;
}

static Bool unwind_irregular(CodePoint *point, Addr stack_end) {
    CodePoint caller = *point;
    if (!core_unwind_step(&caller, point->sp, stack_end - sizeof(Addr)))
        return unwind_without_rules(point, stack_end);
    if (caller.ip <= 1 || caller.sp <= point->sp || caller.sp > stack_end)
        return False;
    *point = (CodePoint){caller.ip - 1, caller.sp, caller.fp};
    return True;
}

Bool unwind_frame(CodePoint *point, Addr stack_end) {
    Layout *layout;
    if (!CACHE_FIND(layouts, point->ip, &layout))
        *layout = learn_layout(point->ip);
    if (layout->kind == LAYOUT_FROM_SP)
        return pop_frame(point, point->sp + layout->frame_bytes, layout->saved_fp_bytes, stack_end);
    return layout->kind == LAYOUT_FROM_FP ? pop_by_fp(point, stack_end) : unwind_irregular(point, stack_end);
}

void unwind_forget(void) {
    CACHE_CLEAR(layouts);
}
