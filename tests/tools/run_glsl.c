/* run_glsl VERSION CASE SOURCE [CASE SOURCE]...: writes each source as GLSL, and runs it. One that the version or
 * llvmpipe cannot hold is run as Vulkan's GLSL instead. Prints a line for each: `right`, a tab, and the version. A
 * wrong answer ends the program. */
#include <stdio.h>

#include "support/gl.h"
#include "support/shell.h"

static void gives_the_answers(void **state)
{
    static Case known;
    char **arguments = *state;
    for (char **pair = arguments + 1; *pair; pair += 2) {
        case_load(&known, pair[0]);
        Blob source = strcmp(pair[0], pair[1]) ? load_blob(pair[1]) : (Blob){known.text, known.size};
        bool has_run = case_run_as_glsl(&known, source, strcmp(*arguments, "default") ? *arguments : NULL);
        assert_true(has_run || case_run_as_glsl(&known, source, "vulkan"));
        printf("right\t%s\n", has_run ? *arguments : "vulkan");
        fflush(stdout);
    }
}

int main(int count, char **arguments)
{
    if (count < 4 || count % 2) {
        fputs("usage: run_glsl VERSION CASE SOURCE [CASE SOURCE]...\n", stderr);
        return 2;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(gives_the_answers, arguments + 1)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
