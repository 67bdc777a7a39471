#include "finding/old_entries.h"

#include "pub_tool_libcprint.h"
#include "pub_tool_mallocfree.h"

static void list_cause(const Suppression *entry, const CauseSite *cause_site) {
    Buffer *line = buffer_new(), *escaped = buffer_new();
    VG_(xaprintf)
    (line, "The suppression \"%s\" (%s:%u) is from release 0.1.0, and hides several separate causes. ", entry->name,
     entry->file, entry->line);
    VG_(xaprintf)(line, "One is fingerprint:%s", cause_site->cause->fingerprints.current);
    if (cause_site->tensor_name != NULL)
        VG_(xaprintf)(line, ", in the tensor \"%s\"", cause_site->tensor_name);
    buffer_add_escaped(escaped, buffer_string(line), ESCAPE_LINE);
    VG_(umsg)("%s\n\n", buffer_string(escaped));
    buffer_free(line);
    buffer_free(escaped);
}

void old_entries_note_match(const Suppression *entry, const CauseSite *cause_site) {
    static XArray *hidden; /* const CauseSite *: one for each cause */
    if (hidden == NULL)
        hidden = VG_(newXA)(VG_(malloc), "report.old_entries", VG_(free), sizeof(CauseSite *));
    const CauseSite *earlier = NULL;
    UInt n_earlier = 0;
    for (Word i = 0; i < VG_(sizeXA)(hidden); i++) {
        const CauseSite *other = cause_site_at(hidden, i);
        if (other->cause == cause_site->cause)
            return;
        if (string_equals(other->fingerprint_v1, cause_site->fingerprint_v1)) {
            earlier = other;
            n_earlier++;
        }
    }
    VG_(addToXA)(hidden, &cause_site);
    if (n_earlier == 1)
        list_cause(entry, earlier);
    if (n_earlier >= 1)
        list_cause(entry, cause_site);
}
