cmake_minimum_required(VERSION 3.20)
project(conn C)
include(CTest)

foreach(name good bad)
  add_executable(${name} conn.c)
  add_test(NAME ${name} COMMAND ${name})
endforeach()
target_compile_definitions(bad PRIVATE FORGET)
