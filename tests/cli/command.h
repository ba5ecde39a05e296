/* The command's tests run in a folder that starts with three examples, and with bad.wgsl. */
#ifndef WEFT_TESTS_CLI_COMMAND_H
#define WEFT_TESTS_CLI_COMMAND_H

#include "support/check.h"
#include "support/shell.h"

int enter_example_folder(void **state);
#define command_test(test) cmocka_unit_test_setup_teardown(test, enter_example_folder, leave_empty_folder)

/* The line succeeds, with nothing on standard error. Returns its standard output. */
Blob succeeds(const char *line);
/* The line ends with this status, says this on standard error, and prints nothing else. */
void fails(const char *line, int status, const char *part);

/* What the library makes of a file. */
Blob translated_file(const char *path, weft_language language);

#endif
