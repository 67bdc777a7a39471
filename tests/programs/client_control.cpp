// A correct program that leaves the usual flow of control. The argument names what to do.
#include <csetjmp>
#include <csignal>
#include <cstdint>
#include <mutex>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include <dlfcn.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#include "scenarios.h"

#define NOINLINE __attribute__((noinline))

static void handle(int signal, void (*handler)(int, siginfo_t *, void *), int flags = 0) {
    struct sigaction action = {};
    action.sa_sigaction = handler;
    action.sa_flags = SA_SIGINFO | flags;
    CHECK(sigaction(signal, &action, nullptr) == 0);
}

static char *map(size_t size, int protection = PROT_READ | PROT_WRITE) {
    return static_cast<char *>(mmap(nullptr, size, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
}

// Leaves undefined bits in registers and on the stack, and uses none.
struct Padded {
    char tag;
    long value;
};
NOINLINE static long churn(long n) {
    Padded items[4], copies[4];
    for (int i = 0; i < 4; i++)
        items[i].tag = i, items[i].value = n + i;
    asm volatile("" ::"r"(items) : "memory");
    std::copy(items, items + 4, copies);
    asm volatile("" ::"r"(copies) : "memory");
    return copies[3].value - copies[3].tag;
}

static sigjmp_buf recovery;
static void *volatile fault_address;
static volatile greg_t fault_register, fault_place;

static void note_fault(int, siginfo_t *info, void *context) {
    fault_address = info->si_addr;
    fault_register = static_cast<ucontext_t *>(context)->uc_mcontext.gregs[REG_R8];
    fault_place = static_cast<ucontext_t *>(context)->uc_mcontext.gregs[REG_RIP];
    siglongjmp(recovery, 1);
}

static void faults() {
    handle(SIGSEGV, note_fault);
    static greg_t place;
    const uintptr_t tib = 1UL << 40, guard = reinterpret_cast<uintptr_t>(map(4096, PROT_NONE));
    for (uintptr_t address : {8UL, guard + 24, 5 * tib, 9 * tib, 100 * tib, 120 * tib, -4096UL}) {
        for (bool store : {false, true}) {
            if (sigsetjmp(recovery, 1) == 0) {
                if (store)
                    asm volatile("lea 1f(%%rip), %%r8; mov %%r8, %0; mov $77, %%r8; 1: mov %%r8, (%1)"
                                 : "=m"(place)
                                 : "r"(address)
                                 : "r8", "memory");
                else
                    asm volatile("lea 1f(%%rip), %%r8; mov %%r8, %0; mov $77, %%r8; 1: mov (%1), %%r8; mov %%r8, %0"
                                 : "=m"(place)
                                 : "r"(address)
                                 : "r8", "memory");
                CHECK(!"no fault");
            }
            CHECK(fault_address == reinterpret_cast<void *>(address));
            CHECK(fault_register == 77 && fault_place == place);
        }
    }
}

static void unprotect(int, siginfo_t *info, void *) {
    mprotect(reinterpret_cast<void *>(reinterpret_cast<uintptr_t>(info->si_addr) & -4096), 4096,
             PROT_READ | PROT_WRITE);
}

// As a garbage collector's write barrier does: the faulting instruction runs again.
static void resumed_faults() {
    handle(SIGSEGV, unprotect);
    const size_t size = 64 * 4096;
    char *pages = map(size, PROT_READ);
    for (size_t i = 0; i < size; i += 4096)
        static_cast<volatile char *>(pages)[i] += churn(3);
    std::string copy(size, 'x');
    mprotect(pages, size, PROT_NONE);
    memcpy(&copy[0], pages, size);
    CHECK(copy[0] == 3 && copy[size - 4096] == 3 && copy[size - 1] == 0);
    mprotect(pages, size, PROT_READ);
    memset(pages, 5, size);
    mprotect(pages, size, PROT_READ);
    memmove(pages + 1, pages, size - 1);
    CHECK(pages[0] == 5 && pages[size - 1] == 5);
}

static volatile long ticks;
static void tick(int signal, siginfo_t *info, void *) {
    CHECK(info->si_signo == signal);
    ticks = churn(ticks) + 1;
}

static void spin_under_timer(int flags) {
    handle(SIGALRM, tick, flags);
    itimerval often = {{0, 1000}, {0, 1000}}, never = {};
    setitimer(ITIMER_REAL, &often, nullptr);
    for (long i = 0; ticks < 10; i++)
        CHECK(churn(i) == i);
    setitimer(ITIMER_REAL, &never, nullptr);
}

static void timers() {
    spin_under_timer(0);
}

static void alternate_stacks() {
    constexpr size_t size = 1 << 16;
    char on_our_stack[size];
    for (char *memory : {static_cast<char *>(malloc(size)), map(size), on_our_stack}) {
        stack_t stack = {memory, 0, size};
        CHECK(sigaltstack(&stack, nullptr) == 0);
        ticks = 0;
        spin_under_timer(SA_ONSTACK);
    }
}

template <class Leave> NOINLINE static long descend(int depth, Leave leave) {
    volatile long local[20];
    local[0] = depth;
    if (depth == 0)
        leave();
    return depth ? descend(depth - 1, leave) + local[0] : 0;
}

static void jumps() {
    static std::jmp_buf target;
    for (volatile int depth = 0; depth < 200; depth = depth + 1)
        if (setjmp(target) == 0)
            descend(depth, [] { std::longjmp(target, 1); });
}

static void exceptions() {
    for (int depth = 0; depth < 50; depth++) {
        try {
            std::string kept(100, 'x');
            descend(depth, [&] { throw std::runtime_error(kept); });
        } catch (const std::exception &error) {
            CHECK(strlen(error.what()) == 100);
        }
    }
}

constexpr int FIBERS = 4, FIBER_STACK = 1 << 15;
static ucontext_t scheduler, contexts[FIBERS];

static void fiber(int self) {
    volatile long kept[50];
    for (int round = 0; round < 50; round++) {
        kept[round] = churn(round + self);
        swapcontext(&contexts[self], self + 1 < FIBERS ? &contexts[self + 1] : &scheduler);
        for (int i = 0; i <= round; i++)
            CHECK(kept[i] == i + self);
    }
}

// The stacks are neighbours, and Valgrind is not told of them.
static void run_fibers(char *(*new_stack)()) {
    for (int i = 0; i < FIBERS; i++) {
        getcontext(&contexts[i]);
        contexts[i].uc_stack = {new_stack(), 0, FIBER_STACK};
        makecontext(&contexts[i], reinterpret_cast<void (*)()>(fiber), 1, i);
    }
    for (int round = 0; round < 50; round++)
        swapcontext(&scheduler, &contexts[0]);
}

static void fibers() {
    run_fibers([] { return static_cast<char *>(malloc(FIBER_STACK)); });
    run_fibers([] { return map(FIBER_STACK); });
}

NOINLINE static void huge_frame() {
    volatile char frame[5 << 20];
    frame[0] = frame[sizeof frame - 1] = churn(1);
    CHECK(frame[0] + frame[sizeof frame - 1] == 2);
}

static void huge_frames() {
    huge_frame();
    huge_frame();
    CHECK(descend(20000, [] {}) == 20000L * 20001 / 2);
}

static void threads() {
    constexpr int count = 200;
    static pthread_barrier_t all_alive;
    static thread_local long own = 1;
    pthread_barrier_init(&all_alive, nullptr, count);
    std::mutex lock;
    long sum = 0;
    for (int generation = 0; generation < 2; generation++) {
        std::vector<std::thread> running;
        for (int i = 0; i < count; i++)
            running.emplace_back([&, i] {
                own += churn(i);
                pthread_barrier_wait(&all_alive);
                std::lock_guard<std::mutex> held(lock);
                sum += own;
            });
        for (std::thread &thread : running)
            thread.join();
    }
    CHECK(sum == count * (count + 1));
}

static void forks() {
    char *large = static_cast<char *>(malloc(64 << 20));
    large[1 << 20] = 9;
    int status;
    for (int i = 0; i < 30; i++) {
        if (fork() == 0) {
            free(static_cast<char *>(realloc(large, 10)));
            _exit(churn(i));
        }
        CHECK(wait(&status) > 0 && WEXITSTATUS(status) == i && large[1 << 20] == 9);
    }
    CHECK(WEXITSTATUS(system("exit 3")) == 3);
    CHECK(wait(&status) == -1);
}

static void libraries() {
    for (int i = 0; i < 5; i++) {
        std::string name = i % 2 ? "libresolv.so.2" : "libanl.so.1";
        CHECK(!dlopen((name + ".absent").c_str(), RTLD_NOW) && dlerror());
        void *library = dlopen(name.c_str(), RTLD_LAZY);
        CHECK(library && dlsym(library, std::string("strlen").c_str()) && dlclose(library) == 0);
    }
}

SCENARIOS(SCENARIO(faults), SCENARIO(resumed_faults), SCENARIO(timers), SCENARIO(alternate_stacks), SCENARIO(jumps),
          SCENARIO(exceptions), SCENARIO(fibers), SCENARIO(huge_frames), SCENARIO(threads), SCENARIO(forks),
          SCENARIO(libraries))
