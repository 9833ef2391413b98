cmake_minimum_required(VERSION 3.19)
project(first LANGUAGES C)

find_package(groundline 0.1 REQUIRED)
add_executable(first main.c)
target_link_libraries(first PRIVATE groundline::shared)
