#include "table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"

enum { UNTOUCHED = 0xa5 };

static unsigned char *untouched(size_t size) {
    unsigned char *bytes = malloc(size);
    CHECK(bytes);
    return memset(bytes, UNTOUCHED, size);
}

table table_new(const char *ground, const char *query, layout layout, size_t count, size_t row) {
    table made = {.layout = layout, .count = count, .struct_size = 132 + row};
    snprintf(made.name, sizeof made.name, "%s.%s", ground, query);
    if (layout == STRUCTS) made.structs = untouched(count * made.struct_size);
    return made;
}

size_t stride(const table *table, size_t size) { return table->layout == STRUCTS ? table->struct_size : size; }

void *output(table *table, const char *answer, size_t size) {
    table_column column = {.size = size};
    snprintf(column.answer, sizeof column.answer, "%s.%s", table->name, answer);
    column.first = table->layout == STRUCTS ? table->structs + table->used : untouched(table->count * size);
    table->used += (size + 3) / 4 * 4;
    CHECK(table->used <= table->struct_size && table->column_count < 32);
    table->columns[table->column_count++] = column;
    return column.first;
}

float *in_place(table *table, const char *file, const char *answer) {
    float *first = output(table, answer, 4), *values = read_file(file, NULL);
    for (size_t lane = 0; lane < table->count; lane++) first[lane * stride(table, 4) / 4] = values[lane];
    free(values);
    return first;
}

float *input(table *table, const char *file) {
    float *first = in_place(table, file, "");
    strcpy(table->columns[table->column_count - 1].answer, file);
    return first;
}

// Compares a column, and wipes it.
static void expect_column(const table *table, const table_column *column) {
    size_t size;
    unsigned char *expected = read_file(column->answer, &size);
    CHECK(size >= table->count * column->size);
    for (size_t lane = 0; lane < table->count; lane++) {
        unsigned char *value = column->first + lane * stride(table, column->size);
        if (memcmp(value, expected + lane * column->size, column->size) != 0) {
            fail("%s, in layout %d: C differs from Rust at unit %zu", column->answer, (int)table->layout, lane);
        }
        memset(value, UNTOUCHED, column->size);
    }
    free(expected);
}

void expect_table(table *table, size_t counted) {
    char name[80];
    snprintf(name, sizeof name, "%s.count", table->name);
    expect_bytes(name, &counted, sizeof counted);
    for (size_t index = 0; index < table->column_count; index++) {
        expect_column(table, &table->columns[index]);
        if (table->layout == ARRAYS) free(table->columns[index].first);
    }
    for (size_t at = 0; table->structs && at < table->count * table->struct_size; at++) {
        if (table->structs[at] != UNTOUCHED) fail("%s: byte %zu is in no column, but was written", table->name, at);
    }
    free(table->structs);
}
