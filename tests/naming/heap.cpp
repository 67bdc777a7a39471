#include "expect.h"
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <new>
#include <unordered_map>
#include <vector>

struct Plain { int id; float score; };
// A member that one constructor forgets is one finding. So each function declares these classes anew.
#define CLASSES \
    struct Item { Item() : id(1) {} int id; float score; long stamp; }; \
    struct Owner { Owner() : id(1) {} ~Owner() { escape(this); } long id, parent, child; }
CLASSES;
struct Shape { virtual ~Shape() {} int sides = 0; };
struct Polygon : Shape { int filled; double area; };
namespace { struct Hidden : Shape { long secret; }; }
struct alignas(64) Line { Line() {} int words[16]; };

APART void with_new() {
    CLASSES;
    Plain *plain = new Plain; // ORIGIN
    escape(plain);
    USE(plain->score); // variable=plain type=Plain field=Plain::score
    Item *item = new (std::nothrow) Item; // ORIGIN
    escape(item);
    USE(item->stamp); // variable=item field=Item::stamp unwritten_members=score
    Line *line = new Line; // ORIGIN
    escape(line);
    USE(line->words[9]); // field=Line::words index=9
    int *single = new int; // ORIGIN
    escape(single);
    USE(*single); // variable=single type=int
}

APART void with_new_array(int n) {
    CLASSES;
    Item *items = new Item[n]; // ORIGIN
    escape(items);
    for (int i = 2; i < n; i++)
        USE(items[i].score); // variable=items type=Item[5] index=2 field=Item::score
    Owner *owners = new Owner[n]; // ORIGIN
    escape(owners);
    USE(owners[3].parent); // variable=owners type=Owner[5] index=3 field=Owner::parent
    uint16_t *codes = new uint16_t[n]; // ORIGIN
    escape(codes);
    USE(codes[4]); // variable=codes type=uint16_t[5] index=4
}

APART Shape *make_polygon() { return new Polygon; } // ORIGIN
APART void through_base() {
    Shape *shape = make_polygon();
    escape(shape);
    USE(static_cast<Polygon *>(shape)->filled); // type=Polygon field=Polygon::filled
    std::unique_ptr<Shape> hidden(new Hidden); // ORIGIN
    escape(&hidden);
    USE(static_cast<Hidden &>(*hidden).secret); // variable=hidden field=Hidden::secret
}

APART void smart_pointers(int n) {
    CLASSES;
    auto unique = std::make_unique<Item>(); // ORIGIN
    escape(unique.get());
    USE(unique->score); // variable=unique type=Item field=Item::score
    auto shared = std::make_shared<Item>(); // ORIGIN
    escape(shared.get());
    USE(shared->stamp); // variable=shared type=Item path=stamp field=Item::stamp
    std::unique_ptr<float[]> samples(new float[n]); // ORIGIN
    escape(samples.get());
    USE(samples[3]); // variable=samples type=float[5] index=3
}

APART void containers(int n) {
    CLASSES;
    std::vector<Item> items(n); // ORIGIN
    escape(items.data());
    for (int i = 1; i < n; i++)
        USE(items[i].stamp); // variable=items type=Item[5] index=1 field=Item::stamp
    std::vector<double> reserved;
    reserved.reserve(n); // ORIGIN
    escape(&reserved);
    USE(reserved.data()[2]); // variable=reserved type=double[5] index=2
    std::deque<Item> queue; // ORIGIN
    queue.emplace_back();
    escape(&queue);
    USE(queue.back().score); // variable=queue field=Item::score
}

APART void nodes(int n) {
    CLASSES;
    std::map<int, Item> by_id;
    for (int i = 0; i < n; i++)
        escape(&by_id[0]); // ORIGIN
    USE(by_id.begin()->second.score); // variable=by_id path=second.score field=Item::score
    std::unordered_map<long, Owner> by_hash;
    escape(&by_hash[7]); // ORIGIN
    USE(by_hash.begin()->second.parent); // variable=by_hash field=Owner::parent
    std::list<Item> chain;
    chain.emplace_back(); // ORIGIN
    escape(&chain);
    USE(chain.front().stamp); // variable=chain type=Item field=Item::stamp
}

struct Image {
    APART explicit Image(int n) {
        pixels = new float[n]; // ORIGIN
        escape(this);
        USE(pixels[1]); // variable=Image::pixels index=1
        mask.reset(new bool[n]); // ORIGIN
        escape(this);
        USE(mask[2]); // variable=Image::mask index=2
        tiles.resize(n); // ORIGIN
        escape(this);
        USE(tiles[4].score); // variable=Image::tiles field=Item::score index=4
    }
    float *pixels;
    std::unique_ptr<bool[]> mask;
    std::vector<Item> tiles;
};

APART void placement() {
    CLASSES;
    void *room = malloc(sizeof(Item)); // ORIGIN
    Item *item = new (room) Item;
    escape(item);
    USE(item->score); // type=Item field=Item::score
    char *arena = new char[256]; // ORIGIN
    Owner *owner = new (arena + 64) Owner;
    escape(owner);
    USE(owner->parent); // type=Owner field=Owner::parent
    alignas(Item) unsigned char buffer[sizeof(Item)]; // ORIGIN
    Item *local = new (buffer) Item;
    escape(local);
    USE(local->stamp); // variable=buffer field=Item::stamp
}

struct Arena {
    Arena() : next(static_cast<char *>(malloc(4096))) {} // ORIGIN
    char *next;
    APART void *take(size_t size) { return (next += size) - size; }
};
APART void visit(Item *item) {
    USE(item->stamp); // field=Item::stamp type=Item host.offset=40
}
APART void in_arena() {
    Arena arena;
    arena.take(opaque(40));
    for (int i = 0; i < 50; i++)
        visit(new (arena.take(sizeof(Item))) Item);
}

template <class T> struct Buffer {
    APART explicit Buffer(int n) : data(static_cast<T *>(::operator new(n * sizeof(T)))) {} // ORIGIN
    T *data;
};
APART void own_container(int n) {
    Buffer<Plain> buffer(n);
    escape(&buffer);
    USE(buffer.data[3].id); // type=Plain[5] field=Plain::id index=3
}

int main() {
    int n = opaque(5);
    with_new();
    with_new_array(n);
    through_base();
    smart_pointers(n);
    containers(n);
    nodes(n);
    Image image(n);
    placement();
    in_arena();
    own_container(n);
}
