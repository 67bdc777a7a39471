// Builds, copies and sorts structs whose padding is never written. The argument is the number of rounds.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

struct Event {
    char kind;
    double time;
    short channel;
    long payload;
    bool handled;
};

__attribute__((noinline)) static Event make_event(unsigned seed) {
    Event event;
    event.kind = seed % 7;
    event.time = seed % 100003;
    event.channel = seed % 64;
    event.payload = seed;
    event.handled = false;
    return event;
}

int main(int, char **argv) {
    unsigned seed = 1;
    long sum = 0;
    for (int rounds = std::atoi(argv[1]); rounds > 0; rounds--) {
        std::vector<Event> events, urgent;
        for (int i = 0; i < 10000; i++)
            events.push_back(make_event(seed = seed * 1664525 + 1013904223));
        std::vector<Event> sorted = events;
        std::sort(sorted.begin(), sorted.end(), [](const Event &a, const Event &b) { return a.time < b.time; });
        std::copy_if(sorted.begin(), sorted.end(), std::back_inserter(urgent), [](Event e) { return e.kind < 3; });
        for (const Event &event : urgent)
            sum += event.payload % 5 + event.channel;
    }
    std::printf("%ld\n", sum);
}
