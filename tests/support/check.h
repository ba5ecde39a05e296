/* What most tests need: cmocka, and translating a string. */
#ifndef WEFT_TESTS_CHECK_H
#define WEFT_TESTS_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "weft.h"

/* One context for the whole program. A result lasts until the next call on it. */
weft_context *test_context(void);

weft_result check_text(const char *text);
/* Fails the test, with the message, unless the translation succeeds. `target` may be NULL. */
weft_result translate_text(const char *text, const weft_target *target);

/* The text is refused with this status, and the message has this part. */
void assert_refused(const char *text, weft_status status, const char *part);
void assert_contains(const char *text, const char *part);

/* The whole of a tool's main: runs one test, whose state is the arguments after the tool's name, or prints `usage` if
 * there are none. */
int run_tool(CMUnitTestFunction test, char **arguments, const char *usage);

#endif
