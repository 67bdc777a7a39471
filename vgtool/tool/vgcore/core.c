#include "vgcore/core.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_guest.h"
#include "pub_tool_libcassert.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_machine.h"
#include "pub_tool_vki.h"
#include "pub_tool_vkiscnums.h"

#include "vgcore/limits.h"
#include "vgcore/private.h"

/* Where the addresses that the kernel gives to a process end. */
#define USER_ADDRESS_LIMIT (1ULL << 47)
/* The core finds room for mappings only below this address. Above, it grants an address that is asked for. */
#define CORE_ADDRESS_LIMIT (128ULL << 30)

enum {
    LINUX_MAP_NORESERVE = 0x4000,
    LINUX_MAP_FIXED_NOREPLACE = 0x100000,
    LINUX_MADV_DONTNEED = 4,
    LINUX_MADV_HUGEPAGE = 14,
    LINUX_MADV_DONTDUMP = 16,
    LINUX_MFD_CLOEXEC = 1,
};

void core_set_defaults(void) {
    VG_(clo_read_inline_info) = True;
    VG_(clo_keep_debuginfo) = True;
}

/* The thread record is private, so find the guest state in it by planting a value there. */
static SizeT find_guest_state(ThreadId tid) {
    const UWord *record = VG_(get_ThreadState)(tid);
    const UWord planted = 0x756E646566677269;
    UWord saved;
    VG_(get_shadow_regs_area)(tid, (UChar *)&saved, 1, 0, sizeof saved);
    VG_(set_shadow_regs_area)(tid, 1, 0, sizeof planted, (const UChar *)&planted);
    SizeT word = 0;
    while (record[word] != planted)
        word++;
    VG_(set_shadow_regs_area)(tid, 1, 0, sizeof saved, (const UChar *)&saved);
    return word * sizeof(UWord) - sizeof(VexGuestArchState);
}

UChar *core_guest_state(ThreadId tid) {
    static SizeT offset;
    if (offset == 0)
        offset = find_guest_state(tid);
    return (UChar *)VG_(get_ThreadState)(tid) + offset;
}

static Addr first_claimed = USER_ADDRESS_LIMIT;
Bool core_thread_is_ending(ThreadId tid) {
    return VG_(is_exiting)(tid);
}

Bool core_registered_stack(Addr sp, Addr *start, Addr *end) {
    Addr highest = *start = 0;
    VG_(stack_limits)(sp, start, &highest);
    *end = highest + 1;
    return highest != 0;
}

void core_claim_addresses_from(Addr limit) {
    first_claimed = limit;
    for (Addr a = limit; a < USER_ADDRESS_LIMIT;) {
        const NSegment *segment = VG_(am_find_nsegment)(a);
        tl_assert(segment != NULL);
        Addr end = segment->end < USER_ADDRESS_LIMIT ? segment->end + 1 : USER_ADDRESS_LIMIT;
        if (segment->kind == SkResvn) {
            VG_(am_notify_client_mmap)(a, end - a, VKI_PROT_NONE, VKI_MAP_ANONYMOUS, -1, 0);
            ((NSegment *)(Addr)VG_(am_find_nsegment)(a))->kind = SkAnonV;
        }
        a = end;
    }
}

/* Room between the core's addresses and the claimed ones, or 0. Searches downwards, away from the fixed addresses that
   language runtimes like. */
static Addr find_high_room(SizeT size) {
    for (Addr end = first_claimed; end > CORE_ADDRESS_LIMIT;) {
        const NSegment *segment = VG_(am_find_nsegment)(end - 1);
        if (segment == NULL)
            break;
        Addr start = VG_MAX(segment->start, CORE_ADDRESS_LIMIT);
        if (segment->kind == SkResvn && size <= end - start)
            return VG_PGROUNDDN(end - size);
        end = start;
    }
    return 0;
}

/* Mappings with hints among the claimed addresses can be huge, and must not use up the little room that the heap has.
 */
Addr __wrap_vgPlain_am_get_advisory(const CoreMapRequest *request, Bool for_client, Bool *granted) {
    Addr advised = __real_vgPlain_am_get_advisory(request, for_client, granted);
    Bool is_hint_claimed = request->kind == CORE_MAP_HINT && request->start + request->size > first_claimed;
    if (!for_client || request->kind == CORE_MAP_FIXED || request->size == 0 || (*granted && !is_hint_claimed))
        return advised;
    Addr room = find_high_room(request->size);
    *granted |= room != 0;
    return room != 0 ? room : advised;
}

static void advise(Addr start, SizeT size, UWord advice) {
    VG_(do_syscall)(__NR_madvise, start, size, advice, 0, 0, 0, 0, 0);
}

UWord core_map_claimed(Addr start, SizeT size, Int fd, Bool replace) {
    UWord flags = VKI_MAP_PRIVATE | LINUX_MAP_NORESERVE | (fd < 0 ? VKI_MAP_ANONYMOUS : 0) |
                  (replace ? VKI_MAP_FIXED : LINUX_MAP_FIXED_NOREPLACE);
    SysRes result = VG_(do_syscall)(__NR_mmap, start, size, VKI_PROT_READ | VKI_PROT_WRITE, flags, fd, 0, 0, 0);
    if (sr_isError(result))
        return sr_Err(result);
    if (sr_Res(result) != start)
        return VKI_EEXIST;
    advise(start, size, LINUX_MADV_DONTDUMP);
    return 0;
}

void core_release_pages(Addr start, SizeT size) {
    advise(start, size, LINUX_MADV_DONTNEED);
}

void core_prefer_huge_pages(Addr start, SizeT size) {
    advise(VG_PGROUNDDN(start), VG_PGROUNDUP(start + size) - VG_PGROUNDDN(start), LINUX_MADV_HUGEPAGE);
}

Int core_filled_file(UChar byte, SizeT size) {
    static UChar piece[65536];
    if (size > limits_largest_file())
        return -1;
    SysRes result = VG_(do_syscall)(__NR_memfd_create, (UWord) "undefgrind", LINUX_MFD_CLOEXEC, 0, 0, 0, 0, 0, 0);
    if (sr_isError(result))
        return -1;
    Int fd = (Int)sr_Res(result);
    VG_(memset)(piece, byte, sizeof piece);
    for (SizeT done = 0; done < size; done += sizeof piece) {
        if (VG_(write)(fd, piece, sizeof piece) != sizeof piece) {
            VG_(close)(fd);
            return -1;
        }
    }
    return VG_(safe_fd)(fd);
}

Addr core_map_client_heap(SizeT size) {
    SysRes result = __wrap_vgPlain_am_mmap_client_heap(size, VKI_PROT_READ | VKI_PROT_WRITE | VKI_PROT_EXEC);
    return sr_isError(result) ? 0 : sr_Res(result);
}

void core_unmap_client_heap(Addr start, SizeT size) {
    Bool had_code = False;
    VG_(am_munmap_client)(&had_code, start, size);
    if (had_code)
        __wrap_vgPlain_discard_translations(start, size, "undefgrind");
}

static void (*on_discard)(Addr start, SizeT size);

void core_observe_discards(void (*observer)(Addr start, SizeT size)) {
    on_discard = observer;
}

static void (*discard_others)(Addr start, SizeT size);

void core_extend_discards(void (*discard)(Addr start, SizeT size)) {
    discard_others = discard;
}

void __wrap_vgPlain_discard_translations(Addr start, ULong size, const HChar *who) {
    __real_vgPlain_discard_translations(start, size, who);
    discard_others(start, size);
    on_discard(start, size);
}

void core_discard_translations(Addr start, SizeT size) {
    __real_vgPlain_discard_translations(start, size, "undefgrind");
    discard_others(start, size);
}

void core_discard_first_blocks(Addr ip) {
    __real_vgPlain_discard_translations(ip, 1, "undefgrind");
}
