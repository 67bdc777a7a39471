// Each bug shows only in the last round, when its code has long been translated as a hot path.
#include <cstdlib>
#include <new>

#include "decide.h"

enum { ROUNDS = 100 };

APART int *either(bool is_last, int *stale) {
    static int fine = 1;
    asm volatile("" : "+r"(stale) : : "memory");
    return is_last ? stale : &fine;
}

APART void set_unless(bool is_last, int *out) {
    if (!is_last)
        *out = 1;
}

struct Slot {
    APART Slot(bool is_last) {
        set_unless(is_last, &rank);
    }
    int rank;
};

struct Log {
    APART ~Log() {
        sink = lines;
    }
    int lines = 1;
};

APART int *of_local(bool is_last) {
    int local = 1;
    int *pointer = either(is_last, &local);
    sink = 0;
    return pointer;
}

APART void take(int weight) {
    sink = weight;
}

APART void pass_on(int *weight) {
    take(*weight); // a tail call, when optimised
}

int main() {
    void *slot_room = std::malloc(sizeof(Slot));
    void *log_room = std::malloc(sizeof(Log));
    int *unset = static_cast<int *>(std::malloc(sizeof(int)));
    for (int round = 1; round <= ROUNDS; round++) {
        bool is_last = round == ROUNDS;
        int width;
        set_unless(is_last, &width);
        DECIDE(width > 1);                                 // USE scope
        DECIDE((new (slot_room) Slot(is_last))->rank > 1); // USE placement_new
        Log *log = new (log_room) Log;
        int *lines = either(is_last, &log->lines);
        log->~Log();
        DECIDE(*lines > 1);             // USE destructor
        DECIDE(*of_local(is_last) > 1); // USE return
        pass_on(either(is_last, unset));
    }
}
