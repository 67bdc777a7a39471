// Correct code in which an optimiser may test a value before the flag that says whether there is one.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#define NOINLINE __attribute__((noinline))

using std::optional;

int total;

NOINLINE void note() {
    total++;
}

NOINLINE void note(long number) {
    total += number;
}

// An empty one, with garbage for its payload, unless `n` is a multiple of 3.
template <typename T> NOINLINE std::unique_ptr<optional<T>> make(int n) {
    std::unique_ptr<optional<T>> result(new optional<T>);
    if (n % 3 == 0)
        result->emplace(T(n));
    return result;
}

template <typename T> NOINLINE optional<T> fetch(int n) {
    return *make<T>(n);
}

template <typename T> struct Checks {
    NOINLINE static void equals(int n) {
        if (fetch<T>(n) == T(3))
            std::puts("three");
        std::printf("%d\n", n);
    }

    NOINLINE static void in_range(int n) {
        optional<T> value = fetch<T>(n);
        if (value >= T(2) && value <= T(9))
            note(n);
        note();
    }

    NOINLINE static bool is_large(optional<T> value) {
        return value && *value > T(5);
    }

    NOINLINE static void are_equal(optional<T> a, optional<T> b) {
        if (a == b)
            std::puts("same");
        if (a < b)
            note();
    }

    NOINLINE static T at_least(optional<T> limit, T value) {
        if (limit && value < *limit)
            return *limit;
        return value;
    }

    NOINLINE static void one_of(optional<T> value, int n) {
        if (value == T(1) || value == T(6) || value == T(n))
            std::printf("%d %d\n", n, total);
    }

    NOINLINE static void defaults(optional<T> value) {
        if (value.value_or(T(4)) > T(3))
            note();
    }

    NOINLINE static int changes(const std::vector<T> &values) {
        optional<T> previous;
        int count = 0;
        for (T value : values) {
            if (previous != value) {
                note();
                count++;
            }
            previous = value;
        }
        return count;
    }

    NOINLINE static optional<T> least(const std::vector<optional<T>> &values) {
        optional<T> best;
        for (optional<T> value : values) {
            if (value && (!best || *value < *best))
                best = value;
        }
        return best;
    }

    NOINLINE static long count_positive(const std::vector<optional<T>> &values) {
        return std::count_if(values.begin(), values.end(), [](optional<T> value) { return value > T(0); });
    }

    NOINLINE static void deduplicate(std::vector<T> &kept, T key, T other) {
        optional<T> last;
        if (!kept.empty())
            last = kept.back();
        if (other != key && other != last)
            kept.push_back(other);
        if (key != last)
            kept.push_back(key);
    }

    static void run() {
        std::vector<optional<T>> all;
        for (int n = 0; n < 8; n++) {
            equals(n);
            in_range(n);
            if (is_large(fetch<T>(n)))
                note();
            are_equal(fetch<T>(n), fetch<T>(n / 2));
            std::printf("%d\n", int(at_least(fetch<T>(n), T(2))));
            one_of(fetch<T>(n), n);
            defaults(fetch<T>(n));
            all.push_back(fetch<T>(n + 1));
            std::vector<T> kept;
            deduplicate(kept, T(n), T(n / 2));
            std::printf("%d %ld %d\n", changes(kept), count_positive(all), int(least(all).value_or(T(0))));
        }
        std::sort(all.begin(), all.end());
        std::printf("%d\n", int(std::unique(all.begin(), all.end()) - all.begin()));
    }
};

using Setting = std::variant<std::monostate, int, double, char>;

NOINLINE Setting setting(int n) {
    auto made = std::make_unique<Setting>();
    if (n % 4 == 1)
        *made = n;
    if (n % 4 == 2)
        *made = 0.5 * n;
    if (n % 4 == 3)
        *made = char(n);
    return *made;
}

NOINLINE void inspect(Setting value, Setting other) {
    if (auto *number = std::get_if<int>(&value); number && *number == 5)
        std::puts("five");
    if (std::holds_alternative<double>(value) && std::get<double>(value) > 2)
        note();
    if (value == other)
        note(2);
}

NOINLINE bool parse(int n, long *out) {
    if (n % 2)
        return false;
    *out = n;
    return true;
}

NOINLINE int out_parameters(int n) {
    long first, second, a, b;
    bool has_first = parse(n, &first), has_second = parse(n / 2, &second);
    std::memcpy(&a, &first, sizeof a);
    std::memcpy(&b, &second, sizeof b);
    if (has_first && a == 4)
        std::puts("four");
    if (!has_second || b != 2)
        note();
    if (has_first && has_second && a > b)
        return std::printf("%ld\n", a - b);
    return 0;
}

struct Buffer {
    explicit Buffer(unsigned n) : size(n), large(n > 16 ? std::malloc(n) : nullptr) {}
    Buffer(const Buffer &) = delete;
    ~Buffer() {
        if (size > 16)
            std::free(large);
    }
    unsigned size;
    void *large;
};

NOINLINE void fill(optional<Buffer> &buffer, optional<std::string> &name, optional<std::unique_ptr<int>> &owner,
                   int n) {
    if (n % 2) {
        buffer.emplace(5 * n);
        name.emplace(5 * n, 'x');
        owner.emplace(new int);
    }
}

NOINLINE void destructors(int n) {
    optional<Buffer> buffer;
    optional<std::string> name;
    optional<std::unique_ptr<int>> owner;
    fill(buffer, name, owner, n);
}

int main() {
    Checks<char>::run();
    Checks<short>::run();
    Checks<int>::run();
    Checks<uint64_t>::run();
    Checks<float>::run();
    Checks<double>::run();
    for (int n = 0; n < 9; n++) {
        inspect(setting(n), setting(n / 2));
        out_parameters(n);
        destructors(n);
    }
    std::printf("%d\n", total);
}
