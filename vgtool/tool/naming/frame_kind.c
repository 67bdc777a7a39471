#include "naming/frame_kind.h"

#include "pub_tool_seqmatch.h"

#include "base/buffer.h"

static Bool matches_any(const HChar *string, const HChar *const *patterns) {
    for (; string != NULL && *patterns != NULL; patterns++) {
        if (VG_(string_match)(*patterns, string))
            return True;
    }
    return False;
}

Bool object_is_preload(const HChar *object) {
    return string_starts_with(string_base_name(object), "vgpreload_");
}

Bool frame_is_system(const Frame *frame) {
    static const HChar *const folders[] = {"/lib/*", "/lib64/*", "/usr/lib/*", "/usr/lib64/*", NULL};
    static const HChar *const libraries[] = {"libc.so*", "libstdc++.so*", "libc++*.so*", "ld-linux*", NULL};
    static const HChar *const headers[] = {"/usr/include*", "/usr/lib/*", "*/include/c++/*", NULL};
    static const HChar *const functions[] = {"std::*", "__gnu_cxx::*", "(below main)", NULL};
    return object_is_preload(frame->object) || matches_any(frame->object, folders) ||
           matches_any(string_base_name(frame->object), libraries) || matches_any(frame->directory, headers) ||
           matches_any(frame->function, functions);
}

Bool frame_is_interpreter(const Frame *frame) {
    static const HChar *const objects[] = {"python", "python3*", "libpython3*", NULL};
    return matches_any(string_base_name(frame->object), objects) ||
           string_starts_with(frame->function, "_PyEval_EvalFrame");
}

Frames frames_without_helpers(Frames frames) {
    while (frames.n_frames > 1 && object_is_preload(frames.frames[0].object) &&
           object_is_preload(frames.frames[1].object)) {
        frames.frames++;
        frames.n_frames--;
    }
    return frames;
}

static Bool is_identifier_character(HChar c) {
    HChar lower = VG_(tolower)(c);
    return (lower >= 'a' && lower <= 'z') || VG_(isdigit)(c) || c == '_' || c == '~' || c == '$' || (UChar)c >= 0x80;
}

/* Takes the last identifier that is outside all brackets and does not follow the parameters. All operators are
   "operator", since their symbols would unbalance the brackets. */
void function_bare_name(const HChar *function, HChar bare[BARE_NAME_BYTES]) {
    Int depth = 0;
    Bool after_parameters = False;
    bare[0] = '\0';
    for (const HChar *c = function; c != NULL && *c != '\0' && !string_equals(bare, "operator");) {
        SizeT length = 0;
        while (is_identifier_character(c[length]))
            length++;
        if (length > 0 && depth == 0 && !after_parameters)
            VG_(strlcpy)(bare, c, length < BARE_NAME_BYTES ? length + 1 : BARE_NAME_BYTES);
        else if (VG_(strchr)("<([{", *c) != NULL)
            depth++;
        else if (VG_(strchr)(">)]}", *c) != NULL && depth > 0)
            after_parameters |= --depth == 0 && *c == ')';
        else if (depth == 0 && *c == ':')
            after_parameters = False;
        else if (depth == 0 && (*c == '.' || *c == '@'))
            return;
        c += length > 0 ? length : 1;
    }
}
