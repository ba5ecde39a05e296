/* weft run. */
#include "cli/command.h"

#define SHADER(body) \
    "echo 'enable subgroups; @group(0) @binding(0) var<storage, read_write> b: array<i32>;" \
    "@group(1) @binding(2) var<uniform> scale: f32; @compute @workgroup_size(4)" \
    "fn main(@builtin(global_invocation_id) id: vec3u) { let i = id.x; " body " }' | weft run - "

static void prints_writable_buffers(void **state)
{
    (void)state;
    assert_string_equal(
        succeeds(SHADER("b[i] = i32(f32(b[i]) * scale);") "--buffer 0:0=3,-1,0x10,010 --buffer 1:2=2.5 --buffer 7:7=1")
            .data,
        "0:0=7,-2,40,25\n");
    assert_string_equal(succeeds(SHADER("b[i] = i32(i);") "--buffer 0:0=9*9 --workgroups 2").data,
                        "0:0=0,1,2,3,4,5,6,7,9\n");
}

static void subgroups_have_the_size_asked_for(void **state)
{
    (void)state;
    assert_string_equal(succeeds(SHADER("b[i] = subgroupAdd(b[i]);") "--buffer 0:0=1,2,3,4").data, "0:0=10,10,10,10\n");
    assert_string_equal(succeeds(SHADER("b[i] = subgroupAdd(b[i]);") "--buffer 0:0=1,2,3,4 --subgroup-size 2").data,
                        "0:0=3,3,7,7\n");
}

static void mistakes_are_named(void **state)
{
    (void)state;
    fails(SHADER("b[i] = 1;"), 2, "uses 'b' at 0:0, and no buffer was given");
    fails(SHADER("b[i] = 1;") "--buffer 0:0=1,x", 2, "--buffer needs");
    fails(SHADER("b[i] = 1;") "--buffer 0:0=1 --subgroup-size 65", 2, "from 1 to 64");
    fails(SHADER("b[i] = 1;") "--buffer 0:0=1 --workgroups 1,0", 2, "positive");
    fails(SHADER("while b[0] == 1 {}") "--buffer 0:0=1 --step-limit 1000", 1, "step limit");
    fails("weft run lit.wgsl", 1, "only a compute entry point");
}

int main(void)
{
    const struct CMUnitTest tests[] = {command_test(prints_writable_buffers),
                                       command_test(subgroups_have_the_size_asked_for),
                                       command_test(mistakes_are_named)};
    return cmocka_run_group_tests_name("weft run", tests, NULL, NULL);
}
