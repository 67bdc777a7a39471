cmake_minimum_required(VERSION 3.20)
project(sampler CXX)
include(CTest)
include(GoogleTest)
find_package(GTest REQUIRED)

add_executable(sampler_test sampler.cpp sampler_test.cpp)
target_link_libraries(sampler_test GTest::gtest_main)
gtest_discover_tests(sampler_test)
