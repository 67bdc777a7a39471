#include "leaks/words.h"

#include "shadow/stamp.h"
#include "vgcore/client.h"
#include "vgcore/pages.h"

/* From this size on, asking the kernel which pages were written costs little beside reading them. */
enum { ASK_MIN_BYTES = 32 << 10 };

static const PointerVisitor *current;

/* What only --check=lifetime has made undefined still counts, so that this check makes no leaks of its own. */
static inline Bool is_defined(Addr a) {
    return *(const UWord *)shadow_bits(a) == 0 || shadow_stamp_at(a) != 0;
}

static void scan_pages(Addr start, Addr end) {
    Span targets = current->targets;
    for (Addr a = start; a < end;) {
        Addr page_end = VG_MIN(end, VG_PGROUNDDN(a) + VKI_PAGE_SIZE);
        if (!probe_read(a, 1))
            a = page_end;
        for (; a < page_end; a += sizeof(Addr)) {
            Addr value = *(const Addr *)a;
            if (span_holds(targets, value) && is_defined(a))
                current->visit(value, a);
        }
    }
}

void words_scan(Span span, const PointerVisitor *visitor) {
    Addr start = VG_ROUNDUP(span.start, sizeof(Addr)), end = VG_ROUNDDN(span.end, sizeof(Addr));
    current = visitor;
    if (start + ASK_MIN_BYTES <= end)
        pages_visit_written(start, end, scan_pages);
    else
        scan_pages(start, end);
}

Bool words_read(Addr a, UWord *word) {
    return a % sizeof *word == 0 && client_read(word, a, sizeof *word) && is_defined(a);
}
