/* Pointers and objects that change hands before they have a name. */
#include "expect.h"
#include <memory>
#include <string>
#include <vector>

struct Canvas {
    APART explicit Canvas(int n) : width(n), depth(new float[n]) { // ORIGIN
        escape(this);
        USE(depth[3]); // variable=Canvas::depth index=3
        stencil = std::unique_ptr<short[]>(new short[n]); // ORIGIN
        escape(this);
        USE(stencil[2]); // variable=Canvas::stencil index=2
    }
    int width;
    std::unique_ptr<float[]> depth;
    std::unique_ptr<short[]> stencil;
};

struct Cell { Cell() {} int owner; };
APART void nested_vectors(int n) {
    std::vector<std::vector<Cell>> board(n);
    board[1].resize(n); // ORIGIN
    escape(&board);
    USE(board[1][2].owner); // type=Cell[5] field=Cell::owner index=2
}

struct Config { std::string name; int threads; bool verbose = false; };
APART Config load_config() {
    Config loaded; // ORIGIN
    loaded.name = "default";
    escape(&loaded);
    return loaded;
}
APART void built_by_callee() {
    Config config = load_config();
    USE(config.threads); // variable=config field=Config::threads
}

struct Engine {
    struct Impl { Impl() : started(false) {} bool started; int gear; };
    APART Engine() { impl = std::make_unique<Impl>(); } // ORIGIN
    std::unique_ptr<Impl> impl;
};
APART void pimpl() {
    Engine engine;
    USE(engine.impl->gear); // field=Engine::Impl::gear
}

template <class T> struct Raw : std::allocator<T> {
    template <class U> struct rebind { using other = Raw<U>; };
    template <class U> void construct(U *p) { ::new (static_cast<void *>(p)) U; }
    T *allocate(size_t n) { return static_cast<T *>(aligned_alloc(64, (n * sizeof(T) + 63) / 64 * 64)); }
    void deallocate(T *p, size_t) { free(p); }
};
APART void own_allocator(int n) {
    std::vector<float, Raw<float>> logits(n); // ORIGIN
    escape(logits.data());
    USE(logits[4]); // variable=logits index=4
}

struct Tensor {
    APART explicit Tensor(size_t bytes) : storage(malloc(bytes)) {} // ORIGIN
    template <class T> T *data() { return static_cast<T *>(storage); }
    void *storage;
};
APART void untyped_storage() {
    Tensor tensor(64);
    const float *values = tensor.data<float>();
    for (int i = opaque(9); i < 10; i++)
        USE(values[i]); // variable=Tensor::storage index=9 certain=false
}

APART void captured() {
    int budget; // ORIGIN
    escape(&budget);
    auto check = [=] { return budget; };
    escape(&check);
    USE(check()); // variable=budget
}

struct Options { int level; bool fast = true; };
struct Codec { APART explicit Codec(Options options) : options(options) {} Options options; };
APART void by_value() {
    Options chosen; // ORIGIN
    escape(&chosen);
    auto codec = std::make_shared<Codec>(chosen);
    USE(codec->options.level); // variable=chosen field=Options::level
}

struct Voice { Voice() : note(0) {} int note; float gain; };
APART void stored_in_vector() {
    std::vector<std::unique_ptr<Voice>> voices;
    voices.emplace_back(new Voice); // ORIGIN
    escape(&voices);
    USE(voices[0]->gain); // type=Voice field=Voice::gain
}

struct Bare { int first, second; };
APART void no_constructor() {
    std::vector<Bare *> all;
    all.push_back(new Bare); // ORIGIN
    escape(&all);
    for (Bare *bare : all)
        USE(bare->second); // field=Bare::second certain=any
    std::shared_ptr<Bare> shared(new Bare); // ORIGIN
    escape(&shared);
    USE(shared->first); // variable=shared field=Bare::first
}

int main() {
    int n = opaque(5);
    Canvas canvas(n);
    nested_vectors(n);
    built_by_callee();
    pimpl();
    own_allocator(n);
    untyped_storage();
    captured();
    by_value();
    stored_in_vector();
    no_constructor();
}
