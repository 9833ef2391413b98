// Puts EnTT components on the ground where they lie, and times it. ../seat.rs does the same work in Rust.

#include <groundline.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <entt/entity/registry.hpp>
#include <memory>
#include <stdexcept>
#include <vector>

namespace {

struct Transform {
    float position[3], rotation[4], scale[3];
};

struct Heading {
    float yaw;
};

using Ground = std::unique_ptr<groundline_ground, decltype(&groundline_free)>;

constexpr std::size_t side = 1025, units = 100'000, frames = 501;

void check(groundline_result result) {
    if (result != GROUNDLINE_OK) throw std::runtime_error(groundline_last_error());
}

// A descriptor with every field at its default.
template <typename Descriptor>
Descriptor blank() {
    Descriptor descriptor{};
    descriptor.struct_size = sizeof descriptor;
    return descriptor;
}

// An owning group keeps its entities at the front of both storages, in one order. A storage is not one array but
// a list of pages, so each page is a batch.
void seat(const groundline_ground *ground, entt::registry &registry) {
    constexpr std::size_t page_size = entt::component_traits<Transform>::page_size;
    static_assert(page_size == entt::component_traits<Heading>::page_size);
    const std::size_t count = registry.group<Transform, Heading>().size();
    auto probes = blank<groundline_probes>();
    auto output = blank<groundline_output>();
    for (std::size_t page = 0; page * page_size < count; page++) {
        auto &[position, rotation, scale] = *registry.storage<Transform>().raw()[page];
        probes.count = std::min(page_size, count - page * page_size);
        probes.x = {&position[0], sizeof(Transform)};
        probes.z = {&position[2], sizeof(Transform)};
        probes.yaw = {&registry.storage<Heading>().raw()[page]->yaw, sizeof(Heading)};
        output.height = {&position[1], sizeof(Transform)};
        output.rotation = {&rotation[0], &rotation[1], &rotation[2], &rotation[3], sizeof(Transform)};
        check(groundline_sample(ground, &probes, &output, nullptr));
    }
}

// A linear congruential generator, from 0 to 1, which gives Rust the very same scene.
float next_random(std::uint32_t &state) {
    state = state * 1664525u + 1013904223u;
    return static_cast<float>(state >> 8) / 16777216.0f;
}

Ground rough_ground(std::uint32_t &state) {
    std::vector<float> heights(side * side);
    for (float &height : heights) height = next_random(state);
    auto desc = blank<groundline_grid_desc>();
    desc.columns = desc.rows = side;
    desc.heights = heights.data();
    desc.spacing[0] = desc.spacing[1] = 1.0f;
    groundline_ground *ground;
    check(groundline_grid_new(&desc, &ground));
    return {ground, groundline_free};
}

// The sum of the bits of every transform, to show that Rust gives the same.
std::uint64_t sum_of_bits(entt::registry &registry) {
    std::uint64_t sum = 0;
    for (const Transform &transform : registry.storage<Transform>()) {
        std::array<std::uint32_t, sizeof transform / 4> words;
        std::memcpy(words.data(), &transform, sizeof transform);
        for (const std::uint32_t word : words) sum += word;
    }
    return sum;
}

}  // namespace

int main() {
    std::uint32_t state = 1;
    const Ground ground = rough_ground(state);
    entt::registry registry;
    for (std::size_t unit = 0; unit < units; unit++) {
        const float x = next_random(state) * (side - 1), z = next_random(state) * (side - 1);
        const entt::entity entity = registry.create();
        registry.emplace<Transform>(entity, Transform{{x, 0, z}, {0, 0, 0, 1}, {1, 1, 1}});
        registry.emplace<Heading>(entity, next_random(state) * 6);
    }

    std::array<double, frames> times;
    for (double &time : times) {
        const auto start = std::chrono::steady_clock::now();
        seat(ground.get(), registry);
        time = std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
    }
    std::sort(times.begin(), times.end());
    std::printf("C++, EnTT pages: %5.2f ns a unit, bits %llx\n", times[frames / 2] / units,
                static_cast<unsigned long long>(sum_of_bits(registry)));
}
