#include "naming/frame_kind.h"

#include "base/buffer.h"
#include "naming/library.h"

static Bool starts_with_any(const HChar *string, const HChar *const *prefixes) {
    while (*prefixes != NULL && !string_starts_with(string, *prefixes))
        prefixes++;
    return *prefixes != NULL;
}
#define STARTS_WITH_ANY(string, ...) starts_with_any(string, (const HChar *const[]){__VA_ARGS__, NULL})

Bool object_is_preload(const HChar *object) {
    return string_starts_with(string_base_name(object), PRELOAD_FILE);
}

Bool function_is_standard(const HChar *function) {
    return STARTS_WITH_ANY(function, STANDARD_NAMESPACES);
}

Bool frame_is_system(const Frame *frame) {
    return STARTS_WITH_ANY(frame->object, SYSTEM_LIBRARY_FOLDERS) ||
           STARTS_WITH_ANY(string_base_name(frame->object), RUNTIME_FILES) ||
           STARTS_WITH_ANY(frame->directory, SYSTEM_HEADER_FOLDERS) ||
           (frame->directory != NULL && VG_(strstr)(frame->directory, STANDARD_HEADER_FOLDER) != NULL) ||
           function_is_standard(frame->function) || string_equals(frame->function, "(below main)");
}

Bool frame_is_interpreter(const Frame *frame) {
    const HChar *file = string_base_name(frame->object);
    return string_equals(file, "python") || STARTS_WITH_ANY(file, "python3", "libpython3") ||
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
