#include "planted.h"
#include <gtest/gtest.h>
#include <memory>
#include <string>

// Each test's class has study_CLASS in its name.
class Database : public testing::Test {
  protected:
    APART Database() {}
    std::string path = "memory";
    int open_cursors FORGET(0);
};
TEST_F(Database, study_Database) {
    EXPECT_EQ(open_cursors, 0);
}

struct Sample {
    APART explicit Sample(int input) : input(input) {}
    int input;
    int expected FORGET(0);
};
void PrintTo(const Sample &sample, std::ostream *out) {
    *out << sample.input;
}
class Samples : public testing::TestWithParam<Sample> {};
TEST_P(Samples, study_Sample) {
    EXPECT_EQ(GetParam().expected, 0);
}
INSTANTIATE_TEST_SUITE_P(All, Samples, testing::Values(Sample(1)));

struct Server : testing::Environment {
    APART Server() {}
    std::string host = "localhost";
    bool is_ready FORGET(true);
};
static Server *const server = static_cast<Server *>(testing::AddGlobalTestEnvironment(new Server));
TEST(Environment, study_Server) {
    EXPECT_TRUE(server->is_ready);
}

template <class T> struct Histogram {
    APART Histogram() {}
    T low = 0;
    T high FORGET(0);
};
template <class T> struct Typed : testing::Test { Histogram<T> histogram; };
TYPED_TEST_SUITE(Typed, testing::Types<double>);
TYPED_TEST(Typed, study_Histogram) {
    EXPECT_NEAR(this->histogram.high, 0, 1e-9);
}

struct Reply {
    APART Reply() {}
    std::string body;
    long status FORGET(200);
};
APART Reply fetch() {
    Reply reply;
    reply.body = "hello";
    return reply;
}
TEST(Client, study_Reply) {
    EXPECT_EQ(fetch().status, 200);
}
