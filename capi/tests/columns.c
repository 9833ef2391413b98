// Layouts of columns, against answers worked out by hand.

#include <math.h>
#include <stdlib.h>

#include "check.h"
#include "tests.h"

enum { COUNT = 300 };

typedef struct {
    float w, x, y, z;
} quaternion;

// A rotation that is read and written again each frame keeps its heading, with its parts in any order.
static void test_headings_from_rotations(const groundline_ground *ramp) {
    const float place = 4, yaws[4] = {0, 1, -2.5f, 3.1f};
    quaternion q[5] = {{0}};
    float x[5] = {place, place, place, place, place};
    uint8_t status[5];
    for (int unit = 0; unit < 4; unit++) q[unit] = (quaternion){.w = cosf(yaws[unit] / 2), .y = sinf(yaws[unit] / 2)};
    const groundline_probes probes = {
        .struct_size = sizeof probes, .count = 5, .x = {x, 4}, .z = {x, 4},
        .rotation = {&q->x, &q->y, &q->z, &q->w, sizeof *q}};
    const groundline_output output = {
        .struct_size = sizeof output, .rotation = {&q->x, &q->y, &q->z, &q->w, sizeof *q}, .status = {status, 1}};
    OK(groundline_sample(ramp, &probes, &output, NULL));
    CHECK(status[0] == GROUNDLINE_STATUS_HIT && status[4] == GROUNDLINE_STATUS_INVALID);
    for (int frame = 0; frame < 100; frame++) OK(groundline_sample(ramp, &probes, &output, NULL));
    for (int unit = 0; unit < 4; unit++) {
        const quaternion r = q[unit];
        const float ahead[2] = {2 * (r.x * r.z + r.w * r.y), 1 - 2 * (r.x * r.x + r.y * r.y)};
        const float up[2] = {2 * (r.x * r.y - r.w * r.z), 1 - 2 * (r.x * r.x + r.z * r.z)};
        CHECK(fabsf(atan2f(ahead[0], ahead[1]) - yaws[unit]) < 1e-4f);
        CHECK(fabsf(up[0] / up[1] + 0.5f) < 1e-5f);
    }
}

static void test_outputs_over_other_columns(const groundline_ground *ramp) {
    float *values = malloc(COUNT * sizeof *values);
    CHECK(values);
    for (int unit = 0; unit < COUNT; unit++) values[unit] = (float)(unit % 8);
    const groundline_probes probes = {.struct_size = sizeof probes, .count = COUNT, .x = {values, 4}, .z = {values, 4}};
    groundline_output output = {.struct_size = sizeof output, .height = {values, 4}};
    OK(groundline_sample(ramp, &probes, &output, NULL));
    for (int unit = 0; unit < COUNT; unit++) CHECK(values[unit] == (float)(unit % 8) / 2);

    // Of two outputs in one place, one wins.
    output.slope = output.height;
    OK(groundline_sample(ramp, &probes, &output, NULL));
    for (int unit = 0; unit < COUNT; unit++) {
        CHECK(values[unit] == (float)(unit % 8) / 4 || fabsf(values[unit] - atanf(0.5f)) < 1e-6f);
    }
    free(values);
}

// The query that stages the most: every column has a gap, and the heading is a rotation.
static void test_every_column_at_once(const groundline_ground *ramp) {
    struct { float in[2], q[4], out[15]; uint32_t numbers[3]; uint8_t bytes[2]; } *u = calloc(COUNT, sizeof *u);
    CHECK(u);
    for (int unit = 0; unit < COUNT; unit++) u[unit].in[0] = 4, u[unit].in[1] = u[unit].q[3] = 1;
    const size_t s = sizeof *u;
    const groundline_floats place = {u->in, s}, one = {u->in + 1, s};
    const groundline_probes probes = {
        .struct_size = sizeof probes, .count = COUNT, .x = place, .z = place, .below = place, .steps = one,
        .rotation = {u->q, u->q + 1, u->q + 2, u->q + 3, s}, .lengths = one, .widths = one, .wheels = 1};
    float *o = u->out;
    const groundline_output output = {
        sizeof output, {o, s}, {o + 1, o + 2, o + 3, s}, {o + 4, s}, {o + 5, s}, {o + 6, o + 7, o + 8, o + 9, s},
        {o + 10, s}, {o + 11, s}, {u->bytes, s}, {u->numbers, s}, {u->numbers + 1, s}, {u->numbers + 2, s},
        {u->bytes + 1, s}};
    OK(groundline_sample(ramp, &probes, &output, NULL));
    for (int unit = 0; unit < COUNT; unit++) CHECK(u[unit].out[0] == 2 && u[unit].bytes[0] == GROUNDLINE_STATUS_HIT);
    free(u);
}

// An empty vector's data is null.
static void test_empty_batches(const groundline_ground *ramp) {
    const groundline_probes probes = {.struct_size = sizeof probes};
    const groundline_output output = {.struct_size = sizeof output};
    const groundline_pattern pattern = {.struct_size = sizeof pattern};
    const groundline_rays rays = {.struct_size = sizeof rays};
    const groundline_hits hits = {.struct_size = sizeof hits};
    const groundline_character body = {.struct_size = sizeof body, .radius = 1, .height = 3};
    const groundline_motions motions = {.struct_size = sizeof motions};
    size_t counts[4] = {9, 9, 9, 9};
    OK(groundline_sample(ramp, &probes, &output, &counts[0]));
    OK(groundline_scan(ramp, &probes, &pattern, &counts[1]));
    OK(groundline_cast(ramp, &rays, &hits, &counts[2]));
    OK(groundline_advance(ramp, &body, &motions, &counts[3]));
    CHECK(counts[0] + counts[1] + counts[2] + counts[3] == 0);
}

void test_columns(void) {
    // Its height is half of x.
    const float heights[4] = {0, 4, 0, 4};
    const groundline_grid_desc desc = {
        .struct_size = sizeof desc, .columns = 2, .rows = 2, .heights = heights, .spacing = {8, 8}};
    groundline_ground *ramp;
    OK(groundline_grid_new(&desc, &ramp));
    test_headings_from_rotations(ramp);
    test_outputs_over_other_columns(ramp);
    test_every_column_at_once(ramp);
    test_empty_batches(ramp);
    OK(groundline_free(ramp));
}
