// The standard containers and algorithms, with their many small allocations. The argument is the number of rounds.
#include <algorithm>
#include <cstdio>
#include <deque>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <unordered_map>
#include <vector>

static unsigned long one_round(std::mt19937 &random) {
    std::vector<unsigned> numbers;
    for (int i = 0; i < 20000; i++)
        numbers.push_back(random() % 50000);

    std::map<unsigned, unsigned> counts;
    std::unordered_map<std::string, std::vector<unsigned>> groups;
    std::deque<std::shared_ptr<unsigned>> recent;
    for (unsigned number : numbers) {
        counts[number]++;
        groups["a group of numbers, " + std::to_string(number % 2000)].push_back(number);
        recent.push_back(std::make_shared<unsigned>(number));
        if (recent.size() > 100)
            recent.pop_front();
    }

    std::sort(numbers.begin(), numbers.end());
    unsigned long sum = *recent.front();
    for (const auto &[name, members] : groups)
        sum += name.size() * counts.lower_bound(members.back())->second + numbers[members.size()];
    return sum;
}

int main(int, char **argv) {
    std::mt19937 random;
    unsigned long sum = 0;
    for (int rounds = std::stoi(argv[1]); rounds > 0; rounds--)
        sum += one_round(random);
    std::printf("%lu\n", sum);
}
