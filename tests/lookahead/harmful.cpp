// Real uses of unwritten members, in shapes that come close to the harmless ones.
#include <cstdio>
#include <cstdlib>
#include <cstring>

#define NOINLINE __attribute__((noinline))

// It has no constructor, so that each allocation is a cause of its own.
struct Item {
    int forgotten, zero, length;
    const char *name;
    double weight;
    volatile int sink;
};

NOINLINE Item *filled(Item *item) {
    item->zero = item->sink = 0;
    item->length = 3;
    item->name = "item";
    item->weight = 2;
    return item;
}

NOINLINE void take(long number) {
    std::printf("%ld\n", number);
}

NOINLINE void show(Item *item, const char *name, int length) {
    item->sink = name[0] + length;
}

NOINLINE void chooses_text(Item *item) {
    const char *name = "anonymous";
    if (item->forgotten && item->name) // USE
        name = item->name;
    std::puts(name);
}

NOINLINE void chooses_second_argument(Item *item) {
    const char *name = "anonymous";
    if (item->forgotten && item->name) // USE
        name = item->name;
    std::printf("[%s]\n", name);
}

NOINLINE void clamps_third_argument(Item *item) {
    int length = 0;
    if (item->forgotten) { // USE
        length = item->length;
        if (length > 10)
            std::abort();
    }
    show(item, item->name, length);
}

NOINLINE void prints_third_argument(Item *item) {
    int length = 0;
    if (item->forgotten) { // USE
        length = item->length;
        if (length > 10)
            std::abort();
    }
    std::printf("%s %d\n", item->name, length);
}

NOINLINE void chooses_float(Item *item) {
    double weight = 1;
    if (item->forgotten) { // USE
        weight = item->weight;
        if (weight < 0)
            std::abort();
    }
    std::printf("%g\n", weight);
}

NOINLINE int length_of(Item *item) {
    if (!item->forgotten) // USE
        return 0;
    if (item->length > 10)
        std::abort();
    return item->length;
}

NOINLINE void returns_a_length(Item *item) {
    take(length_of(item));
}

NOINLINE void stores_what_is_there(Item *item) {
    if (item->forgotten) // USE
        item->sink = 0;
}

NOINLINE void bounds_a_loop(Item *item) {
    for (int i = 0; i < item->forgotten; i++) // USE
        take(i);
}

NOINLINE void calls_with_either(Item *item) {
    if (item->forgotten) // USE
        take(std::strlen(item->name));
    else
        take(item->length);
}

int main() {
    chooses_text(filled(new Item));
    chooses_second_argument(filled(new Item));
    clamps_third_argument(filled(new Item));
    prints_third_argument(filled(new Item));
    chooses_float(filled(new Item));
    returns_a_length(filled(new Item));
    stores_what_is_there(filled(new Item));
    bounds_a_loop(filled(new Item));
    calls_with_either(filled(new Item));
}
