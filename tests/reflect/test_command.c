/* `weft reflect`. Its JSON is a promise: every_key.json may gain keys, and must never lose or change one. */
#include "support/check.h"
#include "support/shell.h"

static const char shader[] = "@group(0) @binding(1) var<uniform> tint: vec4f;"
                             "@fragment fn main() -> @location(0) vec4f { return tint; }";

static const char *output_of(const char *line)
{
    Outcome outcome = shell(line);
    assert_string_equal(outcome.err.data, "");
    assert_int_equal(outcome.status, 0);
    return outcome.out.data;
}

static void keys_and_words_stay(void **state)
{
    (void)state;
    assert_string_equal(output_of("weft reflect \"$ROOT/tests/reflect/every_key.ir\""),
                        project_text("tests/reflect/every_key.json"));
}

static void names_stay_text(void **state)
{
    (void)state;
    save_text("odd.ir", "weft-ir 1 fn &f () -> void { return }"
                        "entry fragment \"a\\22\\5c\\0a\\1b\\ff\\c3\\a9\\ed\\a0\\80\" &f");
    assert_contains(output_of("weft reflect odd.ir"),
                    "\"a\\\"\\\\\\n\\u001b\xef\xbf\xbd\xc3\xa9\xef\xbf\xbd\xef\xbf\xbd\xef\xbf\xbd\"");
}

static void options_reach_the_target(void **state)
{
    (void)state;
    save_text("tint.wgsl", shader);
    const char *json = output_of("weft reflect - -f spirv --remap 0:1=2:7 <tint.wgsl | tr -d '\\t\\n'");
    assert_contains(json, "\"source\":{\"name\":\"tint\",\"kind\":\"uniform-buffer\",\"group\":0,\"binding\":1,");
    assert_contains(json, "\"targets\":[{\"name\":\"tint\",\"kind\":\"uniform-buffer\",\"group\":2,\"binding\":7,");
}

static void files_and_folders(void **state)
{
    (void)state;
    output_of("mkdir in");
    save_text("in/tint.wgsl", shader);
    output_of("weft reflect in/tint.wgsl -o one.json && weft reflect -f wgsl --out-dir out in");
    assert_contains(load_blob("one.json").data, "uniform-buffer");
    assert_same_blob(load_blob("out/tint.json"), load_blob("one.json"));
}

static void mistakes_give_no_json(void **state)
{
    static const struct {
        const char *arguments, *message;
        int status;
    } mistakes[] = {
        {"bad.wgsl", "bad.wgsl:1:", 1},
        {"tint.wgsl -e other", "no entry point 'other'", 2},
        {"tint.wgsl bad.wgsl", "several inputs need --out-dir", 2},
        {"tint.wgsl --remap 0:1", "--remap needs", 2},
        {"tint.wgsl --remap 0:1=2", "--remap needs", 2},
        {"tint.wgsl --remap 0:-1=2:2", "--remap needs", 2},
        {"tint.wgsl --remap 0:1=2:4294967296", "--remap needs", 2},
        {"tint.wgsl --push-constants 1:2:3", "--push-constants needs", 2},
        {"tint.wgsl --sampler-offset 16", "--sampler-offset needs", 2},
        {"tint.wgsl --texel-format rgba8unorm", "--texel-format needs", 2},
        {"tint.wgsl --texel-format 0:0=rgba8norm", "did you mean 'rgba8unorm'", 2},
    };
    (void)state;
    save_text("tint.wgsl", shader);
    save_text("bad.wgsl", "fn");
    for (uint32_t i = 0; i < COUNT_OF(mistakes); i++) {
        Outcome outcome = shell(formatted("weft reflect %s", mistakes[i].arguments));
        assert_contains(outcome.err.data, mistakes[i].message);
        assert_int_equal(outcome.status, mistakes[i].status);
        assert_int_equal(outcome.out.size, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_folder(keys_and_words_stay),      test_in_folder(names_stay_text),
        test_in_folder(options_reach_the_target), test_in_folder(files_and_folders),
        test_in_folder(mistakes_give_no_json),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
