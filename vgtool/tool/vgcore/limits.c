#include "vgcore/limits.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_clientstate.h"
#include "pub_tool_libcassert.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_vkiscnums.h"

#include "vgcore/high_heap.h"
#include "vgcore/private.h"

enum {
    LINUX_RLIMIT_FSIZE = 1,
    LINUX_RLIMIT_AS = 9,
    LINUX_CAPABILITY_VERSION = 0x20080522,
    LINUX_CAP_SYS_RESOURCE = 24
};

typedef struct {
    UInt resource;
    struct vki_rlimit *client; /* what the client sees */
    UWord ceiling;             /* the kernel's hard limit */
} Limit;

static struct vki_rlimit file_size, address_space;

enum { FILE_SIZE, ADDRESS_SPACE, DATA, N_LIMITS };
static Limit limits[N_LIMITS] = {
    [FILE_SIZE] = {LINUX_RLIMIT_FSIZE, &file_size, 0},
    [ADDRESS_SPACE] = {LINUX_RLIMIT_AS, &address_space, 0},
    [DATA] = {VKI_RLIMIT_DATA, &VG_(client_rlimit_data), 0},
};

/* Its value is each limit's soft and hard number, in hexadecimal, each followed by a comma. */
static const HChar option_prefix[] = "--inherited-limits=";
static HChar own_option[sizeof option_prefix + N_LIMITS * sizeof "ffffffffffffffff,ffffffffffffffff,"];

static UWord set_in_kernel(const Limit *limit, UWord soft, UWord hard) {
    struct vki_rlimit value = {soft, hard};
    return sr_Err(VG_(do_syscall)(__NR_prlimit64, 0, limit->resource, (UWord)&value, 0, 0, 0, 0, 0));
}

/* Sets the kernel's limit to what it should be while the client runs. */
static UWord enforce(const Limit *limit) {
    UWord soft = limit == &limits[FILE_SIZE] ? VG_MIN(file_size.rlim_cur, limit->ceiling) : limit->ceiling;
    return set_in_kernel(limit, soft, limit->ceiling);
}

void limits_init(void) {
    for (Limit *limit = limits; limit < limits + N_LIMITS; limit++) {
        VG_(do_syscall)(__NR_prlimit64, 0, limit->resource, 0, (UWord)limit->client, 0, 0, 0, 0);
        limit->ceiling = limit->client->rlim_max;
        enforce(limit);
    }
}

static UWord parse_number(const HChar *option, HChar **rest) {
    UWord number = VG_(strtoull16)(*rest, rest);
    if (*(*rest)++ != ',')
        VG_(fmsg_bad_option)(option, "Only undefgrind itself passes this option.\n");
    return number;
}

Bool limits_process_option(const HChar *option) {
    if (!VG_STREQN(sizeof option_prefix - 1, option, option_prefix))
        return False;
    HChar *rest = (HChar *)(Addr)option + sizeof option_prefix - 1;
    for (Limit *limit = limits; limit < limits + N_LIMITS; limit++) {
        limit->client->rlim_cur = parse_number(option, &rest);
        limit->client->rlim_max = parse_number(option, &rest);
        enforce(limit);
    }
    return True;
}

void limits_pass_on(void) {
    HChar *end = own_option + VG_(sprintf)(own_option, "%s", option_prefix);
    Bool any_lowered = False;
    for (const Limit *limit = limits; limit < limits + N_LIMITS; limit++) {
        end += VG_(sprintf)(end, "%lx,%lx,", limit->client->rlim_cur, limit->client->rlim_max);
        any_lowered |= limit->client->rlim_cur != limit->ceiling;
    }
    const HChar *option = own_option;
    for (Word i = VG_(args_for_valgrind_noexecpass); i < VG_(sizeXA)(VG_(args_for_valgrind)); i++) {
        const HChar **earlier = VG_(indexXA)(VG_(args_for_valgrind), i);
        if (VG_STREQN(sizeof option_prefix - 1, *earlier, option_prefix)) {
            *earlier = option;
            return;
        }
    }
    if (any_lowered)
        VG_(addToXA)(VG_(args_for_valgrind), &option);
}

/* The core's last step in an exec is the only place where the client's limits can no longer hit the tool. */
SysRes __wrap_vgPlain_do_syscall(UWord number, UWord a1, UWord a2, UWord a3, UWord a4, UWord a5, UWord a6, UWord a7,
                                 UWord a8) {
    if (number == __NR_execve) {
        Bool is_traced = a1 == (UWord)VG_(name_of_launcher);
        for (const Limit *limit = limits; limit < limits + N_LIMITS; limit++)
            set_in_kernel(limit, is_traced ? limit->ceiling : limit->client->rlim_cur,
                          is_traced ? limit->ceiling : limit->client->rlim_max);
    }
    return __real_vgPlain_do_syscall(number, a1, a2, a3, a4, a5, a6, a7, a8);
}

Bool limits_are_emulated(UInt resource) {
    return resource == LINUX_RLIMIT_FSIZE || resource == LINUX_RLIMIT_AS;
}

static Limit *limit_of(UInt resource) {
    tl_assert(limits_are_emulated(resource));
    return &limits[resource == LINUX_RLIMIT_FSIZE ? FILE_SIZE : ADDRESS_SPACE];
}

struct vki_rlimit limits_get(UInt resource) {
    return *limit_of(resource)->client;
}

static Bool may_raise_hard_limits(void) {
    struct __vki_user_cap_header_struct header = {LINUX_CAPABILITY_VERSION, 0};
    struct __vki_user_cap_data_struct sets[2] = {0};
    VG_(do_syscall)(__NR_capget, (UWord)&header, (UWord)sets, 0, 0, 0, 0, 0, 0);
    return sets[0].effective >> LINUX_CAP_SYS_RESOURCE & 1;
}

UWord limits_set(UInt resource, struct vki_rlimit wanted) {
    Limit *limit = limit_of(resource);
    if (wanted.rlim_cur > wanted.rlim_max)
        return VKI_EINVAL;
    if (wanted.rlim_max > limit->client->rlim_max && !may_raise_hard_limits())
        return VKI_EPERM;
    if (wanted.rlim_max > limit->ceiling) {
        UWord error = set_in_kernel(limit, wanted.rlim_cur, wanted.rlim_max);
        if (error != 0)
            return error;
        limit->ceiling = wanted.rlim_max;
    }
    *limit->client = wanted;
    return enforce(limit);
}

static SizeT bytes_mapped_by_client(void) {
    static Addr starts[1 << 16]; /* more than the core's table of segments holds */
    Int count = VG_(am_get_segment_starts)(SkAnonC | SkFileC | SkShmC, starts, sizeof starts / sizeof *starts);
    SizeT total = 0;
    for (Int i = 0; i < count; i++)
        total += VG_(am_find_nsegment)(starts[i])->end + 1 - starts[i];
    return total;
}

Bool limits_allow_mapping(SizeT size) {
    UWord limit = address_space.rlim_cur;
    return limit == VKI_RLIM_INFINITY || (size <= limit && bytes_mapped_by_client() <= limit - size);
}

SysRes __wrap_vgPlain_am_mmap_client_heap(SizeT size, Int protection) {
    return limits_allow_mapping(size) ? high_heap_map(size, protection) : VG_(mk_SysRes_Error)(VKI_ENOMEM);
}

ULong limits_largest_file(void) {
    return limits[FILE_SIZE].ceiling;
}

void limits_lift_file_size(void) {
    const Limit *limit = &limits[FILE_SIZE];
    if (file_size.rlim_cur < limit->ceiling)
        set_in_kernel(limit, limit->ceiling, limit->ceiling);
}

void limits_restore_file_size(void) {
    if (file_size.rlim_cur < limits[FILE_SIZE].ceiling)
        enforce(&limits[FILE_SIZE]);
}
