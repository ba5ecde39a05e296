/* What the measuring programs share. A failure ends the program. */
#ifndef WEFT_BENCH_INPUT_H
#define WEFT_BENCH_INPUT_H

#include "weft.h"

__attribute__((noreturn)) void die(const char *subject, const char *cause);

/* The caller frees the data. */
weft_source load_source(const char *path);

/* Returns the output's size, or 0 if the target cannot express the shader. */
size_t translate(weft_context *weft, const weft_source *source, weft_language language);

#endif
