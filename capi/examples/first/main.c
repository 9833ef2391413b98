#include <groundline.h>
#include <stdio.h>

typedef struct { float x, y, z, yaw, pitch; } car;

int main(void) {
    // A ramp of 2 by 2 heights, 16 apart, that rises along z. Y is up.
    const float heights[] = {0, 0, 4, 4};
    groundline_grid_desc ramp = GROUNDLINE_DESCRIPTOR(groundline_grid_desc);
    ramp.columns = ramp.rows = 2;
    ramp.spacing[0] = ramp.spacing[1] = 16;
    ramp.heights = heights;

    // Two cars. A column is the first car's field, and the bytes from one car to the next.
    car cars[] = {{4, 0, 4, 0, 0}, {8, 0, 12, 1.5f, 0}};
    const groundline_floats x = {&cars->x, sizeof(car)}, z = {&cars->z, sizeof(car)}, yaw = {&cars->yaw, sizeof(car)};
    const groundline_floats_mut y = {&cars->y, sizeof(car)}, pitch = {&cars->pitch, sizeof(car)};

    groundline_probes probes = GROUNDLINE_DESCRIPTOR(groundline_probes);
    probes.count = 2;
    probes.x = x, probes.z = z, probes.yaw = yaw;
    probes.length = 4, probes.width = 2;
    groundline_output output = GROUNDLINE_DESCRIPTOR(groundline_output);
    output.height = y, output.pitch = pitch;

    groundline_ground *ground = NULL;
    int failed = groundline_grid_new(&ramp, &ground) || groundline_sample(ground, &probes, &output, NULL);
    if (failed) fprintf(stderr, "%s\n", groundline_last_error());
    else printf("y %g and %g, pitch %.3f and %.3f\n", cars[0].y, cars[1].y, cars[0].pitch, cars[1].pitch);
    groundline_free(ground);
    return failed;
}
