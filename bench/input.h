/* What the measuring programs share. Any failure ends the program. */
#ifndef WEFT_BENCH_INPUT_H
#define WEFT_BENCH_INPUT_H

#include "weft.h"

_Noreturn void die(const char *subject, const char *cause);

/* The caller frees the data. */
weft_source load_source(const char *path);

void translate(weft_context *weft, const weft_source *source, weft_language language);

#endif
