// Run it in the folder that tests/answers wrote.

#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "check.h"
#include "tests.h"

// Queries a terrain while the main thread does, and fails a call of its own.
static void *other_thread(void *terrain) {
    CHECK(groundline_last_error()[0] == '\0');
    test_queries("masked", terrain, 2);
    REFUSED(groundline_terrain_new(NULL), POINTER, "`terrain` is null");
    return NULL;
}

int main(void) {
    char version[40];
    snprintf(version, sizeof version, "%d.%d.%d", GROUNDLINE_VERSION_MAJOR, GROUNDLINE_VERSION_MINOR, GROUNDLINE_VERSION_PATCH);
    CHECK(strcmp(groundline_version(), version) == 0);

    test_errors();
    test_columns();
    test_defaults();
    test_too_little_memory();
    test_files();

    groundline_ground *grid = test_grids(), *mesh = test_meshes(), *terrain = test_terrain(grid, mesh);
    test_queries("grid", grid, 0);
    test_queries("mesh", mesh, 0);
    // The terrain keeps its layers.
    OK(groundline_free(mesh));

    pthread_t thread;
    groundline_result own = groundline_checksum(terrain, NULL);
    CHECK(pthread_create(&thread, NULL, other_thread, terrain) == 0);
    test_queries("terrain", terrain, 0);
    CHECK(pthread_join(thread, NULL) == 0);
    REFUSED(own, POINTER, "`checksum` is null");

    test_crowds(terrain);
    test_strategy(terrain);
    test_maps(terrain);
    test_edits(grid, terrain);
    OK(groundline_free(grid));
    OK(groundline_free(terrain));
    puts("The C tests passed.");
    return 0;
}
