// A use inside inlined calls, inside a function with a mangled name.
volatile int sink;

template <typename T> static inline void above(T value, T limit) {
    if (value > limit)
        sink = 1;
}

struct Alarm {
    long level;
    void operator()() const {
        above(level, 3L);
    }
};

__attribute__((noipa)) void watch(const Alarm *alarm) {
    (*alarm)();
}

int main() {
    watch(new Alarm);
    return sink > 1;
}
