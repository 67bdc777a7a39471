/* The usual ways to lose memory in C++. A marker gives the kind of leak, and the names that its finding must have. */
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#define STEP __attribute__((noinline)) static
#define KEEP(pointer) __asm__ volatile("" : : "r"(pointer) : "memory")

static volatile int fails = 1, five = 5;

struct Child;
struct Parent {
    std::shared_ptr<Child> child;
    int age = 40;
};
struct Child {
    std::shared_ptr<Parent> parent;
};

STEP void cycle() {
    auto parent = std::make_shared<Parent>(); // definite: Parent
    auto child = std::make_shared<Child>();   // indirect: Child
    parent->child = child;
    child->parent = parent;
}

struct Peer {
    std::shared_ptr<Peer> self;
    long id = 0;
};

STEP void holds_itself() {
    std::shared_ptr<Peer> peer(new Peer); // definite: Peer, indirect:
    peer->self = peer;
}

struct Texture {
    int width = 1, height = 2;
};

STEP void released() {
    auto texture = std::make_unique<Texture>(); // definite: Texture
    KEEP(texture.release());
}

struct Point {
    float x = 0, y = 0;
};
struct Layer {
    int depth = 0;
};
struct Mesh : Layer {
    std::vector<Point> points;
};

STEP void no_virtual_destructor() {
    Mesh *mesh = new Mesh;
    mesh->points.resize(five); // definite: Point points
    Layer *layer = mesh;
    KEEP(layer);
    delete layer;
}

struct Widget {
    virtual ~Widget() {}
    int id = 0;
};
struct Button : Widget {
    bool pressed = false;
    long clicks = 0;
};

STEP void cleared() {
    std::vector<Widget *> widgets;
    for (int i = 0; i < five; i++)
        widgets.push_back(new Button); // definite: Button
    KEEP(widgets.data());
    widgets.clear();
}

struct Entry {
    long hits = 0;
    double cost = 1;
};

STEP void replaced() {
    std::map<int, Entry *> cache;
    for (int i = 0; i < five; i++)
        cache[i % 2] = new Entry; // definite: Entry
    KEEP(&cache);
}

struct Request {
    int method = 0;
    char path[36] = "";
};

STEP void validate(Request *request) {
    KEEP(request);
    if (fails)
        throw 1;
}

STEP void thrown_over() {
    try {
        Request *request = new Request; // definite: Request
        validate(request);
        delete request;
    } catch (int) {
    }
}

struct Decoder {
    Decoder() {
        table = new short[five]; // definite: table short
        KEEP(this);
        if (fails)
            throw 1;
    }
    ~Decoder() {
        delete[] table;
    }
    short *table;
};

STEP void constructor_throws() {
    try {
        Decoder decoder;
    } catch (int) {
    }
}

struct Frame {
    char *pixels = new char[256]();
    int number = 0;
};

STEP void member_of_a_multiple_size() {
    Frame frame; // definite: pixels char
    KEEP(&frame);
}

struct Slot {
    ~Slot() {
        KEEP(this);
    }
    int owner = -1;
    int flags = 0;
    int spare = 0;
};

STEP void counted_array() {
    Slot *slots = new Slot[five]; // definite: Slot slots
    KEEP(slots);
}

struct Order {
    long id;
    double price;
};

STEP void containers() {
    auto *orders = new std::vector<Order>; // definite: vector Order
    orders->push_back({1, 2});             // indirect: Order
    KEEP(orders);
    auto *queue = new std::list<Order>; // definite: list Order
    queue->push_back({1, 2});           // indirect: Order
    KEEP(queue);
    auto *by_id = new std::map<int, Order>; // definite: map Order
    (*by_id)[1].id = 1;                     // indirect: Order
    KEEP(by_id);
    std::string *title = new std::string; // definite: string
    title->assign(100, 'x');              // indirect: char
    KEEP(title);
}

struct Registry {
    static Registry *instance();
    int count = 0;
    long stamp = 0;
};

__attribute__((noinline)) Registry *Registry::instance() {
    static Registry *only = new Registry; // reachable: Registry
    return only;
}

struct Listener {
    int events = 0;
    long since = 0;
};

STEP void captured() {
    Listener *listener = new Listener; // definite: Listener
    std::function<void()> callback = [listener] { KEEP(listener); };
    callback();
}

struct alignas(64) Tile {
    float cells[16] = {};
};

STEP void aligned() {
    Tile *tile = new (std::nothrow) Tile; // definite: Tile
    KEEP(tile);
}

struct Ticket {
    long number, seat;
};

STEP void only_in_containers() {
    std::vector<Ticket *> sold;
    sold.push_back(new Ticket()); // definite: Ticket
    KEEP(sold.data());
    std::list<void *> returned;
    returned.emplace_back(new Ticket); // definite: Ticket
    KEEP(&returned);
}

int main() {
    cycle();
    holds_itself();
    released();
    no_virtual_destructor();
    cleared();
    replaced();
    thrown_over();
    constructor_throws();
    member_of_a_multiple_size();
    counted_array();
    containers();
    KEEP(Registry::instance());
    captured();
    aligned();
    only_in_containers();
}
