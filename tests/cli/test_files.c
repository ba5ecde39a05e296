/* Folders, threads, and what happens to files that are already there. */
#include "command.h"

static void a_folder_keeps_its_shape(void **state)
{
    (void)state;
    succeeds("mkdir -p in/deep/er in/.hidden && cp sum.wgsl in/SUM.WGSL && cp lit.wgsl in/deep/er/a.b.wgsl && "
             "cp bad.wgsl in/.hidden/ && touch in/notes.txt in/old.spv && ln -s .. in/deep/cycle");
    const char *listing = "in/out/SUM.spv\nin/out/blur.spv\nin/out/deep/er/a.b.spv\n";
    for (int round = 0; round < 2; round++) {
        fails("weft -f spirv --out-dir in/out blur.wgsl in/", 0, "weft: 3 files written\n");
        assert_string_equal(succeeds("find in/out -type f | LC_ALL=C sort").data, listing);
    }
    assert_same_blob(load_blob("in/out/deep/er/a.b.spv"), translated_file("lit.wgsl", WEFT_SPIRV));
    fails("mkdir empty && weft check empty", 2, "holds no shaders");
}

static void threads_give_the_same_files_and_one_failure_stops_nothing(void **state)
{
    (void)state;
    succeeds("for i in $(seq 20); do cp lit.wgsl lit$i.wgsl; done");
    fails("weft -f spirv --out-dir one -j 1 *.wgsl", 1, "1 of 24 files failed");
    fails("weft -f spirv --out-dir many -j 8 *.wgsl", 1, "bad.wgsl:2:11: error: ");
    assert_string_equal(succeeds("diff -r one many && ls -A many | grep -c .").data, "23\n");
}

static void no_output_replaces_a_source_or_another_output(void **state)
{
    (void)state;
    fails("cp sum.wgsl blur.WGSL && weft -f spirv --out-dir out blur.wgsl blur.WGSL", 2, "would both be written");
    fails("weft blur.wgsl -f ir -o ./blur.wgsl", 2, "would replace an input");
    fails("weft sum.wgsl -o blur.ir && weft -f ir --out-dir . blur.wgsl blur.ir", 2, "would replace an input");
    assert_same_blob(load_blob("blur.ir"), translated_file("sum.wgsl", WEFT_IR));
    succeeds("test ! -e out && cmp blur.wgsl \"$ROOT/examples/blur.wgsl\"");
}

static void a_failure_leaves_an_older_output_alone(void **state)
{
    (void)state;
    succeeds("mkdir out && echo older >out/a.spv");
    fails("weft bad.wgsl -o out/a.spv", 1, "error");
    fails("ulimit -f 1; weft lit.wgsl -o out/a.spv", 2, "cannot write 'out/a.spv'");
    assert_string_equal(succeeds("ls -A out && cat out/a.spv").data, "a.spv\nolder\n");
}

static void an_older_output_keeps_its_mode_and_its_links(void **state)
{
    (void)state;
    succeeds("echo older >real.spv && chmod 664 real.spv && ln -s real.spv link.spv");
    assert_string_equal(
        succeeds("umask 077; weft sum.wgsl -o link.spv && test -L link.spv && stat -c %a real.spv").data, "664\n");
    assert_same_blob(load_blob("real.spv"), translated_file("sum.wgsl", WEFT_SPIRV));
}

static void a_closed_pipe_is_an_error_and_not_a_signal(void **state)
{
    (void)state;
    save_text("long.wgsl", formatted("fn f(x: u32) { %s }", repeated("_ = x + x;", 20000)));
    assert_string_equal(shell("{ weft long.wgsl -f ir; echo $? >status; } | true; cat status").out.data, "2\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        command_test(a_folder_keeps_its_shape),
        command_test(threads_give_the_same_files_and_one_failure_stops_nothing),
        command_test(no_output_replaces_a_source_or_another_output),
        command_test(a_failure_leaves_an_older_output_alone),
        command_test(an_older_output_keeps_its_mode_and_its_links),
        command_test(a_closed_pipe_is_an_error_and_not_a_signal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
