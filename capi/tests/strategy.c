// The queries of answers/strategy.rs must give the same bits. Compact grids, read-back and arcs have known answers.

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"
#include "table.h"
#include "tests.h"

enum { COUNT = 549, POINTS = 40 * 24 };

static const groundline_raster raster = {sizeof raster, 40, 24, {0.75f, 0.6f}, {0.25f, 0.5f}};

static groundline_sites sites_in(table *t, int are_discs) {
    groundline_sites sites = {.struct_size = sizeof sites, .count = COUNT, .x = IN(t, "x"), .z = IN(t, "z")};
    if (are_discs) sites.radii = (groundline_floats)IN(t, "steps");
    else {
        sites.yaw = (groundline_floats)IN(t, "yaw");
        sites.lengths = (groundline_floats)IN(t, "lengths");
        sites.widths = (groundline_floats)IN(t, "widths");
    }
    return sites;
}

static void test_survey(const groundline_ground *terrain, int are_discs, layout layout) {
    table t = table_new("strategy", are_discs ? "discs" : "rectangles", layout, COUNT, 0);
    groundline_sites sites = sites_in(&t, are_discs);
    const groundline_areas areas = {
        sizeof areas, OUT(&t, "status", 1), OUT(&t, "lowest", 4), OUT(&t, "highest", 4), OUT(&t, "slope", 4),
        OUT(&t, "hole", 1)};
    size_t misses;
    OK(groundline_survey(terrain, &sites, &areas, &misses));
    sites.radii = sites.widths = sites.x;
    REFUSED(groundline_survey(terrain, &sites, &areas, NULL), SETTING, "not both");
    expect_table(&t, misses);
}

static void test_touching(const groundline_ground *terrain, layout layout) {
    table t = table_new("strategy", "touching", layout, COUNT, 0);
    const float height = 3.5f;
    const groundline_sites sites = sites_in(&t, 1);
    const groundline_floats bottom = IN(&t, "y"), top = {&height, 0};
    const groundline_bytes_mut status = OUT(&t, "status", 1);
    size_t count;
    OK(groundline_touching(terrain, &sites, bottom, top, status, NULL, 0, &count));
    CHECK(count > 1);
    // One short, so that a write past the capacity is caught.
    groundline_touch *touches = malloc((count - 1) * sizeof *touches);
    uint32_t *expected = read_file("touches", NULL);
    OK(groundline_touching(terrain, &sites, bottom, top, status, touches, count - 1, &count));
    for (size_t at = 0; at < count - 1; at++) {
        CHECK(touches[at].site == expected[2 * at] && touches[at].layer == expected[2 * at + 1]);
    }
    free(touches), free(expected);
    expect_table(&t, count);
}

static void test_viewsheds(const groundline_ground *terrain, layout layout) {
    table t = table_new("strategy", "observers", layout, COUNT, 0);
    groundline_observers observers = {
        sizeof observers, COUNT, IN(&t, "x"), IN(&t, "z"), IN(&t, "lengths"), IN(&t, "widths"), IN(&t, "y"),
        0.25f, 50, 2, OUT(&t, "status", 1)};
    groundline_viewsheds *viewsheds;
    uint8_t seen[POINTS] = {0};
    OK(groundline_viewsheds_new(&raster, &viewsheds));
    REFUSED(groundline_add_viewsheds(viewsheds, terrain, &observers, NULL), POINTER, "`map` is null");
    OK(groundline_add_viewsheds(viewsheds, terrain, &observers, seen));
    observers.y.data = NULL, observers.mask = 0;
    OK(groundline_add_viewsheds(viewsheds, terrain, &observers, seen));
    expect_bytes("seen", seen, sizeof seen);
    expect_table(&t, 0);
    OK(groundline_viewsheds_free(viewsheds));
}

static void test_passages_and_air(const groundline_ground *terrain) {
    const groundline_passability unit = {sizeof unit, 0.9f, 0.3f, 1.5f, {1, 1}, 0.25f, 0};
    const groundline_region changed = {sizeof changed, {9, 6}, {10, 7}, 0};
    uint8_t whole[POINTS], part[POINTS];
    groundline_rectangle cells;
    OK(groundline_fill_passages(terrain, &unit, &raster, NULL, whole, NULL));
    expect_bytes("passages", whole, sizeof whole);
    OK(groundline_fill_passages(terrain, &unit, &raster, &changed, memset(part, 99, sizeof part), &cells));
    CHECK(cells.columns * cells.rows > 0 && cells.columns < raster.columns);
    for (size_t at = 0; at < POINTS; at++) {
        const int is_written = at % 40 - cells.first_column < cells.columns && at / 40 - cells.first_row < cells.rows;
        CHECK(part[at] == (is_written ? whole[at] : 99));
    }

    groundline_ground *air;
    uint64_t checksum;
    OK(groundline_air_surface(terrain, 2, &raster, 2, 1, &air));
    OK(groundline_checksum(air, &checksum));
    expect_bytes("air", &checksum, sizeof checksum);
    OK(groundline_free(air));
}

static uint8_t paint(void *material, float x, float z, uint8_t old) {
    return x > z ? *(uint8_t *)material : old;
}

// A level sea of 3 by 3 samples, 5 km apart, with levels of a quarter.
static groundline_ground *compact_sea(void) {
    const float zeros[9] = {0};
    const groundline_grid_desc desc = {
        .struct_size = sizeof desc, .columns = 3, .rows = 3, .heights = zeros, .spacing = {5000, 5000},
        .compact_levels = {0.25f, -8}};
    groundline_ground *sea;
    OK(groundline_grid_new(&desc, &sea));
    return sea;
}

static void test_curves(const groundline_ground *sea) {
    const float origin[3] = {1, 15, 1}, aim[3] = {20, 10, 0}, far[3] = {9000, 15, 1};
    float time;
    size_t clear;
    groundline_rays rays = {
        .struct_size = sizeof rays, .count = 1, .origin = {origin, origin + 1, origin + 2, 12},
        .direction = {aim, aim + 1, aim + 2, 12}, .gravity = {1, 10}};
    const groundline_hits hits = {.struct_size = sizeof hits, .distance = {&time, 4}};
    OK(groundline_cast(sea, &rays, &hits, NULL));
    CHECK(time == 3);
    rays.planet_radius = 5e5f;
    REFUSED(groundline_cast(sea, &rays, &hits, NULL), SETTING, "not both");
    rays.gravity = (groundline_optional){0, 0}, rays.direction = (groundline_vectors){0};
    rays.end = (groundline_vectors){far, far + 1, far + 2, 12};
    OK(groundline_cast(sea, &rays, &hits, &clear));
    CHECK(clear == 0);
    // The first header had no curves.
    rays.struct_size = offsetof(groundline_rays, gravity);
    OK(groundline_cast(sea, &rays, &hits, &clear));
    CHECK(clear == 1);
}

static void test_read_back(const groundline_ground *sea) {
    const groundline_placement nowhere = GROUNDLINE_DESCRIPTOR(groundline_placement);
    const groundline_region region = {sizeof region, {0, 0}, {1e4f, 1e4f}, 0};
    const groundline_rectangle cells = {0, 0, 2, 2}, off = {2, 0, 1, 1};
    const float dent = -1.1f, by[3] = {100, 2, 0};
    uint8_t seven = 7, three = 3, materials[4], cut[4];
    groundline_ground *world;
    OK(groundline_terrain_new(&world));
    OK(groundline_terrain_add(world, sea, &nowhere, NULL));
    OK(groundline_set_heights(world, 0, 2, 1, 1, 1, &dent));
    OK(groundline_set_cut_cells(world, 0, 1, 1, 1, 1, &seven));
    OK(groundline_set_materials(world, 0, 0, 1, 1, 1, &three));
    OK(groundline_terrain_edit_materials(world, &region, paint, &seven));

    groundline_patch patch;
    size_t count;
    float heights[9], levels[2];
    OK(groundline_terrain_samples_in(world, &region, &patch, 1, &count));
    CHECK(count == 1 && patch.layer == 0 && patch.samples.columns * patch.samples.rows == 9);
    OK(groundline_read_heights(world, patch.layer, patch.samples, heights));
    OK(groundline_read_cut_cells(world, 0, cells, cut));
    OK(groundline_read_materials(world, 0, cells, materials));
    OK(groundline_compact_levels(sea, GROUNDLINE_NO_INDEX, levels));
    CHECK(heights[5] == -1 && heights[7] == 0 && levels[0] == 0.25f && levels[1] == -8);
    CHECK(memcmp(cut, "\0\0\0\1", 4) == 0 && memcmp(materials, "\0\7\3\0", 4) == 0);
    REFUSED(groundline_read_materials(world, 0, off, materials), SETTING, "cell columns");

    OK(groundline_terrain_shift(world, by));
    OK(groundline_height_at(world, 99, 1, &heights[0]));
    OK(groundline_height_at(world, 101, 1, &heights[1]));
    CHECK(isnan(heights[0]) && heights[1] == 2);
    OK(groundline_free(world));
}

void test_strategy(const groundline_ground *terrain) {
    for (layout layout = ARRAYS; layout <= STRUCTS; layout++) {
        test_survey(terrain, 0, layout);
        test_survey(terrain, 1, layout);
        test_touching(terrain, layout);
        test_viewsheds(terrain, layout);
    }
    test_passages_and_air(terrain);
    groundline_ground *sea = compact_sea();
    test_curves(sea);
    test_read_back(sea);
    OK(groundline_free(sea));
}
