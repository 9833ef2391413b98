// An array on a map, true slopes, saving and mosaics.

#include <math.h>
#include <stdio.h>

#include "check.h"
#include "tests.h"

static uint64_t checksum_of(const groundline_ground *ground) {
    uint64_t checksum;
    OK(groundline_checksum(ground, &checksum));
    return checksum;
}

// Two columns of 0 and 1000 m, a degree apart, and three rows of 10 degrees from `north` down.
static groundline_ground *tile(double north, const groundline_load_options *options) {
    const float heights[] = {0, 1000, 0, 1000, 0, 1000};
    groundline_array_desc desc = {sizeof desc, 2, 3, heights, {0, 1, 0, north, 0, -10}, "EPSG:1"};
    groundline_ground *grid;
    REFUSED(groundline_load_array(&desc, options, &grid), FILE, "EPSG:1");
    desc.system = "EPSG:4326";
    OK(groundline_load_array(&desc, options, &grid));
    return grid;
}

static void test_true_slopes(const groundline_ground *grid) {
    // The width of a degree at 70 and at 60 degrees north, where the grid's spacing is taken.
    const float width = 38186.54f, spacing = 55800;
    float x, z, normal[3], step[2] = {width, 0};
    OK(groundline_from_map(grid, 1, 70, &x, &z));
    const groundline_probes probes = {.struct_size = sizeof probes, .count = 1, .x = {&x, 0}, .z = {&z, 0}};
    const groundline_output output = {.struct_size = sizeof output, .normal = {normal, normal + 1, normal + 2, 12}};
    OK(groundline_sample(grid, &probes, &output, NULL));
    OK(groundline_true_normal(grid, 1, 70, normal));
    CHECK(fabsf(-normal[0] / normal[1] * width - 1000) < 0.01f && normal[2] == 0);
    OK(groundline_step_on_ground(grid, 1, 70, step));
    CHECK(fabsf(step[0] - spacing) < 0.1f && step[1] == 0);
    REFUSED(groundline_true_normal(grid, 1, 70, NULL), POINTER, "`normal` is null");
}

void test_maps(const groundline_ground *terrain) {
    const groundline_load_options options = {.struct_size = sizeof options, .surface = GROUNDLINE_SURFACE_ANTI};
    groundline_ground *north = tile(75, &options), *south = tile(45, NULL), *loaded;
    test_true_slopes(north);

    const char *paths[] = {"north.tif", "south.tif", NULL};
    OK(groundline_save(north, paths[0]));
    OK(groundline_save(south, paths[1]));
    REFUSED(groundline_save(north, "north.obj"), FILE, "saved as .tif");
    REFUSED(groundline_save(terrain, "terrain.tif"), KIND, "must be a grid");
    OK(groundline_load(paths[0], NULL, &loaded));
    CHECK(checksum_of(loaded) == checksum_of(north));
    OK(groundline_free(loaded));

    double min[2], max[2];
    REFUSED(groundline_load_tiles(paths, 3, NULL, &loaded), POINTER, "`paths` is null");
    REFUSED(groundline_load_tiles(NULL, 0, NULL, &loaded), FILE, "no heightmap");
    const groundline_load_options compact = {.struct_size = sizeof compact, .compact = 1};
    float levels[2], radius;
    OK(groundline_load_tiles(paths, 2, &compact, &loaded));
    OK(groundline_compact_levels(loaded, GROUNDLINE_NO_INDEX, levels));
    OK(groundline_planet_radius(loaded, &radius));
    CHECK(levels[0] > 0 && radius == 6371009);
    OK(groundline_map_extent(loaded, min, max));
    CHECK(min[0] == 0.5 && max[0] == 1.5 && min[1] == 20 && max[1] == 70);
    REFUSED(groundline_map_extent(terrain, min, max), KIND, "place on a map");
    OK(groundline_free(loaded));
    OK(groundline_free(north));
    OK(groundline_free(south));
}
