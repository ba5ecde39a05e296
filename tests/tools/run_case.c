/* run_case CASE SPIRV: runs a translation of a case on lavapipe, and fails unless it gives the case's answer. */
#include <stdio.h>

#include "support/cases.h"

enum { MOST_WORDS = 1 << 18 };

static void gives_the_answer(void **state)
{
    static Case known;
    static uint32_t code[MOST_WORDS];
    char **paths = *state;
    case_load(&known, paths[0]);
    FILE *file = fopen(paths[1], "rb");
    assert_non_null(file);
    size_t size = fread(code, 1, sizeof code, file);
    fclose(file);
    assert_in_range(size, 1, sizeof code - 1);
    case_run(&known, code, size);
}

int main(int count, char **arguments)
{
    if (count != 3) {
        fputs("usage: run_case CASE SPIRV\n", stderr);
        return 2;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(gives_the_answer, arguments + 1)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
