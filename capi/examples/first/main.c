#include <groundline.h>
#include <stdio.h>

typedef struct { float x, y, z, yaw, pitch; } car;

int main(void) {
    // A ramp of 2 by 2 heights, 16 apart, that rises along z. Y is up.
    const float heights[] = {0, 0, 4, 4};
    const groundline_grid_desc ramp = {
        .struct_size = sizeof ramp, .columns = 2, .rows = 2, .heights = heights, .spacing = {16, 16}};

    // Two cars, 4 long and 2 wide. A column is the first car's field, and the bytes from one car to the next.
    car cars[] = {{.x = 4, .z = 4, .yaw = 0}, {.x = 8, .z = 12, .yaw = 1.5f}};
    const groundline_probes probes = {
        .struct_size = sizeof probes, .count = 2, .length = 4, .width = 2,
        .x = {&cars->x, sizeof(car)}, .z = {&cars->z, sizeof(car)}, .yaw = {&cars->yaw, sizeof(car)}};
    const groundline_output output = {
        .struct_size = sizeof output, .height = {&cars->y, sizeof(car)}, .pitch = {&cars->pitch, sizeof(car)}};

    groundline_ground *ground = NULL;
    int failed = groundline_grid_new(&ramp, &ground) || groundline_sample(ground, &probes, &output, NULL);
    if (failed) fprintf(stderr, "%s\n", groundline_last_error());
    else printf("y %g and %g, pitch %.3f and %.3f\n", cars[0].y, cars[1].y, cars[0].pitch, cars[1].pitch);
    groundline_free(ground);
    return failed;
}
