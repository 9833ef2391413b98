// A call whose large allocation fails gives an error, and changes nothing.

#define _POSIX_C_SOURCE 200809L

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "check.h"
#include "tests.h"

// Each refused call needs more than SPARE bytes in one block, which is far more than any small allocation.
enum { SIDE = 2048, SPARE = 2 << 20 };

// AddressSanitizer ends the program where `malloc` would return null, unless told this.
const char *__asan_default_options(void) { return "allocator_may_return_null=1"; }

// Limits the address space to what is mapped already and SPARE more. Gives the limit to restore.
static struct rlimit cap_memory(void) {
    unsigned long pages;
    struct rlimit old;
    FILE *sizes = fopen("/proc/self/statm", "r");
    CHECK(sizes && fscanf(sizes, "%lu", &pages) == 1 && fclose(sizes) == 0 && getrlimit(RLIMIT_AS, &old) == 0);
    const struct rlimit cap = {pages * (unsigned long)sysconf(_SC_PAGESIZE) + SPARE, old.rlim_max};
    CHECK(setrlimit(RLIMIT_AS, &cap) == 0);
    return old;
}

void test_too_little_memory(void) {
    float *zeros = calloc(SIDE * SIDE, sizeof *zeros);
    const uint8_t *bytes = (const uint8_t *)zeros, cut = 1;
    const float height = 1;
    groundline_ground *grid, *terrain, *made = NULL;
    uint64_t before, after;
    const groundline_placement nowhere = {.struct_size = sizeof nowhere};
    const groundline_grid_desc desc = {
        .struct_size = sizeof desc, .columns = SIDE, .rows = SIDE, .heights = zeros, .spacing = {1, 1}};
    const groundline_object cloud = {
        .struct_size = sizeof cloud, .vertex_count = SIDE * SIDE / 3, .positions = {zeros, zeros + 1, zeros + 2, 12}};
    const groundline_mesh_desc large = {.struct_size = sizeof large, .objects = &cloud, .object_count = 1};
    const groundline_mesh_desc many = {.struct_size = sizeof many, .objects = &cloud, .object_count = SIDE * SIDE};
    OK(groundline_grid_new(&desc, &grid));
    OK(groundline_terrain_new(&terrain));
    OK(groundline_terrain_add(terrain, grid, &nowhere, NULL));
    OK(groundline_checksum(grid, &before));

    const struct rlimit old = cap_memory();
#define NO_MEMORY(call) REFUSED(call, SETTING, "free memory")
    NO_MEMORY(groundline_grid_new(&desc, &made));
    NO_MEMORY(groundline_mesh_new(&large, &made));
    NO_MEMORY(groundline_mesh_new(&many, &made));
    NO_MEMORY(groundline_set_cut_cells(grid, GROUNDLINE_NO_INDEX, 0, 0, SIDE - 1, SIDE - 1, bytes));
    // The grid is shared, so an edit of one sample copies it all.
    NO_MEMORY(groundline_set_heights(grid, GROUNDLINE_NO_INDEX, 0, 0, 1, 1, &height));
    NO_MEMORY(groundline_set_cut_cells(grid, GROUNDLINE_NO_INDEX, 0, 0, 1, 1, &cut));
    NO_MEMORY(groundline_set_heights(terrain, 0, 0, 0, 1, 1, &height));
    CHECK(setrlimit(RLIMIT_AS, &old) == 0);

    OK(groundline_checksum(grid, &after));
    CHECK(made == NULL && before == after);
    OK(groundline_free(grid));
    OK(groundline_free(terrain));
    free(zeros);
}
