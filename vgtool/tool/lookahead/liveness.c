#include "lookahead/liveness.h"

#include "base/cache.h"
#include "base/hash.h"

enum { MAX_VISITS = 160, MAX_CALL_DEPTH = 2, REMEMBERED = 4096 };

/* A search through one function, for the parts that have been neither read nor overwritten on the way. */
typedef struct {
    UInt depth; /* 0 in the function of the branch, and more in those that it calls */
    Liveness found;
    Parts clobbered; /* on some way */
    UInt n_visits;
    struct {
        Addr ip;
        Parts pending;
    } visits[MAX_VISITS];
} Search;

static void search_from(Search *search, Addr ip, Parts wanted);

static void lose_sight(Search *search, Parts pending) {
    if (search->depth == 0)
        search->found.read |= pending;
    else
        search->found.passed |= pending & PARTS_ARGUMENTS;
    search->clobbered |= pending;
}

static void visit(Search *search, Addr ip, Parts pending) {
    pending &= ~search->found.read;
    for (UInt i = 0; i < search->n_visits && pending; i++) {
        if (search->visits[i].ip == ip)
            pending &= ~search->visits[i].pending;
    }
    if (!pending)
        return;
    if (search->n_visits == MAX_VISITS) {
        lose_sight(search, pending);
        return;
    }
    search->visits[search->n_visits].ip = ip;
    search->visits[search->n_visits++].pending = pending;
}

/* Returns the parts that outlive the call. A compiler keeps values in any register that it knows the callee spares. */
static Parts search_callee(const Instruction *call, UInt depth, Parts pending, Liveness *found) {
    Parts exposed = pending & ~PARTS_PRESERVED;
    if (call->ending == END_TAIL_CALL || !call->target || depth == MAX_CALL_DEPTH) {
        found->passed |= exposed & PARTS_ARGUMENTS;
        return pending & PARTS_PRESERVED;
    }
    Search callee;
    callee.depth = depth + 1;
    search_from(&callee, call->target, exposed | PARTS_VECTOR_COUNT);
    /* A variadic function saves all the registers, whether they hold arguments or not. */
    Parts *reads = callee.found.read & PARTS_VECTOR_COUNT ? &found->passed : &found->read;
    *reads |= callee.found.read & exposed & PARTS_ARGUMENTS;
    found->passed |= callee.found.passed & exposed;
    return pending & ~callee.clobbered;
}

/* Compilers push any register to align the stack. */
static Bool is_push(const Instruction *instruction) {
    return instruction->ending == END_JUMP && instruction->touches_memory && instruction->writes == PARTS_STACK_POINTER;
}

static void search_instruction(Search *search, const Instruction *instruction, Parts pending) {
    if (instruction->ending == END_TRAP)
        return;
    if (instruction->ending == END_OPAQUE) {
        lose_sight(search, pending);
        return;
    }
    if (search->depth == 0 || !is_push(instruction))
        search->found.read |= pending & instruction->reads;
    search->clobbered |= pending & (instruction->writes | instruction->reads);
    pending &= ~instruction->overwrites;
    if (instruction->branch)
        visit(search, instruction->branch, pending);
    if (instruction->ending == END_RETURN) {
        /* The caller keeps nothing else in a register that this function writes. */
        if (search->depth == 0)
            search->found.read |= pending & (PARTS_PRESERVED | PARTS_RESULTS);
    } else if (instruction->ending != END_JUMP) {
        Parts spared = search_callee(instruction, search->depth, pending, &search->found);
        search->clobbered |= pending & ~spared;
        if (instruction->ending == END_CALL)
            visit(search, instruction->following, spared);
        else
            search->found.read |= spared;
    } else if (instruction->target) {
        visit(search, instruction->target, pending);
    } else {
        lose_sight(search, pending);
    }
}

static void search_from(Search *search, Addr ip, Parts wanted) {
    search->found = (Liveness){0, 0};
    search->clobbered = 0;
    search->n_visits = 0;
    visit(search, ip, wanted);
    for (UInt i = 0; i < search->n_visits; i++)
        search_instruction(search, instruction_at(search->visits[i].ip),
                           search->visits[i].pending & ~search->found.read);
}

typedef struct {
    UWord key;
    Liveness found;
} CachedLiveness;

static CachedLiveness answers[REMEMBERED];

static Liveness answer(Addr ip, Parts wanted, Bool callee_only) {
    if (!wanted)
        return (Liveness){0, 0};
    CachedLiveness *entry;
    if (CACHE_FIND(answers, hash_add(hash_add(callee_only, ip), wanted), &entry))
        return entry->found;
    Search search = {0};
    if (callee_only)
        search_callee(instruction_at(ip), 0, wanted, &search.found);
    else
        search_from(&search, ip, wanted);
    entry->found = search.found;
    return search.found;
}

Liveness liveness_at(Addr ip, Parts wanted) {
    return answer(ip, wanted, False);
}

Liveness liveness_in_callee(const Instruction *call, Parts wanted) {
    return answer(call->ip, wanted, True);
}

void liveness_forget(void) {
    CACHE_CLEAR(answers);
}
