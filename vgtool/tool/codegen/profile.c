#include "codegen/profile.h"

#include "pub_tool_hashtable.h"
#include "pub_tool_mallocfree.h"

#include "vgcore/core.h"

UInt profile_hot_after = 3000;

static VgHashTable *profiles;

BlockProfile *profile_of(Addr ip) {
    if (profiles == NULL)
        profiles = VG_(HT_construct)("undefgrind.profiles");
    BlockProfile *profile = VG_(HT_lookup)(profiles, ip);
    if (profile == NULL) {
        profile = VG_(perm_malloc)(sizeof *profile, _Alignof(BlockProfile));
        *profile = (BlockProfile){.ip = ip, .countdown = profile_hot_after};
        VG_(HT_add_node)(profiles, profile);
    }
    return profile;
}

BlockProfile *profile_if_run(Addr ip) {
    BlockProfile *profile = VG_(HT_lookup)(profiles, ip);
    return profile != NULL && profile_runs(profile) != 0 ? profile : NULL;
}

UInt profile_runs(const BlockProfile *profile) {
    return profile->earlier_runs + (profile_hot_after - profile->countdown);
}

void profile_restart_countdown(BlockProfile *profile) {
    profile->earlier_runs = profile_runs(profile);
    profile->countdown = profile_hot_after;
}

void profile_promote(BlockProfile *profile) {
    profile->is_hot = True;
    profile_restart_countdown(profile);
    core_discard_first_blocks(profile->ip);
}
