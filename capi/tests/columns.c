// Layouts of columns, against answers worked out by hand.

#include <math.h>
#include <stdlib.h>
#include <string.h>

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

enum { INPUTS = 17, OUTPUTS = 15 };

// Runs every query on columns that are each an array, or where `broadcast` has their bit, its first value alone.
static void query_all(const groundline_ground *ramp, float in[INPUTS][COUNT], unsigned broadcast, float out[OUTPUTS][COUNT]) {
#define STRIDE(at) (broadcast >> (at) & 1 ? 0 : sizeof(float))
#define ONE(at) ((groundline_floats){in[at], STRIDE(at)})
#define THREE(at) ((groundline_vectors){in[at], in[at + 1], in[at + 2], STRIDE(at)})
    const groundline_probes plain = {
        .struct_size = sizeof plain, .count = COUNT, .x = ONE(0), .z = ONE(1), .below = ONE(2), .steps = ONE(3)};
    groundline_probes units[3] = {plain, plain, plain};
    units[0].yaw = ONE(4);
    units[1].direction_x = ONE(5), units[1].direction_z = ONE(6), units[1].lengths = ONE(4), units[1].widths = ONE(6);
    units[2].rotation = (groundline_quaternions){in[7], in[8], in[9], in[10], STRIDE(7)};
    for (int kind = 0; kind < 3; kind++) {
        const groundline_output output = {
            .struct_size = sizeof output, .height = {out[kind], 4}, .pitch = {out[3 + kind], 4}};
        OK(groundline_sample(ramp, &units[kind], &output, NULL));
    }
    const float offset[2] = {0.5f, 1};
    const groundline_pattern pattern = {sizeof pattern, 1, offset, {out[6], 4}};
    OK(groundline_scan(ramp, &units[0], &pattern, NULL));

    groundline_rays rays[2] = {{.direction = THREE(14), .lengths = ONE(3)}, {.end = THREE(14)}};
    for (int kind = 0; kind < 2; kind++) {
        float (*to)[COUNT] = out + 7 + 4 * kind;
        const groundline_hits hits = {.struct_size = sizeof hits, .distance = {to[0], 4}, .point = {to[1], to[2], to[3], 4}};
        rays[kind].struct_size = sizeof *rays, rays[kind].count = COUNT, rays[kind].origin = THREE(11);
        OK(groundline_cast(ramp, &rays[kind], &hits, NULL));
    }
}

static void test_a_stride_of_0_gives_one_value_in_every_lane(const groundline_ground *ramp) {
    // The column that holds the stride of each one's vector.
    static const int lead[INPUTS] = {0, 1, 2, 3, 4, 5, 6, 7, 7, 7, 7, 11, 11, 11, 14, 14, 14};
    static float in[INPUTS][COUNT], repeated[INPUTS][COUNT], found[OUTPUTS][COUNT], expected[OUTPUTS][COUNT];
    for (int round = 0; round < 40; round++) {
        const unsigned broadcast = round < INPUTS ? 1u << round : (unsigned)uniform(0, 1 << INPUTS);
        for (int column = 0; column < INPUTS; column++) {
            for (int unit = 0; unit < COUNT; unit++) {
                in[column][unit] = uniform(0, 8);
                repeated[column][unit] = in[column][broadcast >> lead[column] & 1 ? 0 : unit];
            }
        }
        query_all(ramp, in, broadcast, found);
        query_all(ramp, repeated, 0, expected);
        CHECK(memcmp(found, expected, sizeof found) == 0);
    }

    static float feet[COUNT][3];
    const float fall[3] = {0, -9, 0};
    for (int unit = 0; unit < COUNT; unit++) feet[unit][0] = uniform(1, 7), feet[unit][1] = 5, feet[unit][2] = 4;
    const groundline_character body = {.struct_size = sizeof body, .radius = 0.3f, .height = 1.8f};
    const groundline_motions motions = {
        .struct_size = sizeof motions, .count = COUNT, .position = {feet[0], feet[0] + 1, feet[0] + 2, sizeof *feet},
        .displacement = {fall, fall + 1, fall + 2, 0}};
    OK(groundline_advance(ramp, &body, &motions, NULL));
    for (int unit = 0; unit < COUNT; unit++) CHECK(fabsf(feet[unit][1] - feet[unit][0] / 2) < 1e-4f);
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
    test_a_stride_of_0_gives_one_value_in_every_lane(ramp);
    test_empty_batches(ramp);
    OK(groundline_free(ramp));
}
