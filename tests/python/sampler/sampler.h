#pragma once
#include <string>

struct Stats {
    Stats();
    long tokens;
    long sampling_ms;
};

struct Options {
    Options();
    int top_k;
    int seed;
};

void sample(Stats &stats);
std::string describe(const Stats &stats);
std::string describe(const Options &options);
