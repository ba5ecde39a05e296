/* What weft.h promises of its functions and structs. */
#include <pthread.h>

#include "support/check.h"
#include "support/shell.h"

static weft_source source_of(const char *text)
{
    return (weft_source){.data = text, .size = strlen(text), .name = "test"};
}

static void the_header_serves_cpp(void **state)
{
    (void)state;
    save_text("host.cpp",
              "#include <weft.h>\n"
              "bool works() { weft_source s{}; return weft_check(weft_create(nullptr), &s).status == WEFT_OK; }\n");
    Outcome outcome =
        shell("c++ -std=c++11 -Wall -Wextra -pedantic -Werror -I\"$ROOT/include\" -c host.cpp && nm -u host.o");
    assert_string_equal(outcome.err.data, "");
    assert_contains(outcome.out.data, "U weft_read_sized\n");
}

static void languages_are_found_by_name_and_path(void **state)
{
    (void)state;
    assert_int_equal(weft_language_from_name("WGSL"), WEFT_WGSL);
    assert_int_equal(weft_language_from_name("spirv"), WEFT_SPIRV);
    assert_int_equal(weft_language_from_name("wgs"), WEFT_AUTO);
    assert_int_equal(weft_language_from_name(NULL), WEFT_AUTO);
    assert_int_equal(weft_language_from_path("a.wgsl/b.SPV"), WEFT_SPIRV);
    assert_int_equal(weft_language_from_path("a.wgsl/b"), WEFT_AUTO);
    assert_string_equal(weft_language_extension(WEFT_IR), ".ir");
    assert_null(weft_language_extension((weft_language)1000));
    assert_string_equal(weft_status_name(WEFT_OUT_OF_MEMORY), "out of memory");
    assert_string_equal(weft_version(), WEFT_VERSION);
}

static void a_failure_has_a_message_and_no_output(void **state)
{
    (void)state;
    weft_source source = source_of("const a = 1;\nconst b = aa;");
    weft_result result = weft_translate(test_context(), &source, NULL);
    assert_true(result.status == WEFT_INVALID && !result.data && !result.size);
    const weft_diagnostic *error = result.diagnostics;
    assert_true(error->severity == WEFT_ERROR && error->line == 2 && error->column == 11);
    assert_string_equal(result.message, formatted("test:2:11: error: %s\nconst b = aa;\n          ^\n", error->text));
    weft_module *module = (weft_module *)&source;
    assert_int_equal(weft_read(test_context(), &source, &module).status, WEFT_INVALID);
    assert_null(module);
}

static void a_wrong_call_is_a_bad_option(void **state)
{
    (void)state;
    weft_source source = source_of(project_text("examples/blur.wgsl"));
    const struct {
        weft_target target;
        const char *message;
    } cases[] = {
        {{.language = (weft_language)1000}, "no language number 1000"},
        {{.entry_point = "main"}, "no entry point 'main'; it has blur"},
        {{.overrides = &(weft_override){"size", 1}, .override_count = 1}, "no override 'size'; it has radius"},
        {{.overrides = &(weft_override){"radius", 3e9}, .override_count = 1}, "does not fit in i32"},
        {{.override_count = 1}, "no override ''"},
        {{.flags = (uint64_t)1 << 63}, "newer than this library"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        weft_result result = weft_translate(test_context(), &source, &cases[i].target);
        assert_int_equal(result.status, WEFT_BAD_OPTION);
        assert_contains(result.message, cases[i].message);
    }
    assert_int_equal(weft_write(test_context(), NULL, NULL).status, WEFT_BAD_OPTION);
    assert_int_equal(weft_check(test_context(), &(weft_source){.size = 1}).status, WEFT_BAD_OPTION);
    assert_int_equal(weft_check(test_context(), &(weft_source){.reserved = 1}).status, WEFT_BAD_OPTION);
    assert_int_equal(weft_check(NULL, &source).status, WEFT_OUT_OF_MEMORY);
    weft_release(NULL);
    weft_destroy(NULL);
}

/* Each struct is an allocation of its own, so that ASan sees a step past its end. */
static void an_older_caller_has_smaller_structs(void **state)
{
    (void)state;
    const size_t source_size = offsetof(weft_source, name), target_size = offsetof(weft_target, entry_point),
                 result_size = offsetof(weft_result, message);
    const char *text = project_text("examples/lit.wgsl");
    Blob expected = translated(text, WEFT_IR);
    weft_source source = source_of(text);
    void *older_result = arena_allocate(scratch_arena(), result_size);
    weft_translate_sized(test_context(), arena_copy(scratch_arena(), &source, source_size), source_size,
                         arena_copy(scratch_arena(), &(weft_target){.language = WEFT_IR}, target_size), target_size,
                         older_result, result_size);
    weft_result result = {.message = ""};
    memcpy(&result, older_result, result_size);
    assert_same_blob(keep_output(result), expected);
}

static void a_newer_caller_has_larger_structs(void **state)
{
    (void)state;
    weft_source source = source_of(project_text("examples/lit.wgsl"));
    struct {
        weft_target known;
        uint64_t added;
    } target = {0};
    struct {
        weft_result known;
        uint64_t added;
    } result = {.added = 1};
    for (target.added = 0; target.added < 2; target.added++) {
        weft_translate_sized(test_context(), &source, sizeof source, &target.known, sizeof target, &result.known,
                             sizeof result);
        assert_int_equal(result.known.status, target.added ? WEFT_BAD_OPTION : WEFT_OK);
        assert_int_equal(result.added, 0);
    }
}

static void a_source_needs_no_terminator_and_is_not_kept(void **state)
{
    (void)state;
    Blob file = load_blob(WEFT_SOURCE_DIR "/examples/sum.wgsl");
    const char *text = file.data;
    size_t size = file.size - 1;
    char *exact = (char *)arena_allocate(scratch_arena(), size + 1) + 1;
    weft_module *module;
    weft_read(test_context(), &(weft_source){.data = memcpy(exact, text, size), .size = size}, &module);
    memset(exact, '?', size);
    Blob expected = translated(text, WEFT_SPIRV);
    assert_same_blob(keep_output(weft_write(test_context(), module, NULL)), expected);
    weft_release(module);
}

static const weft_target targets[] = {
    {.language = WEFT_SPIRV},
    {.entry_point = "shade", .overrides = &(weft_override){"alpha_cutoff", 0.25}, .override_count = 1},
    {.language = WEFT_IR},
    {.entry_point = "place"},
    {.language = WEFT_IR, .overrides = &(weft_override){"0", 0.75}, .override_count = 1},
    {.flags = WEFT_NO_BOUNDS_CHECKS},
};

typedef struct Writing {
    const weft_module *module;
    Blob expected[COUNT_OF(targets)];
} Writing;

/* Returns NULL if some output was wrong. */
static void *write_every_target(void *argument)
{
    const Writing *writing = argument;
    weft_context *context = weft_create(NULL);
    bool is_right = true;
    for (uint32_t i = 0; i < 10 * COUNT_OF(targets); i++) {
        Blob expected = writing->expected[i % COUNT_OF(targets)];
        weft_result result = weft_write(context, writing->module, &targets[i % COUNT_OF(targets)]);
        is_right &= result.size == expected.size && !memcmp(result.data, expected.data, expected.size);
    }
    weft_destroy(context);
    return is_right ? argument : NULL;
}

static void one_module_serves_many_targets_and_threads(void **state)
{
    (void)state;
    weft_source source = source_of(project_text("examples/lit.wgsl"));
    weft_module *module;
    assert_int_equal(weft_read(test_context(), &source, &module).status, WEFT_OK);
    Writing writing = {.module = module};
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        writing.expected[i] = keep_output(weft_translate(test_context(), &source, &targets[i]));
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, write_every_target, &writing), 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *verdict;
        pthread_join(threads[i], &verdict);
        assert_non_null(verdict);
    }
    weft_release(module);
}

static void writing_never_changes_a_module(void **state)
{
    (void)state;
    Texts shaders = project_shaders();
    array_for (const char *const, shader, &shaders) {
        weft_source source = source_of(*shader);
        weft_module *module;
        weft_read(test_context(), &source, &module);
        for (int i = 0; i < 4; i++) {
            weft_target target = {.language = i % 2 ? WEFT_IR : WEFT_SPIRV};
            Blob expected = translated(*shader, target.language);
            assert_same_blob(keep_output(weft_write(test_context(), module, &target)), expected);
        }
        weft_release(module);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_folder(the_header_serves_cpp),
        cmocka_unit_test(languages_are_found_by_name_and_path),
        cmocka_unit_test(a_failure_has_a_message_and_no_output),
        cmocka_unit_test(a_wrong_call_is_a_bad_option),
        cmocka_unit_test(an_older_caller_has_smaller_structs),
        cmocka_unit_test(a_newer_caller_has_larger_structs),
        cmocka_unit_test(a_source_needs_no_terminator_and_is_not_kept),
        cmocka_unit_test(one_module_serves_many_targets_and_threads),
        cmocka_unit_test(writing_never_changes_a_module),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
