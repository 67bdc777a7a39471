// One cause for each kind of finding. `uses [exit status]`
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <valgrind/memcheck.h>

volatile int sink;

namespace app {

struct Stats {
    long count;
    long total;
};

struct Runner {
    int id;
    int slot;
    Stats stats;
};

struct Packet {
    char tag;
    int length;
    int checksum;
    char flags;
};

template <typename T> struct Box { T value; };

Runner *make_runner() {
    Runner *runner = new Runner;
    runner->id = 1;
    runner->stats.count = 0;
    return runner;
}

void print(const Stats &stats) {
    if (stats.total > 0) // USE print
        sink = 1;
}

void log(const Stats &stats) {
    if (stats.total > 9) // USE log
        sink = 2;
}

void look_up(const Runner *runner) {
    static int table[2];
    sink = table[runner->slot & 1]; // USE address
}

void send() {
    Packet packet;
    packet.tag = packet.flags = 1;
    packet.length = 2;
    write(open("/dev/null", O_WRONLY), &packet, sizeof packet); // USE write
}

void check() {
    Box<short> box;
    VALGRIND_CHECK_MEM_IS_DEFINED(&box, sizeof box); // USE check
}

void compare() {
    char *name = (char *)malloc(16);
    volatile size_t size = 16;
    sink = memcmp(name, "0123456789abcdef", size); // USE memcmp
}

void free_twice() {
    void *block = malloc(24);
    free(block);
    free(block); // USE free
}

int peek(const int *number) {
    return *number;
}

void read_freed() {
    int *number = (int *)calloc(1, sizeof *number);
    free(number);
    if (peek(number)) // USE freed
        sink = 3;
}

} // namespace app

int main(int argc, char **argv) {
    app::Runner *runner = app::make_runner();
    for (int i = 0; i < 5; i++)
        app::print(runner->stats);
    app::log(runner->stats);
    app::look_up(runner);
    app::send();
    app::check();
    app::compare();
    app::free_twice();
    app::read_freed();
    return argc > 1 ? atoi(argv[1]) : 0;
}
