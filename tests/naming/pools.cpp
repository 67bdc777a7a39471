// Objects in arenas, pools and slabs that nobody has told the tool about.
#include <alloca.h>
#include <new>

#include "expect.h"

struct Arena {
    char *block = static_cast<char *>(malloc(1024));
    size_t used = 0;
    APART void *take(size_t size) {
        used += (size + 7) & ~size_t{7};
        return block + used - ((size + 7) & ~size_t{7});
    }
    template <class T> T *make() { return new (take(sizeof(T))) T; }
};

struct Entry {
    APART Entry() : key(1), hits(0) {}
    long key;
    int hits, flags;
};
struct Record {
    APART Record() : id(1) {}
    int id, flags;
};

APART void look_at(const Entry *entry) {
    USE(entry->flags); // type=Entry path=flags size=16 host.offset=40 host.size=1024 constructor.name=Entry::Entry()
}
APART void look_at(const Record &record) {
    USE(record.flags); // type=Record field=Record::flags size=8 host.offset=56
}

struct Vector {
    Vector() {}
    float x, y;
};
struct Body {
    APART Body() : mass(1), sleep(0) { position.x = position.y = 0; }
    float mass;
    Vector position, force;
    int sleep;
};

// The read sees only a Vector, and the caller knows the Body around it. Both coordinates are one finding.
APART void push(const Vector &force) {
    USE(force.x); USE(force.y); // type=Body path=force.x outer_declaration.name=Body::force
}
APART void step(Body *body) { push(body->force); sink = 0; }

struct Limits {
    APART Limits() : low(0) {}
    int low, high;
};
APART void compare(const int &number) {
    USE(number); // type=Limits field=Limits::high
}
APART void clamp(Limits *limits) { compare(limits->high); sink = 0; }

struct Shape {
    virtual void draw() {}
    int colour = 1;
};
struct Circle : Shape {
    APART Circle() : x(0) {}
    int x;
    long radius;
};
// Nothing but the vtable pointer tells the type.
APART void peek(const void *memory, int at) {
    USE(static_cast<const long *>(memory)[at]); // type=Circle field=Circle::radius
}

struct Options {
    int level, verbose;
};
APART void configure(void *data) {
    USE(static_cast<Options *>(data)->verbose); // type=Options field=Options::verbose certain=any
}
APART void pass_on(void *const *data) { configure(*data); sink = 0; }

APART void in_an_arena() {
    Arena arena;
    arena.take(40);
    look_at(arena.make<Entry>());
    look_at(*arena.make<Record>());
    step(arena.make<Body>());
    clamp(arena.make<Limits>());
    peek(arena.make<Circle>(), opaque(2));
    void *data = arena.take(sizeof(Options));
    memset(data, 0, sizeof(int));
    pass_on(&data);
}

struct Link {
    Link *next;
};
struct Contact {
    APART Contact() : a(this), b(this), count(0) {}
    void *a, *b;
    int count;
    float friction;
};
APART void solve(Contact *contact) {
    USE(contact->friction); // type=Contact field=Contact::friction host.size=960
}

// Forty objects are one finding, whichever cell they are in.
APART void behind_links() {
    Link *chunk = static_cast<Link *>(malloc(opaque(40) * sizeof(Contact)));
    chunk->next = nullptr;
    escape(chunk);
    for (int i = 39; i >= 0; i--)
        solve(new (reinterpret_cast<char *>(chunk) + i * sizeof(Contact)) Contact);
    free(chunk);
}

union Cell {
    Cell *next;
    char bytes[32];
};
struct Page {
    Cell cells[8];
};
struct Ticket {
    APART Ticket() : seat(1) {}
    void *owner;
    long seat;
};
APART void route(const Ticket *ticket) {
    USE(reinterpret_cast<long>(ticket->owner)); // type=Ticket field=Ticket::owner host.type=Page host.offset=96
}
APART void unknown_in_a_cell(const void *cell) {
    USE(static_cast<const int *>(cell)[opaque(5)]); // field= raw_storage=true certain=false type=Page size=256 offset=180
}

APART void in_cells() {
    Page *page = new Page;
    escape(page);
    route(new (&page->cells[opaque(3)]) Ticket);
    void *volatile cell = &page->cells[5];
    unknown_in_a_cell(cell);
    delete page;
}

struct Event {
    int id, state;
};
struct Timer : Event {
    APART Timer() : Event{1, 0}, deadline(9) {}
    int deadline, period;
};
APART void fire(const Timer *timer) {
    USE(timer->period); // type=Timer field=Timer::period host.offset=32 host.size=64
}

APART void in_a_slab() {
    Event *slab = static_cast<Event *>(malloc(opaque(4) * sizeof(Timer)));
    slab->id = 0;
    escape(slab);
    fire(new (slab + 4) Timer);
    free(slab);
}

struct Widget {
    struct State;
    APART Widget();
    APART void paint();
    int id = 0;
    alignas(8) unsigned char state[24];
};
struct Widget::State {
    long width = 1, height;
};
Widget::Widget() { new (state) State; }
void Widget::paint() {
    State *self = reinterpret_cast<State *>(state);
    USE(self->height); // variable=widget path=state.height field=Widget::State::height
}

APART void behind_a_pimpl() {
    Widget widget;
    widget.paint();
}

// Nothing marks these arrays as storage, and optimised code keeps no trace of the cast.
struct Door {
    struct Lock { int turns = 1; bool open; long code = 1; };
    APART Door() { new (bytes) Lock; }
    Lock &lock() { return *reinterpret_cast<Lock *>(bytes); }
    APART void knock() {
        USE(lock().open); // field=Door::Lock::open
    }
    char bytes[32];
};
struct Window {
    struct Blind { int slats = 1, angle; long length = 1; };
    APART Window() { new (words) Blind; }
    Blind *blind() { return reinterpret_cast<Blind *>(words); }
    APART void shade() {
        USE(blind()->angle); // field=Window::Blind::angle
    }
    void *words[4];
};

APART void in_plain_arrays() {
    (new Door)->knock();
    Window window;
    window.shade();
}

struct Scratch {
    int used;
    uint64_t words[64];
};
struct Token {
    Token() : start(1), length(2) {}
    long start;
    int length, line;
};
APART void amid_words() {
    Scratch scratch;
    scratch.used = opaque(4);
    Token *token = new (scratch.words + scratch.used) Token;
    escape(token);
    USE(token->line); // variable=scratch field=Token::line host.offset=40
}

// The read copies the object whole. Only the template around the cell's class tells the type.
template <class T> struct Ring {
    struct Cell {
        unsigned turn;
        alignas(T) unsigned char bytes[sizeof(T)];
    };
    Cell *cells = new Cell[8];
};
struct Job {
    Job() : id(1), cost(2) {}
    long id;
    int cost, queue;
};
APART void in_a_nested_class() {
    Ring<Job> ring;
    new (ring.cells[opaque(2)].bytes) Job;
    escape(&ring);
    Job job = *reinterpret_cast<Job *>(ring.cells[opaque(2)].bytes);
    escape(&job);
    USE(job.queue); // field=Job::queue
}

// Optimised code gives one stack slot to both temporaries, and to the variable that is declared after them.
struct Margin { APART Margin() : top(1), rest(0) {} int top, left; long rest; };
struct Border { APART Border() : width(1), rest(0) {} int width, style; long rest; };
struct Colour { APART Colour() : r(0), g(0), b(0), a(0) {} int r, g, b, a; };
struct Style {
    Margin margin;
    Border border;
    APART void set(const Border &other) { border = other; }
};
APART void restyle(Style *style) {
    style->margin = Margin();
    style->set(Border());
    Colour colour;
    escape(&colour);
}

APART void from_temporaries() {
    Style *style = static_cast<Style *>(calloc(1, sizeof(Style)));
    restyle(style);
    USE(style->margin.left);  // variable= field=Margin::left size=16
    USE(style->border.style); // variable= field=Border::style size=16
    free(style);
}

struct Label {
    int length;
    char text[12];
};
struct Packet {
    int length;
    char data[32];
};
INLINED int word_at(const char *bytes) {
    int word;
    memcpy(&word, bytes, sizeof word);
    return word;
}
// The line mentions a member of a class that would fit the written bytes.
APART void check(const Packet *packet, const Options *options) {
    USE(word_at(packet->data + 12) + options->verbose); // field=Packet::data index=12
}
APART void words_of_bytes_stay_bytes() {
    Packet packet;
    memset(packet.data, 0, 12);
    Options options = {1, 2};
    check(&packet, &options);
}

APART void bytes_stay_bytes() {
    Label *label = new Label;
    label->length = 0;
    escape(label);
    USE(label->text[3]); // field=Label::text path=text[3]
    delete label;
}

// These constructors write to blocks that are no objects of their class.
struct Canvas {
    Canvas() : pixels(new char[256]), used(2) { pixels[0] = pixels[1] = 1; }
    char *pixels;
    long used;
};
struct Writer {
    explicit Writer(char *line) : next(line + 1), lines(0) { line[0] = 1; }
    char *next;
    long lines;
};
APART void buffers_of_constructors() {
    Canvas canvas;
    escape(&canvas);
    USE(canvas.pixels[opaque(40)]); // type=char[256] field= index=40
    char *line = new char[128];
    Writer writer(line);
    escape(&writer);
    USE(line[opaque(24)]); // type=char[128] field= index=24
}

struct Span {
    int start, length;
};
APART void in_an_alloca_block() {
    Span *spans = static_cast<Span *>(alloca(12 * sizeof(Span)));
    spans[6].start = 1;
    escape(spans);
    USE(spans[6].length); // variable=spans type=Span[] path=[6].length size=
}

int main() {
    in_an_arena();
    behind_links();
    in_cells();
    in_a_slab();
    behind_a_pimpl();
    in_plain_arrays();
    amid_words();
    in_a_nested_class();
    from_temporaries();
    words_of_bytes_stay_bytes();
    bytes_stay_bytes();
    buffers_of_constructors();
    in_an_alloca_block();
}
