/* run_case CASE SPIRV [CASE SPIRV]...: runs translations of cases on lavapipe, and fails unless each gives its case's
 * answer. Each pair is a test, named after its SPIR-V. */
#include <stdio.h>

#include "support/cases.h"
#include "support/shell.h"

static void gives_the_answer(void **state)
{
    static Case known;
    char **paths = *state;
    case_load(&known, paths[0]);
    Blob code = load_blob(paths[1]);
    case_run(&known, code.data, code.size);
}

int main(int count, char **arguments)
{
    if (count < 3 || count % 2 == 0) {
        fputs("usage: run_case CASE SPIRV [CASE SPIRV]...\n", stderr);
        return 2;
    }
    size_t pairs = (size_t)count / 2;
    struct CMUnitTest *tests = arena_zeroed(scratch_arena(), pairs * sizeof *tests);
    for (size_t i = 0; i < pairs; i++)
        tests[i] = (struct CMUnitTest){arguments[2 * i + 2], gives_the_answer, NULL, NULL, arguments + 2 * i + 1};
    return _cmocka_run_group_tests("cases", tests, pairs, NULL, NULL) != 0;
}
