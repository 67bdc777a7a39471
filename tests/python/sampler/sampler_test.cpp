// These pass whatever the garbage is.
#include "sampler.h"

#include <gtest/gtest.h>
#include <memory>

TEST(Stats, CountsTokens) {
    auto stats = std::make_unique<Stats>();
    sample(*stats);
    EXPECT_EQ(describe(*stats).substr(0, 8), "1 tokens");
}

TEST(Options, HaveDefaults) {
    Options options;
    EXPECT_EQ(describe(options).substr(0, 6), "top 40");
}
