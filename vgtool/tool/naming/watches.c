#include "naming/watches.h"

#include "pub_tool_hashtable.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_rangemap.h"

#include "arch/arch.h"
#include "base/checks.h"
#include "naming/describer.h"
#include "naming/modules.h"

enum { MOST_WATCHES = 1 << 20, LARGEST_VALUE_BYTES = 16 };

typedef enum { CODE_NOT_ASKED, CODE_UNDESCRIBED, CODE_DESCRIBED } CodeState;

static VgHashTable *watches;
static RangeMap *asked; /* gives a CodeState */

static void begin_about(QuestionKind kind, Addr ip) {
    question_begin(kind);
    CodeAddress address = module_of_code(VG_(current_DiEpoch)(), ip);
    question_add(&address, sizeof address);
}

ModuleState watches_module_state(const DebugInfo *object) {
    begin_about(ASK_MODULE, VG_(DebugInfo_get_text_avma)(object));
    question_ask();
    return answer_number();
}

/* The describer reads the client's files, which may be damaged. */
static Bool makes_sense(const Watch *watch) {
    const WatchFacts *facts = &watch->facts;
    Bool is_value = facts->kind == WATCH_ARGUMENT || facts->kind == WATCH_RESULT;
    for (UInt i = 0; i < facts->n_members; i++) {
        if (watch->members[i].start > facts->size || watch->members[i].size > facts->size - watch->members[i].start)
            return False;
    }
    return facts->reg >= 0 && (!is_value || facts->size - 1 < LARGEST_VALUE_BYTES);
}

/* Keeps the next watch of the answer if it lies in [start, end). */
static void take_watch(PtrdiffT bias, Addr start, Addr end) {
    WatchFacts facts;
    answer_take(&facts, sizeof facts);
    facts.n_members = VG_MIN(facts.n_members, PROTOCOL_MAX_MEMBERS);
    facts.address += bias;
    facts.place += bias;
    facts.reg = arch_offset_of_dwarf_register(facts.reg);
    Watch *watch = VG_(malloc)("naming.watch", sizeof *watch + facts.n_members * sizeof(MemberBytes));
    *watch = (Watch){.address = facts.address, .facts = facts, .name = answer_string()};
    answer_take(watch->members, facts.n_members * sizeof(MemberBytes));
    if (watch->address - start >= end - start || !makes_sense(watch)) {
        VG_(free)(watch);
        return;
    }
    Watch *last = VG_(HT_lookup)(watches, watch->address);
    if (last == NULL) {
        VG_(HT_add_node)(watches, watch);
        return;
    }
    while (last->also != NULL)
        last = last->also;
    last->also = watch;
}

/* `start` and `end` are the stretch around `ip` that has not been asked about. */
static void ask_about_function(const DebugInfo *object, Addr ip, Addr start, Addr end) {
    PtrdiffT bias = VG_(DebugInfo_get_text_bias)(object);
    begin_about(ASK_WATCHES, ip);
    question_add_number(check_is_on(CHECK_LIFETIME));
    question_add_number(check_is_on(CHECK_ARGUMENTS));
    question_ask();
    Addr low = answer_number() + bias;
    Addr high = answer_number() + bias;
    /* With no answer, the rest of the stretch is given up: the describer would only fail on it again. */
    if (low <= ip && ip < high) {
        start = VG_MAX(start, low);
        end = VG_MIN(end, high);
    }
    CodeState state = answer_number() != 0 ? CODE_DESCRIBED : CODE_UNDESCRIBED;
    UInt count = answer_count(MOST_WATCHES);
    for (UInt i = 0; i < count; i++)
        take_watch(bias, start, end);
    VG_(bindRangeMap)(asked, start, end - 1, state);
}

static void ask_about(Addr ip, Addr first, Addr last) {
    static const DebugInfo *described;
    const DebugInfo *object = VG_(find_DebugInfo)(VG_(current_DiEpoch)(), ip);
    if (object == NULL)
        return;
    Addr start = VG_(DebugInfo_get_text_avma)(object);
    Addr end = start + VG_(DebugInfo_get_text_size)(object);
    if (object == described || watches_module_state(object) == MODULE_DESCRIBED) {
        described = object;
        ask_about_function(object, ip, VG_MAX(start, first), VG_MIN(end - 1, last) + 1);
    } else {
        VG_(bindRangeMap)(asked, start, end - 1, CODE_UNDESCRIBED);
    }
}

Watch *watches_at(Addr ip) {
    if (asked == NULL) {
        asked = VG_(newRangeMap)(VG_(malloc), "naming.watched_code", VG_(free), CODE_NOT_ASKED);
        watches = VG_(HT_construct)("naming.watches");
    }
    UWord first, last, state;
    VG_(lookupRangeMap)(&first, &last, &state, asked, ip);
    if (state == CODE_NOT_ASKED)
        ask_about(ip, first, last);
    return VG_(HT_lookup)(watches, ip);
}

Bool watches_cover(Addr ip) {
    UWord first, last, state;
    VG_(lookupRangeMap)(&first, &last, &state, asked, ip);
    return state == CODE_DESCRIBED;
}

void watches_forget(Addr start, SizeT size) {
    if (asked == NULL || size == 0)
        return;
    UWord first, last, state;
    VG_(lookupRangeMap)(&first, &last, &state, asked, start);
    if (state == CODE_NOT_ASKED && last >= start + size - 1)
        return;
    VG_(bindRangeMap)(asked, start, start + size - 1, CODE_NOT_ASKED);
    VG_(HT_ResetIter)(watches);
    for (const Watch *watch; (watch = VG_(HT_Next)(watches)) != NULL;) {
        if (watch->address - start < size)
            VG_(HT_remove_at_Iter)(watches);
    }
}
