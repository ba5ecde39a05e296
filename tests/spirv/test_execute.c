/* Runs each piece of assembly on lavapipe as it is, which gives the answer, and then again after Weft. A piece that
 * some lavapipe or spirv-val refuses has its answers written in it. */
#include <stdlib.h>

#include "spirv/assembly.h"
#include "support/gpu.h"

enum { INVOCATIONS = 16, LONG_SWITCH = 1200 };

typedef struct Answers {
    uint32_t words[INVOCATIONS];
} Answers;

static Answers run(Blob spirv)
{
    Answers answers;
    for (uint32_t i = 0; i < INVOCATIONS; i++)
        answers.words[i] = i;
    GpuBinding buffer = {.type = GPU_STORAGE, .data = &answers, .size = sizeof answers};
    gpu_compute(&(GpuCompute){.shader = {spirv.data, spirv.size}, .resources = {&buffer, 1}});
    return answers;
}

static void assert_answers(Blob spirv, const Answers *expected)
{
    Answers actual = run(spirv);
    for (uint32_t i = 0; i < INVOCATIONS; i++)
        assert_int_equal(actual.words[i], expected->words[i]);
}

static Answers answers_of(const char *piece, Blob source)
{
    char *list = strstr(piece, "; answers:");
    if (!list)
        return run(source);
    Answers answers;
    list += strlen("; answers:");
    for (uint32_t i = 0; i < INVOCATIONS; i++)
        answers.words[i] = (uint32_t)strtoul(list, &list, 10);
    return answers;
}

static void keeps_its_answers(void **state)
{
    Blob source = assemble(framed(*state));
    Answers expected = answers_of(*state, source);
    assert_answers(keep_output(translate_blob(source, WEFT_SPIRV)), &expected);
    assert_answers(translated(keep_output(translate_blob(source, WEFT_WGSL)).data, WEFT_SPIRV), &expected);
}

/* Each case falls into the next. There are more than constructs may nest, and no phi may become a variable. */
static void fallthrough_stays_flat(void **state)
{
    (void)state;
    Text text = {.arena = scratch_arena()};
    text_string(&text, "OpSelectionMerge %m None\nOpSwitch %x %m");
    for (uint32_t i = 0; i < LONG_SWITCH; i++)
        text_format(&text, " %u %%case%u", i, i);
    text_string(&text, "\n%case0 = OpLabel\n%v0 = OpIAdd %u %x %c1\n");
    for (uint32_t i = 1; i < LONG_SWITCH; i++)
        text_format(&text,
                    "OpBranch %%case%u\n%%case%u = OpLabel\n%%p%u = OpPhi %%u %%x %%entry %%v%u %%case%u\n"
                    "%%v%u = OpIAdd %%u %%p%u %%c1\n",
                    i, i, i, i - 1, i - 1, i, i);
    text_format(&text, "OpReturnValue %%v%u\n%%m = OpLabel\nOpReturnValue %%x", LONG_SWITCH - 1);
    const char *ir = keep_output(translate_blob(assemble(framed(text_finish(&text))), WEFT_IR)).data;
    const char *variable = strstr(ir, "= var");
    assert_non_null(variable);
    assert_null(strstr(variable + 1, "= var"));
}

static int run_pieces(const char *file)
{
    Pieces pieces = load_pieces(file);
    struct CMUnitTest *tests = NEW(scratch_arena(), struct CMUnitTest, pieces.count);
    for (uint32_t i = 0; i < pieces.count; i++)
        tests[i] = (struct CMUnitTest){.name = pieces.items[i].name,
                                       .test_func = keeps_its_answers,
                                       .initial_state = (void *)pieces.items[i].text};
    return _cmocka_run_group_tests(file, tests, pieces.count, NULL, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(fallthrough_stays_flat)};
    int failed = run_pieces("flow.spvasm");
    failed += run_pieces("operations.spvasm");
    return failed + cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
