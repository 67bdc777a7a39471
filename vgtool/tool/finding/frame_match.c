#include "finding/frame_match.h"

#include "pub_tool_mallocfree.h"
#include "pub_tool_seqmatch.h"
#include "undefgrind-config.h"

#include "base/intern.h"
#include "naming/frame_kind.h"
#include "vgcore/debuginfo.h"

static void add_symbol(XArray *frames, DiEpoch epoch, Addr ip) {
    Frame frame = {.ip = ip, .function = intern_string(core_mangled_name(epoch, ip))};
    const HChar *name = NULL;
    if (VG_(get_objname)(epoch, ip, &name))
        frame.object = intern_string(name);
    if (VG_(get_filename_linenum)(epoch, ip, &name, NULL, &frame.line))
        frame.file = intern_string(name);
    VG_(addToXA)(frames, &frame);
}

/* Returns how many of the trace's addresses they cover: naming stops at main. */
static UInt add_named_frames(XArray *frames, const Trace *trace) {
    Frames named = naming_frames(trace);
    UInt covered = 0;
    for (UInt i = 0; i < named.n_frames; i++) {
        Frame frame = named.frames[i];
        const HChar *symbol = frame.inlined ? NULL : core_mangled_name(trace->epoch, frame.ip);
        if (symbol != NULL)
            frame.function = intern_string(symbol);
        covered += !frame.inlined && covered < trace->depth && frame.ip == trace->ips[covered];
        VG_(addToXA)(frames, &frame);
    }
    return covered;
}

Frames frames_as_symbols(const Trace *trace, Bool with_inlined) {
    static XArray *kept[2]; /* each entry asks about the same trace */
    static const Trace *kept_traces[2];
    if (trace == NULL)
        return NO_FRAMES;
    if (kept[with_inlined] == NULL)
        kept[with_inlined] = VG_(newXA)(VG_(malloc), "report.symbol_frames", VG_(free), sizeof(Frame));
    XArray *frames = kept[with_inlined];
    if (kept_traces[with_inlined] != trace) {
        kept_traces[with_inlined] = trace;
        VG_(dropTailXA)(frames, VG_(sizeXA)(frames));
        for (UInt i = with_inlined ? add_named_frames(frames, trace) : 0; i < trace->depth; i++)
            add_symbol(frames, trace->epoch, trace->ips[i]);
    }
    return frames_without_helpers((Frames){VG_(sizeXA)(frames), VG_(indexXA)(frames, 0)});
}

Bool function_matches(const HChar *pattern, const HChar *function) {
    if (function == NULL || VG_(string_match)(pattern, function))
        return function != NULL;
    if (VG_(strpbrk)(function, "(<:") == NULL)
        return False;
    HChar shorter[BARE_NAME_BYTES];
    function_bare_name(function, shorter);
    if (VG_(string_match)(pattern, shorter))
        return True;
    VG_(strlcpy)(shorter, function, sizeof shorter);
    shorter[VG_(strcspn)(shorter, "(")] = '\0';
    return VG_(string_match)(pattern, shorter);
}

/* "strchr" for "index", "__GI_strchr" and "__strchr_sse2". Which of them a stack shows depends on the C library. */
static void standard_name(const HChar *function, HChar name[BARE_NAME_BYTES]) {
    static const HChar *const variants[] = {"_sse", "_ssse", "_avx", "_evex", "@", NULL};
    static const HChar *const aliases[] = {"index", "strchr", "rindex", "strrchr", "bcmp", "memcmp", NULL};
    function += string_starts_with(function, "__GI_") ? VG_(strlen)("__GI_") : 0;
    VG_(strlcpy)(name, function + (string_starts_with(function, "__") ? 2 : 0), BARE_NAME_BYTES);
    for (UInt i = 0; variants[i] != NULL; i++) {
        HChar *suffix = VG_(strstr)(name, variants[i]);
        if (suffix != NULL)
            *suffix = '\0';
    }
    for (UInt i = 0; aliases[i] != NULL; i += 2) {
        if (string_equals(name, aliases[i]))
            VG_(strcpy)(name, aliases[i + 1]);
    }
}

/* An entry may describe Memcheck's replacement of the function that the frame is ours of. */
static Bool matches_memchecks_preload(const SuppressionLine *line, const Frame *frame) {
    if (line->kind == LINE_SOURCE)
        return VG_(string_match)(line->pattern, "vg_replace_strmem.c");
    if (line->kind == LINE_OBJECT) {
        const HChar *base_name = string_base_name(line->pattern);
        return VG_(strstr)(base_name, "memcheck") != NULL &&
               VG_(string_match)(base_name, "vgpreload_memcheck-" PLATFORM ".so");
    }
    HChar wanted[BARE_NAME_BYTES], actual[BARE_NAME_BYTES];
    standard_name(line->pattern, wanted);
    standard_name(frame->function != NULL ? frame->function : "", actual);
    return wanted[0] != '*' && VG_(string_match)(wanted, actual);
}

/* Memcheck names an inlined function as its source does, with the compiler's spelling of its template arguments. */
static Bool matches_inlined(const HChar *pattern, const HChar *function) {
    HChar wanted[BARE_NAME_BYTES], actual[BARE_NAME_BYTES];
    if (VG_(strchr)(pattern, '<') == NULL && !string_starts_with(pattern, "operator"))
        return False;
    function_bare_name(pattern, wanted);
    function_bare_name(function, actual);
    return string_equals(wanted, actual);
}

static Bool line_matches(const SuppressionLine *line, const Frame *frame) {
    Bool matches;
    if (line->kind == LINE_FUNCTION)
        matches = function_matches(line->pattern, frame->function != NULL ? frame->function : "???") ||
                  (frame->inlined && matches_inlined(line->pattern, frame->function));
    else if (line->kind == LINE_OBJECT)
        matches = VG_(string_match)(line->pattern, frame->object != NULL ? frame->object : "???");
    else
        matches = frame->file != NULL && VG_(string_match)(line->pattern, frame->file) &&
                  (line->number == 0 || line->number == frame->line);
    return matches || (object_is_preload(frame->object) && matches_memchecks_preload(line, frame));
}

/* On a mismatch, the latest "..." takes one more frame. No earlier one need be tried again. */
Bool frames_match(const XArray *lines, Frames frames) {
    Word next_line = 0, line_after_gap = -1;
    UInt next_frame = 0, frame_after_gap = 0;
    while (next_line < VG_(sizeXA)(lines)) {
        const SuppressionLine *line = VG_(indexXA)(lines, next_line++);
        if (line->kind == LINE_ANY_FRAMES) {
            line_after_gap = next_line;
            frame_after_gap = next_frame;
        } else if (next_frame == frames.n_frames) {
            return False;
        } else if (!line_matches(line, &frames.frames[next_frame++])) {
            if (line_after_gap < 0)
                return False;
            next_line = line_after_gap;
            next_frame = ++frame_after_gap;
        }
    }
    return True;
}
