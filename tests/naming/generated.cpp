// Memory that the compiler lays out itself: coroutine frames, closures and the data of OpenMP's regions.
#include <coroutine>
#include <functional>
#include <memory>

#include "expect.h"

struct Task {
    struct promise_type {
        Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
        std::suspend_never initial_suspend() { return {}; }
        std::suspend_always final_suspend() noexcept { return {}; }
        void return_void() {}
        void unhandled_exception() {}
        promise_type() { escape(this); }
        int status;
    };
    std::coroutine_handle<promise_type> handle;
};

struct Window {
    long count, peak;
};

APART void review(const Window &window) {
    USE(window.peak); // field=Window::peak path=window.peak|peak
}

Task meter() {
    Window window;
    int samples[4];
    window.count = samples[0] = 0;
    escape(&window), escape(samples);
    co_await std::suspend_always{};
    review(window);
    USE(samples[2]); // path=samples[2]|[2]
}

APART void coroutine() {
    Task task = meter();
    task.handle.resume();
    USE(task.handle.promise().status); // field=Task::promise_type::status path=promise.status|status
    task.handle.destroy();
}

struct Gain {
    Gain() : scale(1) { escape(this); }
    Gain(const Gain &other) : scale(other.scale) { escape(this); }
    int scale, bias;
};

APART void closure_on_the_stack() {
    auto apply = [gain = Gain()]() APART {
        USE(gain.bias); // variable=apply path=gain.bias field=Gain::bias
    };
    apply();
}

struct Limit {
    Limit() : low(1) { escape(this); }
    Limit(const Limit &other) : low(other.low) { escape(this); }
    int low, high;
};

APART void closure_in_a_function() {
    Limit limit;
    std::function<void()> check = [limit]() APART {
        USE(limit.high); // path=limit.high field=Limit::high
    };
    escape(&check);
    check();
}

struct Tile {
    int row, column;
};

APART void block_of_a_closure() {
    Tile *tiles;
    auto make = [&tiles]() APART { tiles = static_cast<Tile *>(malloc(opaque(3) * sizeof(Tile))); };
    make();
    tiles[1].row = 1;
    escape(tiles);
    USE(tiles[1].column); // variable=tiles| path=[1].column
    free(tiles);
}

APART void parallel_regions() {
    Tile shared;
    Tile *made;
    shared.row = 1;
    escape(&shared);
#pragma omp parallel num_threads(1)
    {
        Tile own;
        own.column = 1;
        escape(&own);
        USE(own.row);       // variable=own path=row
        USE(shared.column); // variable=shared path=column
        made = static_cast<Tile *>(malloc(opaque(2) * sizeof(Tile)));
    }
    made[1].column = 1;
    escape(made);
    USE(made[1].row); // variable=made| path=[1].row
    free(made);
}

int main() {
    coroutine();
    closure_on_the_stack();
    closure_in_a_function();
    block_of_a_closure();
    parallel_regions();
}
