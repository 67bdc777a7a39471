// Correct code that looks as if it read an ended object, or passed an undefined scalar.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>
#include <ucontext.h>

#include <valgrind/memcheck.h>

#define APART __attribute__((noinline))
#define DEFINED(value) (void)VALGRIND_CHECK_MEM_IS_DEFINED(&(value), sizeof(value))

static volatile int sink;

APART void *hide(void *pointer) {
    asm volatile("" : "+r"(pointer) : : "memory");
    return pointer;
}

APART void *used_storage() {
    return std::memset(hide(std::malloc(256)), 1, 256);
}

// ---- Objects that are zeroed before their constructors ----

struct Named {
    APART Named() : name("") {}
    APART Named(int) : name("") {}
    const char *name;
    int left_alone;
};
struct Implicit {
    Named named;
    int count;
    int Named::*member;
    unsigned flag : 1;
    union {
        char small;
        long large;
    };
    virtual void turn() {}
};
struct Defaulted {
    Defaulted() = default;
    Named named;
    int count;
};
struct Aggregate {
    Defaulted first, second;
    long spare[8];
};
struct Inheriting : Named {
    using Named::Named;
};
struct OnVirtualBase : virtual Named {
    int count;
};
struct Bytes {
    APART Bytes() {}
    char bytes[16];
};
struct OverBytes : Bytes {};

struct InPlace : Named { // not trivial to copy, so it is built where the caller wants it
    APART InPlace() {}
    APART ~InPlace() {}
};

APART InPlace make_in_place() {
    return InPlace();
}

static Named global(1), globals[2];
static InPlace returned = make_in_place();
static Defaulted with_member;
static Inheriting inheriting(1);
static OverBytes over_bytes{};
static thread_local Named of_thread(1);
alignas(16) static char global_buffer[256];

struct Zeroing {
    static void *operator new(std::size_t size) {
        char *bytes = static_cast<char *>(used_storage());
        while (size-- > 0)
            static_cast<volatile char *>(bytes)[size] = 0;
        return bytes;
    }
    APART Zeroing(int) {}
    int count;
};

APART void zeroed() {
    static Named local(1);
    DEFINED(global.left_alone), DEFINED(globals[1].left_alone), DEFINED(returned.left_alone), DEFINED(over_bytes);
    DEFINED(with_member.named.left_alone), DEFINED(of_thread.left_alone), DEFINED(local.left_alone);
    DEFINED((new (used_storage()) Implicit())->count);
    DEFINED((new (used_storage()) Defaulted())->named.left_alone);
    DEFINED((new (used_storage()) Defaulted[3]())[2].count);
    DEFINED((new (used_storage()) long[3]())[2]);
    DEFINED((new (used_storage()) OnVirtualBase())->count);
    DEFINED(inheriting.left_alone);
    DEFINED((new Implicit())->count);
    DEFINED((new Zeroing(1))->count);
    Aggregate *aggregate = new (used_storage()) Aggregate();
    DEFINED(aggregate->second.count);
    std::memset(global_buffer, 1, sizeof global_buffer);
    DEFINED((new (hide(global_buffer)) Implicit())->count);
    DEFINED((new (global_buffer + 128) Implicit())->count);
    alignas(16) char buffer[sizeof(Implicit)];
    std::memset(buffer, 1, sizeof buffer);
    DEFINED((new (buffer) Implicit())->count);
    Defaulted renewed;
    new (&renewed) Defaulted();
    DEFINED(renewed.count);
}

APART void zeroed_in_realigned_frame() {
    alignas(64) char line[4 * sizeof(Implicit)];
    std::memset(line, 1, sizeof line);
    DEFINED((new (line) Implicit())->count);
    DEFINED((new (line + sizeof(Implicit)) Implicit[2]())[1].count);
    DEFINED(line[sizeof line - 1]);
}

// ---- Bytes that belong to others ----

struct Base {
    APART Base(long wide) : wide(wide), narrow(1) {}
    APART ~Base() {
        sink = narrow;
    }
    long wide;
    char narrow;
};
struct Derived : Base {
    Derived() : Base(1) {}
    char in_tail = 2;
};
struct Empty {
    APART Empty() {}
    APART ~Empty() {
        sink = 0;
    }
};
struct Packed {
    [[no_unique_address]] Empty empty;
    int value = 1;
};
struct Common {
    APART ~Common() {
        DEFINED(users);
    }
    int users = 1;
};
struct Left : virtual Common {
    APART ~Left() {
        sink = users;
    }
};
struct Right : virtual Common {
    APART ~Right() {
        sink = users;
    }
};
struct Both : Left, Right {
    long more[4] = {};
};

// Their destructors have the same code, and the optimiser may fold them.
namespace {
struct Long {
    APART ~Long() {
        std::puts(text);
    }
    const char *text = "";
    long more[4] = {};
};
struct Short {
    APART ~Short() {
        std::puts(text);
    }
    const char *text = "";
};
} // namespace

// Its destructor has no use for the object, so the optimiser need not pass that.
struct Unread {
    APART ~Unread() {
        sink = 0;
    }
    long unread[2];
};
APART void leaves_argument_behind(long *words) {
    sink = static_cast<int>(*words);
}

APART void neighbours() {
    static_assert(sizeof(Derived) == sizeof(Base), "the tail padding is lent");
    auto *derived = static_cast<Derived *>(hide(new Derived));
    derived->Base::~Base();
    new (static_cast<Base *>(derived)) Base(2);
    DEFINED(derived->in_tail);
    auto *packed = static_cast<Packed *>(hide(new Packed));
    packed->empty.~Empty();
    new (&packed->empty) Empty;
    DEFINED(packed->value);
    delete static_cast<Both *>(hide(new Both));
    auto *words = static_cast<long *>(used_storage());
    (new (words) Short)->~Short();
    DEFINED(words[1]);
    {
        Unread unread;
        leaves_argument_behind(words + 1);
    }
    DEFINED(words[1]);
    (new (words) Long)->~Long();
}

// ---- Storage that is read while it changes hands ----

struct Trivial {
    int value;
};
struct Wide {
    APART Wide(const Trivial &from) : value(from.value) {}
    APART Wide(int from) : value(from) {}
    long value;
};
struct Recycled {
    static void operator delete(void *cell) {
        *static_cast<void **>(cell) = spare;
        spare = cell;
    }
    APART virtual ~Recycled() {
        sink = 0;
    }
    static void *spare;
};
void *Recycled::spare;

APART void handed_over() {
    auto *trivial = new (used_storage()) Trivial{1};
    trivial->~Trivial();
    DEFINED(trivial->value);
    DEFINED((new (trivial) Wide(trivial->value))->value);
    DEFINED((new (trivial) Wide(*static_cast<Trivial *>(hide(trivial))))->value);
    DEFINED(*new (trivial) int(*static_cast<int *>(hide(trivial)) + 1));
    delete static_cast<Recycled *>(hide(new Recycled));
    DEFINED(*static_cast<void **>(Recycled::spare));
}

// ---- Variables that live on ----

APART bool step(int round, int *carried) {
    if (round > 0)
        DEFINED(*carried);
    *carried = round;
    return round < 2;
}

APART void living_on(int rounds) {
    int round = 0;
    for (int i = 0; i < rounds; i++) {
        static int calls;
        DEFINED(calls);
    }
    for (int i = 0; i < rounds; i++, round = 0) {
        int carried;
    again:
        if (step(round++, &carried))
            goto again;
    }
    for (int i = 0; i < rounds; i++, round = 0) {
        int carried;
        while (step(round++, &carried))
            continue;
    }
    for (int i = 0; i < rounds; i++, round = 0) {
        int carried;
        do
            sink = 0;
        while (step(round++, &carried));
    }
    for (int i = 0; i < rounds; i++, round = 0) {
        int carried;
    computed:
        void *next = step(round++, &carried) ? &&computed : &&done;
        goto *next;
    done:;
    }
    if (rounds > 0) {
        int carried;
        for (;;) {
            int inner;
            step(0, &inner);
            if (!step(round++, &carried))
                return;
        }
    }
}

// A fiber's frames are live while it waits, wherever its stack lies.
static ucontext_t fiber, scheduler;

APART void exposes_local() {
    long local[4] = {};
    hide(local);
}

APART void run_fiber() {
    long kept = 1;
    hide(&kept);
    exposes_local();
    swapcontext(&fiber, &scheduler);
    DEFINED(kept);
}

APART void with_fiber() {
    static char stack[1 << 16];
    getcontext(&fiber);
    fiber.uc_stack = {stack, 0, sizeof stack};
    fiber.uc_link = &scheduler;
    makecontext(&fiber, run_fiber, 0);
    swapcontext(&scheduler, &fiber);
    exposes_local();
    sink = *static_cast<char *>(hide(global_buffer));
    swapcontext(&scheduler, &fiber);
}

int main(int argc, char **) {
    zeroed();
    zeroed_in_realigned_frame();
    neighbours();
    handed_over();
    living_on(argc + 1);
    with_fiber();
    std::puts("done");
}
