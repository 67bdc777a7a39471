// Correct as it stands. The tests plant a bug by taking out a marked line.
#include "sampler.h"

Stats::Stats() {
    tokens = 0;
    sampling_ms = 0; // FIRST
}

Options::Options() {
    top_k = 40;
    seed = 1; // SECOND
}

void sample(Stats &stats) {
    stats.tokens++;
    stats.sampling_ms += 3;
}

std::string describe(const Stats &stats) {
    return std::to_string(stats.tokens) + " tokens in " + std::to_string(stats.sampling_ms) + " ms";
}

std::string describe(const Options &options) {
    return "top " + std::to_string(options.top_k) + ", seed " + std::to_string(options.seed);
}
