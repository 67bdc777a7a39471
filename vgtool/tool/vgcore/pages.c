#include "vgcore/pages.h"

#include "pub_tool_libcassert.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_vki.h"
#include "pub_tool_vkiscnums.h"

#include "base/buffer.h"
#include "vgcore/private.h"

/* The bits of an entry of /proc/self/pagemap: see the kernel's Documentation/admin-guide/mm/pagemap.rst. */
#define PAGE_PRESENT (1ULL << 63)
#define PAGE_SWAPPED (1ULL << 62)
#define PAGE_OF_FILE (1ULL << 61) /* or shared; a private copy that a write has made is neither */

enum { BATCH_PAGES = 4096 };

typedef struct {
    Addr start, end;
} SharedMapping;

static Int pagemap = -1;
static XArray *shared_mappings; /* the writable ones */

static Int open_unseen(const HChar *path) {
    Int fd = VG_(fd_open)(path, VKI_O_RDONLY, 0);
    return fd < 0 ? fd : VG_(safe_fd)(fd);
}

/* The core's own table of mappings does not say which are shared. A line begins as "4000-6000 rw-s". */
static void list_shared_mappings(void) {
    Int fd = open_unseen("/proc/self/maps");
    if (fd < 0)
        return;
    Buffer *text = buffer_new();
    HChar piece[VKI_PAGE_SIZE];
    for (Int count; (count = VG_(read)(fd, piece, sizeof piece)) > 0;)
        VG_(addBytesToXA)(text, piece, count);
    VG_(close)(fd);
    HChar *rest = NULL;
    for (HChar *line = buffer_string(text); (line = VG_(strtok_r)(line, "\n", &rest)) != NULL; line = NULL) {
        SharedMapping mapping;
        mapping.start = VG_(strtoull16)(line, &line);
        mapping.end = VG_(strtoull16)(line + 1, &line);
        if (line[2] == 'w' && line[4] == 's')
            VG_(addToXA)(shared_mappings, &mapping);
    }
    buffer_free(text);
}

void pages_open(void) {
    tl_assert(shared_mappings == NULL);
    shared_mappings = VG_(newXA)(VG_(malloc), "undefgrind.shared_mappings", VG_(free), sizeof(SharedMapping));
    list_shared_mappings();
    pagemap = open_unseen("/proc/self/pagemap");
}

void pages_close(void) {
    if (pagemap >= 0)
        VG_(close)(pagemap);
    pagemap = -1;
    VG_(deleteXA)(shared_mappings);
    shared_mappings = NULL;
}

static void find_private_pages(Addr start, UInt n_pages, UChar *is_written) {
    static ULong entries[BATCH_PAGES];
    Int bytes = (Int)(n_pages * sizeof *entries);
    Bool is_known = pagemap >= 0 &&
                    VG_(lseek)(pagemap, (Off64T)(start / VKI_PAGE_SIZE * sizeof *entries), VKI_SEEK_SET) >= 0 &&
                    VG_(read)(pagemap, entries, bytes) == bytes;
    for (UInt i = 0; i < n_pages; i++)
        is_written[i] = !is_known || (entries[i] & PAGE_SWAPPED) != 0 ||
                        (entries[i] & (PAGE_PRESENT | PAGE_OF_FILE)) == PAGE_PRESENT;
}

/* The page table says nothing of a shared page: a forked child, for one, starts without entries for them. */
static void find_shared_pages(Addr start, Addr end, UChar *is_written) {
    for (Word i = 0; i < VG_(sizeXA)(shared_mappings); i++) {
        const SharedMapping *mapping = VG_(indexXA)(shared_mappings, i);
        Addr from = VG_MAX(start, mapping->start), to = VG_MIN(end, mapping->end);
        if (from >= to)
            continue;
        UChar *answers = is_written + (from - start) / VKI_PAGE_SIZE;
        if (sr_isError(VG_(do_syscall)(__NR_mincore, from, to - from, (UWord)answers, 0, 0, 0, 0, 0)))
            VG_(memset)(answers, True, (to - from) / VKI_PAGE_SIZE);
    }
}

void pages_visit_written(Addr start, Addr end, void (*visit)(Addr start, Addr end)) {
    static UChar is_written[BATCH_PAGES];
    tl_assert(shared_mappings != NULL);
    for (Addr batch = VG_PGROUNDDN(start); batch < end; batch += BATCH_PAGES * VKI_PAGE_SIZE) {
        UInt n_pages = VG_MIN(BATCH_PAGES, (VG_PGROUNDUP(end) - batch) / VKI_PAGE_SIZE);
        find_private_pages(batch, n_pages, is_written);
        find_shared_pages(batch, batch + n_pages * VKI_PAGE_SIZE, is_written);
        for (UInt i = 0; i < n_pages; i++) {
            Addr page = batch + i * VKI_PAGE_SIZE;
            if (is_written[i] & 1)
                visit(VG_MAX(start, page), VG_MIN(end, page + VKI_PAGE_SIZE));
        }
    }
}
