cmake_minimum_required(VERSION 3.19)
project(seat LANGUAGES CXX)

find_package(groundline 0.1 REQUIRED)
find_package(EnTT REQUIRED)
add_executable(seat main.cpp)
target_compile_features(seat PRIVATE cxx_std_17)
target_link_libraries(seat PRIVATE groundline::static EnTT::EnTT)

# Runs the example, and then the same work through the Rust API.
add_custom_target(compare
    COMMAND seat
    COMMAND cargo run --quiet --release --locked --manifest-path "${PROJECT_SOURCE_DIR}/../../Cargo.toml" --example seat
    USES_TERMINAL VERBATIM)
