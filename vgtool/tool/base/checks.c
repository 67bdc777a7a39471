#include "base/checks.h"

#include "pub_tool_libcbase.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_options.h"

#include "base/buffer.h"

UInt checks_enabled;

/* `all` has no bit of its own: it stands for the other rows. */
static const struct {
    const HChar *word;
    UInt check;
    const HChar *usage;
} words[] = {
    {"bounds", CHECK_BOUNDS, "overruns, uses after free, mismatched frees, overlapping copies"},
    {"leaks", CHECK_LEAKS, "blocks that are never freed"},
    {"lifetime", CHECK_LIFETIME, "stale objects: after a destructor, placement new, scope or return"},
    {"arguments", CHECK_ARGUMENTS, "undefined scalars that are passed or returned by value"},
    {"all", 0, "every check in this list"},
};
enum { N_WORDS = sizeof words / sizeof *words };

static UInt all_checks(void) {
    UInt all = 0;
    for (UInt i = 0; i < N_WORDS; i++)
        all |= words[i].check;
    return all;
}

static void enable(const HChar *option, const HChar *word, SizeT length) {
    for (UInt i = 0; i < N_WORDS; i++) {
        if (VG_(strlen)(words[i].word) == length && VG_STREQN(length, word, words[i].word)) {
            checks_enabled |= words[i].check != 0 ? words[i].check : all_checks();
            return;
        }
    }
    Buffer *message = buffer_new();
    buffer_add(message, length == 0 ? "The list has an empty word" : "There is no check called '");
    VG_(addBytesToXA)(message, word, (Word)length);
    buffer_add(message, length == 0 ? ". The checks are:" : "'. The checks are:");
    for (UInt i = 0; i < N_WORDS; i++)
        VG_(xaprintf)(message, "%s %s", i > 0 ? "," : "", words[i].word);
    VG_(fmsg_bad_option)(option, "%s\n", buffer_finish(message));
}

Bool checks_process_option(const HChar *option) {
    const HChar *list = NULL;
    if (!VG_STR_CLO(option, "--check", list))
        return False;
    do {
        SizeT length = VG_(strcspn)(list, ",");
        enable(option, list, length);
        list += length;
    } while (*list++ == ',');
    return True;
}

void checks_print_usage(void) {
    VG_(printf)("    --check=WORD,WORD...      further checks; may be repeated [none]\n");
    for (UInt i = 0; i < N_WORDS; i++)
        VG_(printf)("        %-21s %s\n", words[i].word, words[i].usage);
}
