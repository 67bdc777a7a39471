// Ordinary code that uses the standard library. large_dwarf.py links it many times, for its debug information.
#include <algorithm>
#include <any>
#include <chrono>
#include <cstdio>
#include <deque>
#include <fstream>
#include <functional>
#include <future>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <queue>
#include <set>
#include <sstream>
#include <stdexcept>
#include <string>
#include <tuple>
#include <unordered_map>
#include <variant>
#include <vector>

#define APART __attribute__((noinline))
#define ACT_IF(condition)                                                                                              \
    if (condition)                                                                                                     \
    std::puts(#condition)

struct Session {
    APART explicit Session(std::string user) : user(std::move(user)) {}
    APART void touch() {
        ACT_IF(++requests > 100);
    }
    std::string user;
    std::chrono::steady_clock::time_point since = std::chrono::steady_clock::now();
    unsigned requests = 0;
};
APART void use_Session() {
    std::unordered_map<std::string, std::shared_ptr<Session>> sessions;
    sessions.emplace("ada", std::make_shared<Session>("ada"));
    sessions.at("ada")->touch();
}

struct Task {
    APART explicit Task(std::string title) : title(std::move(title)) {}
    std::string title;
    int priority = 0;
    bool done = false;
};
APART void use_Task() {
    std::vector<Task> tasks;
    for (const char *title : {"wash", "cook", "shop"})
        tasks.emplace_back(title);
    std::sort(tasks.begin(), tasks.end(), [](const Task &a, const Task &b) { return a.priority < b.priority; });
    std::puts(tasks[0].title.c_str());
}

struct Account {
    APART Account() {}
    std::vector<long> history;
    long balance = 0;
};
APART void use_Account() {
    std::map<std::string, Account> accounts;
    accounts["cash"].balance += 20;
    ACT_IF(accounts["cash"].balance < 0);
}

struct Packet {
    APART explicit Packet(int size) : payload(size) {}
    std::vector<char> payload;
    unsigned char hops = 0;
};
APART void use_Packet() {
    std::queue<Packet> pending;
    for (int i = 0; i < 40; i++)
        pending.push(Packet(i));
    for (; !pending.empty(); pending.pop())
        ACT_IF(pending.front().hops > 8);
}

class Logger : public std::ostringstream {
  public:
    APART Logger() {}
    APART void line(const char *text) {
        ACT_IF(indent > 0);
        *this << text;
    }

  private:
    int indent = 0;
};
APART void use_Logger() {
    auto logger = std::make_unique<Logger>();
    logger->line("start");
}

struct ParseError : std::runtime_error {
    APART explicit ParseError(const char *what) : std::runtime_error(what) {}
    int column = 0;
};
APART void use_ParseError() {
    try {
        throw ParseError("unexpected end");
    } catch (const ParseError &error) {
        ACT_IF(error.column > 80);
    }
}

struct Retry {
    APART Retry() {}
    APART bool operator()() {
        return attempts++ < 3;
    }
    std::string label;
    int attempts = 0;
};
APART void use_Retry() {
    std::function<bool()> again = Retry();
    ACT_IF(again());
}

struct Literal {
    APART explicit Literal(double value) : value(value) {}
    double value;
    bool is_exact = true;
};
APART void use_Literal() {
    std::vector<std::variant<std::string, Literal>> tokens(2);
    tokens[1].emplace<Literal>(2.5);
    ACT_IF(std::get<Literal>(tokens[1]).is_exact);
}

struct Cache : std::enable_shared_from_this<Cache> {
    APART Cache() {}
    APART void put(int key) {
        std::lock_guard<std::mutex> hold(lock);
        keys.insert(key);
        ACT_IF(keys.size() > capacity);
    }
    std::mutex lock;
    std::set<int> keys;
    size_t capacity = 64;
};
APART void use_Cache() {
    std::shared_ptr<Cache> cache(new Cache);
    cache->put(1);
}

struct Summary {
    APART Summary() {}
    double mean = 0;
    double variance = 0;
};
APART void use_Summary() {
    Summary summary = std::async(std::launch::async, [] { return Summary(); }).get();
    ACT_IF(summary.variance > 1);
}

struct Proxy {
    APART explicit Proxy(const char *host) : host(host) {}
    std::string host;
    unsigned short port = 8080;
};
APART void use_Proxy() {
    std::tuple<int, std::optional<Proxy>> route(1, Proxy("gateway"));
    ACT_IF(std::get<1>(route)->port == 0);
}

struct Theme {
    APART Theme() {}
    std::string font = "mono";
    float scale = 1;
};
APART void use_Theme() {
    std::any setting = std::make_any<Theme>();
    ACT_IF(std::any_cast<Theme &>(setting).scale > 2);
}

int main() {
    use_Session(), use_Task(), use_Account(), use_Packet(), use_Logger(), use_ParseError();
    use_Retry(), use_Literal(), use_Cache(), use_Summary(), use_Proxy(), use_Theme();
}
