// The tests that main.c runs.

#ifndef TESTS_H
#define TESTS_H

#include <groundline.h>

// grounds.c. Those that give a ground have checked it.
groundline_ground *test_grids(void);
groundline_ground *test_meshes(void);
groundline_ground *test_terrain(const groundline_ground *grid, const groundline_ground *mesh);
void test_edits(groundline_ground *grid, groundline_ground *terrain);
void test_files(void);

// queries.c
void test_queries(const char *name, const groundline_ground *ground, uint32_t mask);

// crowds.c
void test_crowds(const groundline_ground *terrain);

// strategy.c
void test_strategy(const groundline_ground *terrain);

// maps.c
void test_maps(const groundline_ground *terrain);

// columns.c
void test_columns(void);

// defaults.c
void test_defaults(void);

// memory.c
void test_too_little_memory(void);

// errors.c
void test_errors(void);

#endif
