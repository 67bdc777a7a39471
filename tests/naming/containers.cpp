// Objects in the raw storage of containers. The describer knows none of these libraries.
#include <any>
#include <functional>
#include <memory>
#include <memory_resource>
#include <optional>
#include <unordered_map>
#include <variant>
#include <vector>

#include <absl/container/btree_map.h>
#include <absl/container/fixed_array.h>
#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include "expect.h"

// Each class is forgotten in one place only, so each use is a finding of its own.
#define FORGETFUL(Name) struct Name { APART Name() noexcept : kept(1) {} int kept, lost; }
FORGETFUL(Axis);
FORGETFUL(Fixed);
FORGETFUL(Session);
FORGETFUL(Leaf);
FORGETFUL(Maybe);
FORGETFUL(Pooled);
FORGETFUL(Chained);
FORGETFUL(Resize);
FORGETFUL(Slotted);

struct Shape {
    int rank = 0;
    absl::InlinedVector<Axis, 4> axes;
    absl::InlinedVector<short, 8> sizes;
};

APART void small_vectors() {
    std::unique_ptr<Shape> shape(new Shape);
    shape->axes.emplace_back();
    shape->axes.emplace_back();
    escape(shape.get());
    USE(shape->axes[opaque(1)].lost); // variable=any type=Shape path=axes[1].lost field=Axis::lost index=1
    absl::FixedArray<Fixed, 4> fixed(3);
    escape(&fixed);
    USE(fixed[opaque(2)].lost); // variable=fixed path=[2].lost field=Fixed::lost
}

APART void flat_maps() {
    absl::flat_hash_map<int, Session> sessions;
    sessions.reserve(20);
    sessions[4];
    escape(&sessions);
    USE(sessions[4].lost); // type=Session path=lost certain=any
    absl::btree_map<int, Leaf> leaves;
    leaves[1];
    escape(&leaves);
    USE(leaves[1].lost); // field=Leaf::lost certain=any
}

struct Held {
    APART Held() : kept(1) {}
    long kept, lost;
};
struct Crop {
    int left = 0, right = 0;
};
struct Throttle {
    APART Throttle() : seen(0) {}
    APART void operator()() {
        USE(limit); // field=Throttle::limit
    }
    int seen, limit;
};

APART void wrappers() {
    std::optional<Maybe> maybe(std::in_place);
    escape(&maybe);
    USE(maybe->lost); // variable=maybe path=lost field=Maybe::lost
    std::any any(std::in_place_type<Held>);
    escape(&any);
    USE(std::any_cast<Held>(&any)->lost); // path=lost field=Held::lost
    std::function<void()> tick = Throttle();
    tick();
}

// The read knows only that it reads an int.
APART void read_second_int(const void *memory) {
    USE(static_cast<const int *>(memory)[opaque(1)]); // field=Resize::lost
}

FORGETFUL(Blur);
FORGETFUL(Sharpen);
struct Filter {
    int id = 0;
    std::variant<int, Blur, Sharpen> kind{std::in_place_type<Sharpen>};
};
APART void apply(const Filter *filter) {
    USE(std::get_if<Sharpen>(&filter->kind)->lost); // path=kind.lost field=Sharpen::lost
}

template <class... All> union OneOf {};
template <class First, class... Rest> union OneOf<First, Rest...> {
    OneOf() {}
    First first;
    OneOf<Rest...> rest;
};
template <class... All> struct Choice {
    OneOf<All...> alternatives;
    int which;
};
FORGETFUL(Rotate);
FORGETFUL(Mirror);

APART void nested_unions() {
    Choice<int, Mirror, Rotate> choice;
    Rotate *rotate = new (&choice.alternatives) Rotate;
    choice.which = 2;
    escape(&choice);
    USE(rotate->lost); // variable=choice path=lost field=Rotate::lost certain=any
}

APART void variants() {
    apply(new Filter);
    auto step = std::make_unique<std::variant<Crop, Resize>>(std::in_place_type<Resize>);
    void *volatile memory = step.get();
    read_second_int(memory);
}

APART void memory_resources() {
    std::pmr::monotonic_buffer_resource resource;
    std::pmr::vector<char> text(100, 'x', &resource);
    std::pmr::vector<Pooled> pooled(3, &resource);
    escape(&pooled);
    USE(pooled[1].lost); // field=Pooled::lost certain=any
    alignas(16) char buffer[2048];
    std::pmr::monotonic_buffer_resource on_the_stack(buffer, sizeof buffer);
    std::pmr::unordered_map<int, Chained> chained(&on_the_stack);
    chained[1];
    escape(&chained);
    USE(chained[1].lost); // field=Chained::lost variable=buffer certain=any
}

// Only the template's argument tells the type.
template <class T, int N> struct Slots {
    int count = 0;
    alignas(T) unsigned char bytes[N * sizeof(T)];
};
APART void read_fourth_int(const void *memory) {
    USE(static_cast<const int *>(memory)[opaque(3)]); // variable=slots path=[1].lost field=Slotted::lost
}

APART void own_template() {
    Slots<Slotted, 3> slots;
    new (slots.bytes + sizeof(Slotted)) Slotted;
    void *volatile memory = slots.bytes;
    read_fourth_int(memory);
}

int main() {
    small_vectors();
    flat_maps();
    wrappers();
    nested_unions();
    variants();
    memory_resources();
    own_template();
}
