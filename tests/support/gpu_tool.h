/* Runs Khronos's tools on shaders held in memory. */
#ifndef WEFT_TESTS_GPU_TOOL_H
#define WEFT_TESTS_GPU_TOOL_H

#include <stddef.h>

/* Runs a program from PATH with `input` as its standard input, and fails the test unless it succeeds. `arguments` ends
 * with NULL. Returns the size of its standard output, which must fit `output`. */
size_t filter_through(const char *const *arguments, const void *input, size_t input_size, void *output,
                      size_t capacity);

#endif
