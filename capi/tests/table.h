// The columns of one query, in either layout, and their comparison with Rust's.

#ifndef TABLE_H
#define TABLE_H

#include <stddef.h>

typedef enum {
    // An allocation for each column, exactly as long as it is.
    ARRAYS,
    // Inputs and outputs interleaved in one array of structs, with bytes between them that must not change.
    STRUCTS
} layout;

typedef struct {
    char answer[80];
    unsigned char *first;
    size_t size;
} table_column;

typedef struct {
    char name[48];
    layout layout;
    size_t count, struct_size, used, column_count;
    unsigned char *structs;
    table_column columns[32];
} table;

// For the answers named GROUND.QUERY.COLUMN. `row` is the size of any column whose values are over 16 bytes.
table table_new(const char *ground, const char *query, layout layout, size_t count, size_t row);

size_t stride(const table *table, size_t size);

// A column that is filled from a file, and must stay so.
float *input(table *table, const char *file);

// A column that is filled from a file, and must end as the answer.
float *in_place(table *table, const char *file, const char *answer);

// A column of values of `size` bytes, which must end as the answer.
void *output(table *table, const char *answer, size_t size);

// Compares every column and the query's count with Rust's, and frees the table.
void expect_table(table *table, size_t counted);

// Initialisers for the column types.
#define IN(t, file) {input(t, file), stride(t, 4)}
#define IN3(t, x, y, z) {input(t, x), input(t, y), input(t, z), stride(t, 4)}
#define OUT(t, answer, size) {output(t, answer, size), stride(t, size)}
#define OUT3(t, x, y, z) {output(t, x, 4), output(t, y, 4), output(t, z, 4), stride(t, 4)}

#endif
