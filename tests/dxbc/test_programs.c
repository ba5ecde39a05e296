/* Control flow, memory and textures, run through both targets. */
#include <stdio.h>

#include "base/base.h"
#include "execute.h"

/* Four threads run the code, each with its number in r0.x. What r1.x then holds is the answer. */
static const struct {
    const char *code, *subroutines;
    int32_t answers[4];
} programs[] = {
    {"if_z r0.x; mov r1.x, l(5); else; ieq r1.x, r0.x, l(2); endif", "", {5, 0, -1, 0}},
    {"loop; uge r2.x, r1.y, r0.x; breakc_nz r2.x; iadd r1.y, r1.y, l(1); ieq r2.x, r1.y, l(2); continuec_nz r2.x;"
     "iadd r1.x, r1.x, r1.y; endloop",
     "",
     {0, 1, 1, 4}},
    {"mov r1.xy, l(1, 2, 0, 0); loop; breakc_z r0.x; mov r1.xy, r1.yx; iadd r0.x, r0.x, l(-1); endloop",
     "",
     {1, 2, 1, 2}},
    {"ult r1.x, r0.x, l(2); loop; breakc_z r0.x; and r1.x, r1.x, l(6); iadd r0.x, r0.x, l(-1); endloop",
     "",
     {-1, 6, 0, 0}},
    {"switch r0.x; case l(0); case l(3); mov r1.x, l(7); break; default; mov r1.x, l(8); break; mov r1.x, l(9); "
     "endswitch",
     "",
     {7, 8, 8, 7}},
    {"switch r0.x; case l(1); iadd r1.x, r1.x, l(1); default; iadd r1.x, r1.x, l(10); breakc_z r0.x; case l(2);"
     "iadd r1.x, r1.x, l(100); endswitch",
     "",
     {10, 111, 100, 110}},
    {"switch r0.x; case l(0); mov r1.x, l(1); case l(1); iadd r1.x, r1.x, l(10); break; case l(5); case l(2); mov "
     "r1.x, l(2);"
     "if_z r0.x; break; endif; case l(7); iadd r1.x, r1.x, l(20); break; default; mov r1.x, l(3); endswitch",
     "",
     {11, 10, 22, 3}},
    {"loop; iadd r1.x, r1.x, l(1); switch r1.x; case l(1); continue; case l(2); break; endswitch; ult r2.x, r0.x, r1.x;"
     "breakc_nz r2.x; endloop",
     "",
     {2, 2, 3, 4}},
    {"call l0; callc_nz r0.x, l0",
     "label l0; iadd r1.x, r1.x, l(1); ieq r2.x, r0.x, l(2); retc_nz r2.x; iadd r1.x, r1.x, l(10); ret",
     {11, 22, 2, 22}},
    {"dcl_function_table 4, 1, 1; dcl_function_table 5, 1, 0; dcl_interface 0, 1, 0x10002, 4, 5; fcall 0, fp0[0]",
     "label fb0; mov r1.x, l(1); ret; label fb1; iadd r1.x, r0.x, this[0].y; ret",
     {0, 1, 2, 3}},
    {"icb 5, 0, 0, 0, 6, 0, 0, 0; mov r1.x, icb[r0.x + 0].x", "", {5, 6, 0, 0}},
    {"dcl_indexableTemp 0, 2, 4; mov x0[0].xy, l(3); mov x0[1].x, l(4); mov x0[r0.x + 1].x, l(9); iadd r1.x, x0[r0.x + "
     "0].x, x0[1].x",
     "",
     {12, 8, 4, 4}},
    {"dcl_constantbuffer !1 cb0[2]; iadd r1.x, cb0[r0.x + 0].y, cb0[2].x", "", {2, 6, 0, 0}},
    {"dcl_resource_structured t0, 12; ld_structured r1.x, r0.x, l(4), t0.y", "", {3, 6, 0, 0}},
    {"dcl_resource_raw t0; imad r0.x, r0.x, l(4), l(16); ld_raw r1.xy, r0.x, t0.yx; imad r1.x, r1.x, l(10), r1.y",
     "",
     {65, 76, 87, 8}},
    {"dcl_resource_raw t0; ld_raw_s r1.x, r1.y, l(4), t0.x; bufinfo r1.z, t0.x; iadd r1.x, r1.x, r1.z; iadd r1.x, "
     "r1.x, r1.y",
     "",
     {33, 33, 33, 33}},
    {"mov r1.x, l(1); store_structured u0.x, l(4), l(0), l(7); imm_atomic_iadd r2.x, u0, l(9, 0, 0, 0), l(1); iadd "
     "r1.x, r1.x, r2.x",
     "",
     {1, 1, 1, 1}},
    {"dcl_tgsm_raw g0, 8; store_raw g0.xy, l(0), l(0); sync !3; iadd r2.x, r0.x, l(-2); atomic_imin g0, l(0), r2.x;"
     "atomic_umax g0, l(4), r0.x; sync !3; ld_raw r1.xy, l(0), g0.xy; imad r1.x, r1.y, l(10), r1.x",
     "",
     {28, 28, 28, 28}},
    {"mov r0.y, l(0); imm_atomic_cmp_exch r1.x, u0, r0.xy, l(0), l(5); imm_atomic_exch r1.x, u0, r0.xy, l(6)",
     "",
     {5, 5, 5, 5}},
    {"if_z r0.x; imm_atomic_alloc r1.x, u0; imm_atomic_consume r2.x, u0; imm_atomic_consume r2.x, u0;"
     "imad r1.x, r1.x, l(10), r2.x; endif",
     "",
     {54, 0, 0, 0}},
    {"dcl_resource !8 t1, 0x5555; ld r1.x, r0.xyyy, t1.y; ftoi r1.x, r1.x", "", {2, 4, 0, 0}},
    {"dcl_resource !8 t1, 0x5555; ld +0x1e01 r1.x, r0.xyyy, t1.x; ftoi r1.x, r1.x", "", {0, 1, 3, 0}},
    {"dcl_resource !8 t1, 0x5555; ld r1.x, r0.yyyx, t1.x; ftoi r1.x, r1.x", "", {1, 13, 0, 0}},
    {"dcl_resource !8 t1, 0x5555; resinfo !2 r2.xyz, r0.x, t1.xzw; imad r1.x, r2.x, l(10), r2.y;"
     "imad r1.x, r1.x, l(10), r2.z",
     "",
     {232, 132, 2, 2}},
    {"dcl_resource !8 t1, 0x5555; mov r0.y, l(1); ld r1.x, r0.yzzx, t1.x; ftoi r1.x, r1.x", "", {3, 0, 0, 0}},
    {"mov r1.x, l(3); store_structured u0.x, r0.x, l(0), r1.x; retc_z r0.x; mov r1.x, l(4)", "", {3, 4, 4, 4}},
    {"dcl_resource !8 t1, 0x5555; dcl_sampler s0; utof r0.x, r0.x; add r0.x, r0.x, l(0.5); sample_l r1.x, r0.yyx, "
     "t1.y, s0, l(0);"
     "ftoi r1.x, r1.x",
     "",
     {2, 10, 10, 10}},
};

static void run_program(uint32_t index, weft_language through)
{
    char text[2048];
    (void)snprintf(text, sizeof text,
                   "cs_5_0; dcl_uav_structured u0, 4; dcl_temps 3; dcl_thread_group 4, 1, 1; mov r0.x, vThreadID.x; %s;"
                   "store_structured u0.x, vThreadID.x, l(0), r1.x; ret; %s",
                   programs[index].code, programs[index].subroutines);
    uint32_t words[8] = {1, 2, 3, 4, 5, 6, 7, 8}, counter = 5;
    int32_t answers[4] = {0};
    float texels[18] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18};
    GpuImage image = {.format = VK_FORMAT_R32G32_SFLOAT, .shape = GPU_2D_ARRAY, .width = 2, .layers = 3, .levels = 2};
    const GpuBinding bindings[] = {
        {.binding = BINDING_U0, .data = answers, .size = sizeof answers},
        {.binding = BINDING_COUNTER0, .data = &counter, .size = sizeof counter},
        {.type = GPU_UNIFORM, .data = words, .size = sizeof words},
        {.binding = BINDING_T0, .data = words, .size = sizeof words},
        {.binding = BINDING_T0 + 1, .type = GPU_SAMPLED_IMAGE, .data = texels, .size = sizeof texels, .image = image},
        {.binding = BINDING_S0, .type = GPU_SAMPLER}};
    run_assembly(text, (weft_target){.language = through}, bindings, COUNT_OF(bindings));
    if (memcmp(answers, programs[index].answers, sizeof answers) != 0)
        fail_msg("%s\ngives %d, %d, %d, %d", programs[index].code, answers[0], answers[1], answers[2], answers[3]);
}

static void through_spirv(void **state)
{
    (void)state;
    for (uint32_t i = 0; i < COUNT_OF(programs); i++)
        run_program(i, WEFT_SPIRV);
}

static void through_wgsl(void **state)
{
    (void)state;
    for (uint32_t i = 0; i < COUNT_OF(programs); i++)
        run_program(i, WEFT_WGSL);
}

static void every_instruction_has_run(void **state)
{
    (void)state;
    assert_suite_has_run(SUITE_PROGRAMS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(through_spirv), cmocka_unit_test(through_wgsl),
                                       cmocka_unit_test(every_instruction_has_run)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
