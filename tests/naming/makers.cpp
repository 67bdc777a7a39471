// Which forgotten members are one finding. test_objects.py runs each scenario by its name.
#include <vector>

#include "expect.h"

struct Sink {
    APART explicit Sink(int id) : id(id), flushed(0) {} // BY_NUMBER
    APART explicit Sink(const char *) : id(0), flushed(0) {} // BY_NAME
    APART Sink(int id, int) : id(id) {} // BY_PAIR
    APART explicit Sink(double) : id(0), buffered(0), flushed(0) {}
    int id;
    int buffered; // BUFFERED
    int flushed;
};

APART void close_sink(const Sink *s) { USE(s->buffered); }
APART void flush_sink(const Sink *s) { USE(s->flushed); }

APART void write_journal() { close_sink(new Sink(1)); sink = 0; }
APART void write_index() { close_sink(new Sink(2)); sink = 0; }
using Summary = Sink; // the same class by another name
APART void write_summary() { Summary local(3); close_sink(&local); }

// In a vector no constructor is called near the allocation, but only one leaves the member unset.
struct Level {
    APART Level() : depth(0) {} // BY_DEFAULT
    APART explicit Level(int n) : depth(n), width(n) {}
    int depth, width;
};

struct connection {
    int port, retries;
};

APART connection *open_connection() {
    connection *c = static_cast<connection *>(malloc(sizeof *c));
    c->port = 80;
    return c;
}
APART void poll(const connection *c) { USE(c->retries); }
APART void poll_one() { poll(open_connection()); sink = 0; }
APART void poll_another() { poll(open_connection()); sink = 1; }
// These go on with the initialisation, so each may be at fault.
APART void finish_one() { connection *c = open_connection(); c->port = 1; poll(c); sink = 0; }
APART void finish_another() { connection *c = open_connection(); c->port = 2; poll(c); sink = 0; }

int main(int, char **argv) {
    auto is = [&](const char *name) { return strcmp(argv[1], name) == 0; };
    if (is("callers")) {
        write_journal();
        write_index();
        write_summary();
    } else if (is("constructors")) {
        close_sink(new Sink(1));
        close_sink(new Sink("name"));
    } else if (is("members")) {
        Sink *both = new Sink(1, 2);
        close_sink(both);
        flush_sink(both);
    } else if (is("elimination")) {
        std::vector<Level> levels(2);
        levels.emplace_back(1);
        std::vector<Level> more(opaque(3));
        escape(more.data());
        USE(more[1].width);
    } else if (is("factory")) {
        poll_one();
        poll_another();
    } else if (is("finishers")) {
        finish_one();
        finish_another();
    }
}
