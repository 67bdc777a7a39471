// Each function reads storage whose object has ended, or has begun again.
#include <cstdio>
#include <cstdlib>
#include <new>
#include <string>
#include <vector>

#include "decide.h"

APART void *hide(void *pointer) {
    asm volatile("" : "+r"(pointer) : : "memory");
    return pointer;
}

APART void *used_storage() {
    auto *words = static_cast<long *>(hide(std::malloc(64)));
    for (int i = 0; i < 8; i++)
        words[i] = 0x0101010101010101;
    return hide(words);
}

// ---- Destructors ----

struct Log {
    APART ~Log() {
        std::printf("%d lines\n", lines); // a tail call, when optimised
    }
    int lines = 1;
};

APART void destroyed() {
    Log *log = new (used_storage()) Log;
    log->~Log();                                       // EVENT destroyed
    DECIDE(static_cast<Log *>(hide(log))->lines == 1); // USE destroyed
}

struct Shared {
    int owners = 1;
};
struct Left : virtual Shared {
    APART ~Left() {
        sink = owners;
    }
};

APART void virtual_base() {
    Left *left = new (used_storage()) Left;
    Shared *shared = left;
    left->~Left();                                            // EVENT virtual_base
    DECIDE(static_cast<Shared *>(hide(shared))->owners == 1); // USE virtual_base
}

APART void destroyed_variable() {
    Log *kept;
    {
        Log journal;
        kept = static_cast<Log *>(hide(&journal));
    }                         // EVENT destroyed_variable
    DECIDE(kept->lines == 1); // USE destroyed_variable
}

struct Farewell {
    ~Farewell() {
        DECIDE(name->size() > 1); // USE library_member
    }
    const std::string *name;
};
struct Session {
    Farewell farewell{&name};
    std::string name = "guest";
};

void library_member() {
    Session session;
} // EVENT library_member

// ---- Placement new ----

#define FORGETFUL(Name)                                                                                                \
    struct Name {                                                                                                      \
        Name() : id(0) {}                                                                                              \
        Name(int id) : id(id) {}                                                                                       \
        Name(int id, int rank) : id(id), rank(rank) {}                                                                 \
        int id, rank;                                                                                                  \
    }

FORGETFUL(InVector);
FORGETFUL(Resized);
FORGETFUL(InBuffer);
FORGETFUL(InGlobal);
FORGETFUL(InArena);
FORGETFUL(Renewed);
FORGETFUL(InArray);
FORGETFUL(Aligned);

void in_vector() {
    std::vector<InVector> queue;
    queue.emplace_back(1, 2);
    queue.clear();
    queue.emplace_back(3);     // EVENT in_vector
    DECIDE(queue[0].rank > 1); // USE in_vector
}

void resized() {
    std::vector<Resized> queue(2, Resized(1, 2));
    queue.pop_back();
    queue.resize(2);           // EVENT resized
    DECIDE(queue[1].rank > 1); // USE resized
}

void in_buffer() {
    alignas(InBuffer) char buffer[2 * sizeof(InBuffer)];
    new (buffer + sizeof(InBuffer)) InBuffer(1, 2);
    auto *second = new (buffer + sizeof(InBuffer)) InBuffer; // EVENT in_buffer
    DECIDE(second->rank > 1);                                // USE in_buffer
}

alignas(8) static unsigned char global_buffer[64];

void in_global() {
    auto *first = new (global_buffer) InGlobal(1); // EVENT in_global
    DECIDE(first->rank > 1);                       // USE in_global
}

void over_a_variable() {
    Renewed state(1, 2);
    new (&state) Renewed(3); // EVENT over_a_variable
    DECIDE(state.rank > 1);  // USE over_a_variable
}

void in_array() {
    auto *row = new (used_storage()) InArray[3]; // EVENT in_array
    DECIDE(row[2].rank > 1);                     // USE in_array
}

void in_realigned_frame() {
    alignas(64) char line[64];
    new (line) Aligned(1, 2);
    auto *again = new (line) Aligned(1); // EVENT in_realigned_frame
    DECIDE(again->rank > 1);             // USE in_realigned_frame
}

struct Arena {};
void *operator new(std::size_t, Arena &) {
    return used_storage();
}

void in_arena() {
    Arena arena;
    auto *node = new (arena) InArena(1); // EVENT in_arena
    DECIDE(node->rank > 1);              // USE in_arena
}

struct Pooled {
    static void *operator new(std::size_t) {
        return used_storage();
    }
    int id, rank;
};

void pooled() {
    Pooled *node = new Pooled; // EVENT pooled
    node->id = 1;
    DECIDE(node->rank > 1); // USE pooled
}

struct Plain {
    int id, rank;
};

void with_no_constructor() {
    Plain *plain = new (used_storage()) Plain; // EVENT with_no_constructor
    plain->id = 1;
    DECIDE(plain->rank > 1); // USE with_no_constructor
}

// ---- Scopes ----

APART void set_in_first_round(int round, int *out) {
    if (round == 0)
        *out = 1;
}

void loop_body() {
    for (int round = 0; round < 2; round++) {
        Plain entry;
        set_in_first_round(round, &entry.rank); // EVENT loop_body
        DECIDE(entry.rank > 1);                 // USE loop_body
    }
}

void block_that_starts_with_a_loop() {
    for (int round = 0; round < 2; round++) {
        int found;
        do // EVENT block_that_starts_with_a_loop
            set_in_first_round(round, &found);
        while (sink < 0);
        DECIDE(found > 1); // USE block_that_starts_with_a_loop
    }
}

void body_of_do() {
    int round = 0;
    do {
        int width;
        set_in_first_round(round, &width); // EVENT body_of_do
        DECIDE(width > 1);                 // USE body_of_do
    } while (++round < 2);
}

// ---- Returns ----

struct Limits {
    long low, spare[8], high;
};

#define RETURNS_LOCAL(function, variable)                                                                              \
    APART Limits *function() {                                                                                         \
        Limits variable = {1, {}, 2};                                                                                  \
        return static_cast<Limits *>(hide(&variable));                                                                 \
    }

RETURNS_LOCAL(first_limits, at_once)      // EVENT returned
RETURNS_LOCAL(second_limits, overwritten) // EVENT after_a_call
RETURNS_LOCAL(third_limits, in_red_zone)  // EVENT in_a_leaf

APART void returned() {
    DECIDE(first_limits()->high > 1); // USE returned
    sink = 0;
}

void after_a_call() {
    Limits *limits = second_limits();
    std::printf("%d\n", 1);
    DECIDE(limits->high > 1); // USE after_a_call
}

void read_in_leaf(const Limits *limits) {
    DECIDE(limits->low > 1); // USE in_a_leaf
}

int main() {
    destroyed();
    virtual_base();
    destroyed_variable();
    returned();
#ifndef __OPTIMIZE__
    library_member();
    in_vector();
    resized();
    in_buffer();
    in_global();
    over_a_variable();
    in_array();
    in_realigned_frame();
    in_arena();
    pooled();
    with_no_constructor();
    loop_body();
    block_that_starts_with_a_loop();
    body_of_do();
    after_a_call();
    read_in_leaf(third_limits());
#endif
}
