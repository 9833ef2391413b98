// Grounds built, edited and loaded as in answers/grounds.rs must have the same checksums.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"
#include "tests.h"

enum { COLUMNS = 17, ROWS = 13 };

static void expect_ground(const char *name, const groundline_ground *ground) {
    char file[64];
    uint64_t checksum;
    float bounds[2][3];
    OK(groundline_checksum(ground, &checksum));
    snprintf(file, sizeof file, "%s.checksum", name);
    expect_bytes(file, &checksum, sizeof checksum);
    OK(groundline_bounds(ground, bounds[0], bounds[1]));
    snprintf(file, sizeof file, "%s.bounds", name);
    expect_bytes(file, bounds, sizeof bounds);
}

static void expect_name(const groundline_ground *ground, uint32_t layer, uint32_t object, const char *expected) {
    const char *name;
    size_t length;
    OK(groundline_object_name(ground, layer, object, &name, &length));
    CHECK(length == strlen(expected) && memcmp(name, expected, length) == 0);
}

static groundline_ground *checked_grid(const char *name, groundline_grid_desc desc) {
    groundline_ground *grid;
    OK(groundline_grid_new(&desc, &grid));
    expect_ground(name, grid);
    return grid;
}

groundline_ground *test_grids(void) {
    float *heights = read_file("heights", NULL);
    uint16_t *integers = read_file("heights_u16", NULL);
    uint8_t *diagonals = read_file("diagonals", NULL), *cut = read_file("cut", NULL);
    uint8_t *materials = read_file("materials", NULL);
    const groundline_grid_desc plain = {
        .struct_size = sizeof plain, .columns = COLUMNS, .rows = ROWS, .heights = heights, .spacing = {1, 1.25f}};

    const uint32_t surfaces[] = {
        GROUNDLINE_SURFACE_BILINEAR,     GROUNDLINE_SURFACE_MAIN,              GROUNDLINE_SURFACE_ANTI,
        GROUNDLINE_SURFACE_CHECKERBOARD, GROUNDLINE_SURFACE_CHECKERBOARD_ANTI, GROUNDLINE_SURFACE_ROWS,
        GROUNDLINE_SURFACE_ROWS_ANTI,    GROUNDLINE_SURFACE_COLUMNS,           GROUNDLINE_SURFACE_COLUMNS_ANTI};
    groundline_grid_desc desc = plain;
    for (int index = 0; index < 9; index++) {
        char name[24];
        snprintf(name, sizeof name, "surface%d", index);
        desc.surface = surfaces[index];
        OK(groundline_free(checked_grid(name, desc)));
    }

    OK(groundline_free(checked_grid("u16", (groundline_grid_desc){
        .struct_size = sizeof desc, .columns = COLUMNS, .rows = ROWS, .heights_u16 = integers, .spacing = {1, 1.25f},
        .origin = {1, 2, 3}, .height_scale = {1, 0.001f}, .order = GROUNDLINE_ORDER_Z_FASTEST,
        .outside = GROUNDLINE_OUTSIDE_CLAMP, .cell_diagonals = diagonals})));

    desc = plain;
    desc.cut_cells = cut;
    desc.materials = materials;
    groundline_ground *grid = checked_grid("grid", desc);
    size_t columns, rows;
    OK(groundline_grid_size(grid, &columns, &rows));
    CHECK(columns == COLUMNS && rows == ROWS);
    expect_name(grid, GROUNDLINE_NO_INDEX, GROUNDLINE_NO_INDEX, "");
    free(heights), free(integers), free(diagonals), free(cut), free(materials);
    return grid;
}

static groundline_ground *checked_mesh(const char *name, const groundline_object *objects, groundline_mesh_desc desc) {
    groundline_ground *mesh;
    desc.struct_size = sizeof desc;
    desc.objects = objects;
    desc.object_count = 2;
    OK(groundline_mesh_new(&desc, &mesh));
    expect_ground(name, mesh);
    return mesh;
}

groundline_ground *test_meshes(void) {
    float *corners = read_file("corners", NULL);
    uint32_t *indices = read_file("indices", NULL);
    uint8_t *materials = read_file("materials", NULL);
    // The second object comes from a vertex buffer, with other attributes between its positions.
    struct { float uv[2], position[3]; } buffer[8];
    for (int corner = 0; corner < 8; corner++) memcpy(buffer[corner].position, corners + 3 * corner, 12);
    const float *first = buffer[0].position, matrix[12] = {0.8f, 0.1f, 0, 0, 1, 0, 0.2f, 0, 1, 4, 3, 5};
    const groundline_object objects[2] = {
        {sizeof *objects, "floor", 8, {corners, corners + 1, corners + 2, 12}, 12, indices, NULL},
        {sizeof *objects, "roof", 8, {first, first + 1, first + 2, sizeof *buffer}, 12, indices, matrix}};

    const char *texts[] = {"oof"};
    const struct { const char *name; groundline_mesh_desc desc; } cases[] = {
        {"winding1", {.floor_winding = GROUNDLINE_WINDING_COUNTER_CLOCKWISE}},
        {"winding2", {.floor_winding = GROUNDLINE_WINDING_CLOCKWISE}},
        {"winding3", {.floor_winding = GROUNDLINE_WINDING_EITHER}},
        {"roof", {.floor_objects_containing = texts, .floor_text_count = 1}},
        {"gentle", {.floor_max_slope = {1, 0.12f}}},
        {"creased", {.crease_angle = {1, 3}}}};
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        OK(groundline_free(checked_mesh(cases[index].name, objects, cases[index].desc)));
    }

    groundline_ground *mesh = checked_mesh("mesh", objects, (groundline_mesh_desc){.materials = materials});
    expect_name(mesh, GROUNDLINE_NO_INDEX, 1, "roof");
    expect_name(mesh, GROUNDLINE_NO_INDEX, 2, "");
    free(corners), free(indices), free(materials);
    return mesh;
}

static void test_a_tilted_layer(groundline_ground *terrain, const groundline_ground *grid, const groundline_ground *mesh) {
    groundline_placement tilted = {
        .struct_size = sizeof tilted, .offset = {18, 0, 3}, .rotation = {0.1f, 0.3f, -0.2f, 1}, .scales = {-0.5f, 1.5f, 0.75f}};
    groundline_placement found = GROUNDLINE_DESCRIPTOR(groundline_placement);
    uint32_t layer;
    REFUSED(groundline_terrain_add(terrain, grid, &tilted, NULL), SETTING, "grid");
    OK(groundline_terrain_add(terrain, mesh, &tilted, &layer));
    OK(groundline_terrain_placement(terrain, layer, &found));
    expect_bytes("tilted", found.rotation, sizeof found.rotation);
    CHECK(found.offset[0] == 18 && memcmp(found.scales, tilted.scales, sizeof found.scales) == 0);
    found.yaw = 1, tilted.scale.value = 2;
    REFUSED(groundline_terrain_set_placement(terrain, layer, &found), SETTING, "both `yaw` and `rotation`");
    REFUSED(groundline_terrain_set_placement(terrain, layer, &tilted), SETTING, "both `scale` and `scales`");
}

groundline_ground *test_terrain(const groundline_ground *grid, const groundline_ground *mesh) {
    const groundline_placement before = {.struct_size = sizeof before};
    const groundline_placement beside = {.struct_size = sizeof beside, .offset = {16, 0, 0}};
    const groundline_placement after = {.struct_size = sizeof after, .offset = {3, 1, 4}, .yaw = 0.4f, .scale = {1, 0.75f}};
    groundline_ground *terrain;
    uint32_t removed, second, prop, hidden;
    float min[3], max[3], rider[3] = {5, 2, 6};
    OK(groundline_terrain_new(&terrain));
    OK(groundline_bounds(terrain, min, max));
    CHECK(isnan(min[0]) && isnan(max[2]));

    OK(groundline_terrain_add(terrain, mesh, &before, &removed));
    OK(groundline_terrain_add(terrain, grid, &before, NULL));
    OK(groundline_terrain_add(terrain, grid, &beside, &second));
    OK(groundline_terrain_add(terrain, mesh, &before, &prop));
    OK(groundline_terrain_add(terrain, mesh, &before, &hidden));
    OK(groundline_terrain_remove(terrain, removed));
    OK(groundline_terrain_set_placement(terrain, prop, &after));
    OK(groundline_terrain_set_enabled(terrain, hidden, 0));
    OK(groundline_terrain_set_mask(terrain, second, 2));
    OK(groundline_terrain_set_mask(terrain, prop, 3));
    test_a_tilted_layer(terrain, grid, mesh);
    expect_ground("terrain", terrain);
    expect_name(terrain, prop, 0, "floor");
    expect_name(terrain, GROUNDLINE_NO_INDEX, GROUNDLINE_NO_INDEX, "");

    OK(groundline_carry(&after, &before, rider));
    expect_bytes("carried", rider, sizeof rider);
    return terrain;
}

static float dig(void *depth, float x, float z, float old) { return old - *(float *)depth + (x - z); }

static uint8_t toggle(void *shift, float x, float z, uint8_t was_cut) {
    return was_cut != (x > z + *(float *)shift) ? 200 : 0;
}

void test_edits(groundline_ground *grid, groundline_ground *terrain) {
    const float heights[6] = {1, 2, 3, 4, NAN, 6};
    const uint8_t cut[6] = {1, 0, 0, 200, 1, 0};
    OK(groundline_set_heights(grid, GROUNDLINE_NO_INDEX, 2, 4, 3, 2, heights));
    OK(groundline_set_cut_cells(grid, GROUNDLINE_NO_INDEX, 7, 1, 2, 3, cut));
    expect_ground("edited-grid", grid);
    // The terrain shared that grid, and keeps the old one.
    expect_ground("terrain", terrain);

    const groundline_region region = {sizeof region, {12, 2}, {19, 7}, 0}, masked = {sizeof region, {12, 2}, {19, 7}, 2};
    const groundline_region empty = {sizeof region, {90, 90}, {99, 99}, 0};
    float depth = 0.5f, shift = 12, range[2];
    OK(groundline_set_heights(terrain, 2, 2, 4, 3, 2, heights));
    OK(groundline_set_cut_cells(terrain, 2, 7, 1, 2, 3, cut));
    OK(groundline_terrain_edit_heights(terrain, &region, dig, &depth));
    OK(groundline_terrain_edit_cut_cells(terrain, &masked, toggle, &shift));
    depth = INFINITY;
    REFUSED(groundline_terrain_edit_heights(terrain, &region, dig, &depth), DATA, "-inf");
    expect_ground("edited-terrain", terrain);
    OK(groundline_terrain_height_range(terrain, &region, &range[0], &range[1]));
    expect_bytes("height-range", range, sizeof range);
    OK(groundline_terrain_height_range(terrain, &empty, &range[0], &range[1]));
    CHECK(isnan(range[0]) && isnan(range[1]));
}

// Loads a file from memory and from its path.
static groundline_ground *checked_file(const char *name, const char *file, groundline_load_options options) {
    groundline_ground *ground;
    size_t size;
    void *bytes = read_file(file, &size);
    options.struct_size = sizeof options;
    OK(groundline_load_bytes(bytes, size, file, &options, &ground));
    free(bytes);
    expect_ground(name, ground);
    OK(groundline_free(ground));
    OK(groundline_load(file, &options, &ground));
    expect_ground(name, ground);
    return ground;
}

static void test_map(void) {
    const double nodata = 9;
    const char *warnings;
    float place[2];
    double point[2];
    groundline_ground *site = checked_file("asc", "site.asc", (groundline_load_options){.nodata = &nodata});
    OK(groundline_from_map(site, 7.251, 46.502, &place[0], &place[1]));
    expect_bytes("from-map", place, sizeof place);
    OK(groundline_to_map(site, 30, 40, &point[0], &point[1]));
    expect_bytes("to-map", point, sizeof point);
    OK(groundline_warnings(site, &warnings));
    expect_bytes("warnings", warnings, strlen(warnings));
    OK(groundline_free(site));
}

void test_files(void) {
    groundline_ground *level;
    OK(groundline_load("level.obj", NULL, &level));
    expect_ground("obj", level);
    OK(groundline_free(level));

    const char *texts[] = {"hall"};
    const struct { const char *name, *file; groundline_load_options options; } cases[] = {
        {"obj", "level.obj", {.up = GROUNDLINE_UP_Y}},
        {"obj-turned", "level.obj", {.up = GROUNDLINE_UP_Z, .mirror_z = 1, .scale = {1, 2, 3}, .offset = {4, 5, 6},
                                     .floor_objects_containing = texts, .floor_text_count = 1}},
        {"r16-placed", "heights_u16", {.format = "r16", .size = {COLUMNS, ROWS}, .spacing = {2, 3}, .origin = {4, 5, 6},
                                       .byte_order = GROUNDLINE_BYTE_ORDER_LITTLE, .flip_rows = 1,
                                       .height_scale = {1, 0.01f}, .surface = GROUNDLINE_SURFACE_ANTI,
                                       .outside = GROUNDLINE_OUTSIDE_CLAMP}},
        {"r16-big", "heights_u16", {.format = "r16", .size = {COLUMNS, ROWS}, .height_range = {-3, 8},
                                    .byte_order = GROUNDLINE_BYTE_ORDER_BIG}},
        {"encoding1", "colours.tga", {.encoding = GROUNDLINE_ENCODING_TERRAIN_RGB}},
        {"encoding2", "colours.tga", {.encoding = GROUNDLINE_ENCODING_TERRARIUM}},
        {"encoding3", "colours.tga", {.encoding = GROUNDLINE_ENCODING_RED}},
        {"encoding4", "colours.tga", {.encoding = GROUNDLINE_ENCODING_GREEN}},
        {"encoding5", "colours.tga", {.encoding = GROUNDLINE_ENCODING_BLUE}},
        {"encoding6", "colours.tga", {.encoding = GROUNDLINE_ENCODING_ALPHA}},
        {"encoding7", "colours.tga", {.encoding = GROUNDLINE_ENCODING_BAND, .band = 2}}};
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        OK(groundline_free(checked_file(cases[index].name, cases[index].file, cases[index].options)));
    }
    test_map();
}
