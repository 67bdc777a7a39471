// Prints the seconds that each of four findings takes. With -DDEFINITION it is the unit that defines Record.
#include <chrono>
#include <cstdio>

struct Record {
    Record();
    virtual ~Record();
    int first, second;
};

#ifdef DEFINITION
Record::Record() {}
Record::~Record() {}
#else
struct Local {
    int early, late;
};

static void time_use(const int &value) {
    static volatile int sink;
    auto start = std::chrono::steady_clock::now();
    if (value == 1)
        sink = 1;
    std::printf("%f\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
}

int main() {
    Record *record = new Record;
    time_use(record->first);
    time_use(record->second);
    Local on_stack;
    time_use(on_stack.late);
    Local *on_heap = new Local;
    time_use(on_heap->late);
}
#endif
