#include "check.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    _Exit(EXIT_FAILURE);
}

void check_refusal(const char *file, int line, groundline_result found, groundline_result code, const char *words) {
    if (found != code || !strstr(groundline_last_error(), words)) {
        fail("%s:%d: expected code %d with \"%s\", but got %d with \"%s\"", file, line, (int)code, words, (int)found,
             groundline_last_error());
    }
}

float uniform(float low, float high) {
    // Marsaglia's xorshift.
    static uint32_t state = 1;
    state ^= state << 13, state ^= state >> 17, state ^= state << 5;
    return low + (high - low) * (float)(state >> 8) / (1 << 24);
}

void *read_file(const char *name, size_t *size) {
    FILE *file = fopen(name, "rb");
    if (!file) fail("cannot open %s", name);
    CHECK(fseek(file, 0, SEEK_END) == 0);
    size_t length = (size_t)ftell(file);
    rewind(file);
    void *bytes = malloc(length);
    CHECK(length > 0 && bytes && fread(bytes, 1, length, file) == length);
    fclose(file);
    if (size) *size = length;
    return bytes;
}

void expect_bytes(const char *name, const void *bytes, size_t size) {
    size_t expected_size;
    unsigned char *expected = read_file(name, &expected_size);
    if (size != expected_size) fail("%s: Rust has %zu bytes, and C has %zu", name, expected_size, size);
    for (size_t at = 0; at < size; at++) {
        if (expected[at] != ((const unsigned char *)bytes)[at]) fail("%s: C differs from Rust at byte %zu", name, at);
    }
    free(expected);
}
