// What a zeroed field, or the plainest way to write one, gives.

#include <math.h>
#include <stddef.h>
#include <string.h>

#include "check.h"
#include "tests.h"

// `{-100}` leaves a field out, as users do.
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

static const float middle = 4;

// Level squares from 0 to 8, at two heights.
static groundline_ground *sheets(float low, float high) {
    const float corners[8][3] = {{0, low, 0},  {0, low, 8},  {8, low, 8},  {8, low, 0},
                                 {0, high, 0}, {0, high, 8}, {8, high, 8}, {8, high, 0}};
    const uint32_t indices[12] = {0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7};
    const groundline_object object = {sizeof object, NULL, 8, {corners[0], corners[0] + 1, corners[0] + 2, 12}, 4, indices};
    const groundline_mesh_desc desc = {.struct_size = sizeof desc, .objects = &object, .object_count = 1};
    groundline_ground *mesh;
    OK(groundline_mesh_new(&desc, &mesh));
    return mesh;
}

// One unit, by default in the middle.
static groundline_probes one_unit(groundline_probes probes) {
    probes.struct_size = sizeof probes, probes.count = 1, probes.z.data = &middle;
    if (!probes.x.data) probes.x.data = &middle;
    return probes;
}

static float height(const groundline_ground *ground, groundline_probes probes) {
    float found;
    const groundline_output output = {.struct_size = sizeof output, .height = {&found, 4}};
    probes = one_unit(probes);
    OK(groundline_sample(ground, &probes, &output, NULL));
    return found;
}

// Every way to ask for the storey of feet at `y` must find this one.
static void expect_storey(const groundline_ground *ground, float y, groundline_probes probes, float expected) {
    float scanned;
    const float offset[2] = {1, 1};
    const groundline_pattern pattern = {sizeof pattern, 1, offset, {&scanned, 4}};
    const groundline_output in_place = {.struct_size = sizeof in_place, .height = {&y, 4}};
    probes.below = (groundline_floats){&y, 4};
    probes = one_unit(probes);
    CHECK(height(ground, probes) == expected);
    OK(groundline_scan(ground, &probes, &pattern, NULL));
    OK(groundline_sample(ground, &probes, &in_place, NULL));
    CHECK(scanned == expected && y == expected);
}

static void test_a_unit_steps_up_a_kerb(void) {
    const float none = 0;
    groundline_ground *street = sheets(-2, 0.1f);
    expect_storey(street, 0, (groundline_probes){0}, 0.1f);
    expect_storey(street, 0, (groundline_probes){.step = 0.05f}, -2);
    expect_storey(street, 0, (groundline_probes){.steps = {&none, 0}}, -2);
    OK(groundline_free(street));

    for (int round = 0; round < 100; round++) {
        const float feet = uniform(-50, 50), kerb = feet + uniform(0, 1);
        street = sheets(feet - 2, kerb);
        expect_storey(street, feet, (groundline_probes){0}, kerb <= feet + 0.5f ? kerb : feet - 2);
        OK(groundline_free(street));
    }
}

static float fallen_back(const groundline_ground *ground, groundline_optional fallback) {
    const float outside = 99;
    return height(ground, (groundline_probes){.x = {&outside}, .fallback = fallback});
}

static void test_an_optional_number_is_used_however_it_is_written(const groundline_ground *floor) {
    CHECK(fallen_back(floor, (groundline_optional){-100}) == -100);
    CHECK(fallen_back(floor, (groundline_optional){-INFINITY}) == -INFINITY);
    CHECK(fallen_back(floor, (groundline_optional){1, 0.0f}) == 0);
    CHECK(fallen_back(floor, (groundline_optional){1, 1}) == 1);
    CHECK(isnan(fallen_back(floor, (groundline_optional){0})));
    for (int round = 0; round < 200; round++) {
        const float value = ldexpf(uniform(-1, 1), (int)uniform(-20, 40));
        CHECK(fallen_back(floor, (groundline_optional){value}) == value);
        CHECK(fallen_back(floor, (groundline_optional){.value = value}) == value);
        CHECK(fallen_back(floor, (groundline_optional){1, value}) == value);
    }

    float rider[3] = {2, 4, 6};
    const groundline_placement before = {sizeof before}, after = {.struct_size = sizeof after, .scale = {0.5f}};
    OK(groundline_carry(&before, &after, rider));
    CHECK(rider[0] == 1 && rider[1] == 2 && rider[2] == 3);
}

static void test_a_bad_sight_line_is_not_clear(const groundline_ground *floor) {
    enum { COUNT = 300 };
    const float bad[3] = {NAN, INFINITY, -INFINITY};
    static float lines[COUNT][6];
    float distance[COUNT];
    uint8_t status[COUNT], expected[COUNT];
    size_t clear, expected_clear = 0;
    for (int line = 0; line < COUNT; line++) {
        for (int part = 0; part < 6; part++) lines[line][part] = uniform(1, 7);
        const int is_bad = uniform(0, 1) < 0.3f;
        if (is_bad) lines[line][(int)uniform(0, 6)] = bad[line % 3];
        expected[line] = is_bad ? GROUNDLINE_STATUS_INVALID : GROUNDLINE_STATUS_MISS;
        expected_clear += !is_bad;
    }
    const float *first = lines[0];
    const groundline_rays rays = {
        .struct_size = sizeof rays, .count = COUNT, .origin = {first, first + 1, first + 2, sizeof *lines},
        .end = {first + 3, first + 4, first + 5, sizeof *lines}};
    const groundline_hits hits = {.struct_size = sizeof hits, .status = {status, 1}, .distance = {distance, 4}};
    OK(groundline_cast(floor, &rays, &hits, &clear));
    for (int line = 0; line < COUNT; line++) {
        CHECK(status[line] == expected[line]);
        CHECK(expected[line] == GROUNDLINE_STATUS_MISS ? isinf(distance[line]) : isnan(distance[line]));
    }
    CHECK(clear == expected_clear);
}

// A floor at 0, and over it a pyramid on a base at 0.3.
static float height_under_a_solid(groundline_load_options options) {
    const char *obj = "v 0 0 0\nv 0 0 20\nv 20 0 0\nf 1 2 3\n"
                      "v 2 0.3 2\nv 2 0.3 9\nv 9 0.3 2\nv 4 5 4\nf 4 6 5\nf 4 5 7\nf 5 6 7\nf 6 4 7\n";
    const float feet = 0;
    groundline_ground *level;
    OK(groundline_load_bytes(obj, strlen(obj), "level.obj", &options, &level));
    const float found = height(level, (groundline_probes){.below = {&feet}});
    OK(groundline_free(level));
    return found;
}

static void test_an_underside_is_no_floor(void) {
    groundline_load_options options = {sizeof options};
    CHECK(height_under_a_solid(options) == 0);
    options.floor_winding = GROUNDLINE_WINDING_EITHER;
    CHECK(height_under_a_solid(options) == 0.3f);
    // A program that was compiled without that field.
    options.struct_size = offsetof(groundline_load_options, floor_winding);
    CHECK(height_under_a_solid(options) == 0);
}

static void test_wheels_do_not_sink(void) {
    const float heights[9] = {1, 1, 1, 1, 0, 1, 1, 1, 1};
    const groundline_grid_desc desc = {
        .struct_size = sizeof desc, .columns = 3, .rows = 3, .heights = heights, .spacing = {4, 4}};
    groundline_ground *dip;
    OK(groundline_grid_new(&desc, &dip));
    CHECK(height(dip, (groundline_probes){.length = 4, .width = 2, .wheels = 1}) == 0.625f);
    CHECK(height(dip, (groundline_probes){.length = 4, .width = 2, .wheels = 1, .lift = GROUNDLINE_LIFT_OFF}) == 0);
    CHECK(height(dip, (groundline_probes){.length = 4, .width = 2}) == 0);
    CHECK(height(dip, (groundline_probes){.length = 4, .width = 2, .lift = GROUNDLINE_LIFT_ON}) == 0.5f);
    OK(groundline_free(dip));
}

static void test_degrees_are_refused(const groundline_ground *floor) {
    const groundline_motions nobody = {sizeof nobody};
    for (int round = 0; round < 50; round++) {
        const float degrees = uniform(2, 90), radians = degrees * 0.0174532f;
        groundline_character body = {.struct_size = sizeof body, .radius = 0.3f, .height = 1.8f, .max_slope = {degrees}};
        REFUSED(groundline_advance(floor, &body, &nobody, NULL), SETTING, "radians");
        body.max_slope = (groundline_optional){radians};
        OK(groundline_advance(floor, &body, &nobody, NULL));
    }
}

// A program that was built with the first header passes shorter descriptors, and what follows them is not read.
static void test_the_first_sizes_are_accepted(const groundline_ground *floor) {
    groundline_placement before, after = GROUNDLINE_DESCRIPTOR(groundline_placement);
    memset(&before, 0xff, sizeof before);
    memset(&before, 0, offsetof(groundline_placement, rotation));
    before.struct_size = sizeof(struct { size_t size; float offset[3], yaw, scale[2]; }), before.offset[0] = 1;
    float feet[3] = {5, 0, 4}, none[3] = {0};
    OK(groundline_carry(&before, &after, feet));
    CHECK(feet[0] == 4);
    REFUSED(groundline_terrain_placement(floor, 0, &before), STRUCT_SIZE, "placement");

    const groundline_character body = {.struct_size = sizeof body, .radius = 0.3f, .height = 1.8f};
    groundline_motions motions = {
        .count = 1, .position = {feet, feet + 1, feet + 2, 12}, .displacement = {none, none + 1, none + 2, 12}};
    motions.struct_size = offsetof(groundline_motions, ceiling) + sizeof motions.ceiling;
    memset((char *)&motions + motions.struct_size, 0xff, sizeof motions - motions.struct_size);
    OK(groundline_advance(floor, &body, &motions, NULL));
}

void test_defaults(void) {
    groundline_ground *floor = sheets(-1, 0);
    test_a_unit_steps_up_a_kerb();
    test_an_optional_number_is_used_however_it_is_written(floor);
    test_a_bad_sight_line_is_not_clear(floor);
    test_an_underside_is_no_floor();
    test_wheels_do_not_sink();
    test_degrees_are_refused(floor);
    test_the_first_sizes_are_accepted(floor);
    OK(groundline_free(floor));
}
