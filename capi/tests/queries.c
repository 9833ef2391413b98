// The queries of answers/queries.rs must give the same bits, in separate arrays and in structs.

#include <stdio.h>
#include <stdlib.h>

#include "check.h"
#include "table.h"
#include "tests.h"

enum { COUNT = 549 };

typedef struct {
    const char *name;
    const groundline_ground *ground;
    uint32_t mask;
    layout layout;
} scene;

static table table_for(scene scene, const char *query) { return table_new(scene.name, query, scene.layout, COUNT, 0); }

// Adds the positions, and every output that `out` lacks but the travel.
static void sample(scene scene, table *t, groundline_probes probes, groundline_output out) {
    probes.struct_size = sizeof probes;
    probes.count = COUNT;
    probes.x = (groundline_floats)IN(t, "x");
    probes.z = (groundline_floats)IN(t, "z");
    probes.mask = scene.mask;
    if (!out.height.data) out.height = (groundline_floats_mut)OUT(t, "height", 4);
    if (!out.rotation.x) {
        out.rotation = (groundline_quaternions_mut){
            output(t, "qx", 4), output(t, "qy", 4), output(t, "qz", 4), output(t, "qw", 4), stride(t, 4)};
    }
    const groundline_output all = {
        .struct_size = sizeof all, .height = out.height, .rotation = out.rotation, .travel = out.travel,
        .normal = OUT3(t, "nx", "ny", "nz"), .pitch = OUT(t, "pitch", 4), .roll = OUT(t, "roll", 4),
        .slope = OUT(t, "slope", 4), .status = OUT(t, "status", 1), .layer = OUT(t, "layer", 4),
        .object = OUT(t, "object", 4), .triangle = OUT(t, "triangle", 4), .material = OUT(t, "material", 1)};
    size_t misses;
    OK(groundline_sample(scene.ground, &probes, &all, &misses));
    CHECK(misses > 0 && misses < COUNT);
    expect_table(t, misses);
}

static void test_samples(scene scene) {
    table t = table_for(scene, "plain");
    sample(scene, &t, (groundline_probes){0}, (groundline_output){0});

    t = table_for(scene, "cars");
    const groundline_probes cars = {
        .yaw = IN(&t, "yaw"), .below = IN(&t, "y"), .step = 0.5f, .offset = 0.25f, .fallback = {1, -7},
        .normals = GROUNDLINE_NORMALS_SMOOTH, .length = 2, .width = 1, .slope_limit = {1, 0.05f}};
    sample(scene, &t, cars, (groundline_output){0});

    // The heights are read and written in one column.
    t = table_for(scene, "trucks");
    float *y = in_place(&t, "y", "height");
    const groundline_probes trucks = {
        .direction_x = IN(&t, "dx"), .direction_z = IN(&t, "dz"), .forward = GROUNDLINE_FORWARD_MINUS_Z,
        .below = {y, stride(&t, 4)}, .offset = 0.25f, .steps = IN(&t, "steps"), .lengths = IN(&t, "lengths"),
        .widths = IN(&t, "widths"), .wheels = 1, .lift = 1};
    sample(scene, &t, trucks, (groundline_output){.height = {y, stride(&t, 4)}, .travel = OUT(&t, "travel", 16)});

    // And here the rotations.
    t = table_for(scene, "turned");
    const groundline_quaternions_mut q = {
        in_place(&t, "qx", "qx"), in_place(&t, "qy", "qy"), in_place(&t, "qz", "qz"), in_place(&t, "qw", "qw"),
        stride(&t, 4)};
    sample(scene, &t, (groundline_probes){.rotation = {q.x, q.y, q.z, q.w, q.stride}}, (groundline_output){.rotation = q});
}

static void test_scan(scene scene, size_t count, size_t points) {
    char query[24];
    snprintf(query, sizeof query, "scan%zu", points);
    table t = table_new(scene.name, query, scene.layout, count, 4 * points);
    float *offsets = read_file("offsets", NULL);
    const groundline_probes probes = {
        .struct_size = sizeof probes, .count = count, .x = IN(&t, "x"), .z = IN(&t, "z"), .yaw = IN(&t, "yaw"),
        .below = IN(&t, "y"), .step = 0.5f, .mask = scene.mask};
    const groundline_pattern pattern = {sizeof pattern, points, offsets, OUT(&t, "heights", 4 * points)};
    size_t misses;
    OK(groundline_scan(scene.ground, &probes, &pattern, &misses));
    expect_table(&t, misses);
    free(offsets);
}

// Adds the origins, and the status alone or every output.
static void cast(scene scene, table *t, groundline_rays rays, int status_alone) {
    rays.struct_size = sizeof rays;
    rays.count = COUNT;
    rays.origin = (groundline_vectors)IN3(t, "x", "y", "z");
    rays.mask = scene.mask;
    groundline_hits hits = {.struct_size = sizeof hits, .status = OUT(t, "status", 1)};
    if (!status_alone) {
        hits = (groundline_hits){
            .struct_size = sizeof hits, .status = hits.status, .distance = OUT(t, "distance", 4),
            .point = OUT3(t, "x", "y", "z"), .normal = OUT3(t, "nx", "ny", "nz"), .layer = OUT(t, "layer", 4),
            .object = OUT(t, "object", 4), .triangle = OUT(t, "triangle", 4), .material = OUT(t, "material", 1)};
    }
    size_t misses;
    OK(groundline_cast(scene.ground, &rays, &hits, &misses));
    CHECK(misses > 0 && misses < COUNT);
    expect_table(t, misses);
}

static void test_casts(scene scene) {
    table t = table_for(scene, "rays");
    cast(scene, &t, (groundline_rays){.direction = IN3(&t, "dx", "dy", "dz"), .lengths = IN(&t, "lengths")}, 0);
    t = table_for(scene, "spheres");
    cast(scene, &t, (groundline_rays){.direction = IN3(&t, "dx", "dy", "dz"), .length = {1, 2}, .radius = 0.25f}, 0);
    for (int status_alone = 0; status_alone < 2; status_alone++) {
        t = table_for(scene, "lines");
        cast(scene, &t, (groundline_rays){.end = IN3(&t, "steps", "lengths", "widths")}, status_alone);
    }
}

static void test_characters(scene scene, const char *query, groundline_character body) {
    table t = table_for(scene, query);
    body.struct_size = sizeof body;
    body.mask = scene.mask;
    const groundline_motions motions = {
        .struct_size = sizeof motions, .count = COUNT,
        .position = {in_place(&t, "x", "x"), in_place(&t, "y", "y"), in_place(&t, "z", "z"), stride(&t, 4)},
        .displacement = IN3(&t, "dx", "dy", "dz"), .footing = OUT(&t, "footing", 1), .normal = OUT3(&t, "nx", "ny", "nz"),
        .layer = OUT(&t, "layer", 4), .material = OUT(&t, "material", 1), .wall = OUT(&t, "wall", 1),
        .ceiling = OUT(&t, "ceiling", 1)};
    size_t hindered;
    OK(groundline_advance(scene.ground, &body, &motions, &hindered));
    CHECK(hindered > 0 && hindered < COUNT);
    expect_table(&t, hindered);
}

static void test_single_heights(scene scene) {
    char answer[48];
    float *x = read_file("x", NULL), *z = read_file("z", NULL), heights[COUNT];
    for (size_t lane = 0; lane < COUNT; lane++) OK(groundline_height_at(scene.ground, x[lane], z[lane], &heights[lane]));
    snprintf(answer, sizeof answer, "%s.one.height", scene.name);
    expect_bytes(answer, heights, sizeof heights);
    free(x), free(z);
}

void test_queries(const char *name, const groundline_ground *ground, uint32_t mask) {
    scene scene = {name, ground, mask, ARRAYS};
    if (mask == 0) test_single_heights(scene);
    for (; scene.layout <= STRUCTS; scene.layout++) {
        test_samples(scene);
        test_scan(scene, COUNT, 1);
        test_scan(scene, COUNT, 19);
        test_scan(scene, 3, 4100);
        test_casts(scene);
        test_characters(scene, "people", (groundline_character){.radius = 0.3f, .height = 1.8f});
        test_characters(scene, "climbers", (groundline_character){
            .radius = 0.3f, .height = 1.8f, .step = {1, 0.2f}, .snap = {1, 0.05f}, .max_slope = {1, 1.1f}});
    }
}
