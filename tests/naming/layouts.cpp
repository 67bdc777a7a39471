#include "expect.h"
#include <array>
#include <optional>
#include <string>
#include <utility>

struct Big { Big() { escape(this); } long items[5]; };
APART void takes(const Big &big) {
    USE(big.items[3]); // type=Big field=Big::items index=3
}
APART void temporary() {
    takes(Big());
    escape(nullptr);
}

namespace shapes {
struct Named { virtual ~Named() {} int name_id; };
struct Sized { virtual int area() { return 0; } long width, height; };
struct Box : Named, Sized { char depth; };
template <class T> struct Range { T low, high; };
}

APART void multiple_bases() {
    shapes::Sized *sized = new shapes::Box; // ORIGIN
    escape(sized);
    USE(sized->height); // type=shapes::Box field=shapes::Sized::height path=height unwritten_members=name_id,width,depth
}

struct Node { int uses; char mark; };
struct Interface { virtual void run() {} };
struct Left : virtual Node, virtual Interface { int left; };
struct Right : virtual Node { short right; };
struct Counter { Counter() {} short hits; };
struct Diamond : Left, Right, virtual Counter { char own; };

APART void virtual_bases() {
    Diamond *heap = new Diamond; // ORIGIN
    escape(heap);
    USE(heap->uses); // type=Diamond field=Node::uses
    USE(heap->hits); // field=Counter::hits
    USE(heap->own); // field=Diamond::own
    Right local; // ORIGIN
    escape(&local);
    USE(local.mark); // variable=local field=Node::mark
}

struct Plain { Plain() {} long a; char b; };
struct InTail : Plain { char c; };

APART void tail_padding_reused() {
    Plain *base = new InTail; // ORIGIN
    escape(base);
    USE(static_cast<InTail *>(base)->c); // field=InTail::c| padding=any certain=any
}

struct Flags { unsigned a : 3, b : 1, c : 7; unsigned long wide : 40; };
struct __attribute__((packed)) Packed { char tag; unsigned low : 5, across : 30; int whole; };

APART void bit_fields() {
    Flags flags; // ORIGIN
    escape(&flags);
    flags.a = 1, flags.c = 2;
    escape(&flags);
    USE(flags.b); // field=Flags::b offset=0 bit=3 unwritten_members=wide
    USE(flags.wide); // field=Flags::wide
    Packed *packed = new Packed; // ORIGIN
    escape(packed);
    USE(packed->across); // field=Packed::across
    USE(packed->whole); // field=Packed::whole
}

struct Event {
    int kind;
    union {
        struct { int code, modifiers; } key;
        struct { short x, y; int buttons; } mouse;
    };
    struct { int serial; };
};
union Number { int narrow; double wide; };

APART void unions() {
    Event click; // ORIGIN
    click.kind = 1, click.mouse.x = 2, click.mouse.y = 3;
    escape(&click);
    USE(click.mouse.buttons); // path=mouse.buttons
    USE(click.serial); // path=serial field=Event::serial
    Number number; // ORIGIN
    number.narrow = 1;
    escape(&number);
    USE(number.wide); // field=Number::wide
}

struct Cell { char tag; shapes::Range<double> span[2]; };
struct Sheet { Cell cells[3][4]; long double total; };

APART void nesting() {
    Sheet *sheet = new Sheet; // ORIGIN
    escape(sheet);
    USE(sheet->cells[2][1].span[1].high); // path=cells[2][1].span[1].high field=shapes::Range<double>::high index=2,1,1
    USE(((char *)&sheet->cells[1][1])[3]); // path=cells[1][1] padding=true
    Sheet *second = new Sheet; // ORIGIN
    second->total = opaque(1);
    escape(second);
    USE(((char *)&second->total)[12]); // path=total padding=true
}

struct Limits { Limits() {} int soft, hard; };
struct Settings {
    std::string name;
    std::array<float, 4> colour;
    std::optional<Limits> limits;
    std::pair<int, Limits> ranked;
    bool verbose;
};

APART void library_members() {
    Settings settings; // ORIGIN
    settings.limits.emplace();
    escape(&settings);
    USE(settings.colour[2]); // path=colour[2] field=Settings::colour
    USE(settings.limits->hard); // path=limits.hard field=Limits::hard
    USE(settings.ranked.second.soft); // path=ranked.second.soft field=Limits::soft
    USE(settings.verbose); // field=Settings::verbose unwritten_members=colour,ranked.second.soft,ranked.second.hard
}

int main() {
    temporary();
    multiple_bases();
    virtual_bases();
    tail_padding_reused();
    bit_fields();
    unions();
    nesting();
    library_members();
}
