// Assertions, and the files that tests/answers wrote to the current folder. A failure ends the program.

#ifndef CHECK_H
#define CHECK_H

#include <groundline.h>

#define CHECK(condition) ((condition) ? (void)0 : fail("%s:%d: %s", __FILE__, __LINE__, #condition))
#define OK(call) \
    ((call) == GROUNDLINE_OK ? (void)0 : fail("%s:%d: %s", __FILE__, __LINE__, groundline_last_error()))

// The call must give GROUNDLINE_ERROR_<code>, with these words in its message.
#define REFUSED(call, code, words) check_refusal(__FILE__, __LINE__, call, GROUNDLINE_ERROR_##code, words)

void fail(const char *format, ...);
void check_refusal(const char *file, int line, groundline_result found, groundline_result code, const char *words);

// The next of a seeded series of numbers, for one thread.
float uniform(float low, float high);

// A file's bytes, to free. `size` may be null.
void *read_file(const char *name, size_t *size);

// The file must hold exactly these bytes.
void expect_bytes(const char *name, const void *bytes, size_t size);

#endif
