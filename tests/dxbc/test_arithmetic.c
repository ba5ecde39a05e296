/* Every arithmetic instruction, run with the answers of chapter 22 of the Direct3D 11.3 Functional Specification. */
#include <math.h>
#include <stdio.h>

#include "execute.h"

#define ONES 0xffffffffu
#define NAN_ 0x7fc00000u
#define INF_ 0x7f800000u
#define SIGN 0x80000000u

enum { HALF = 0x3f000000, F1 = 0x3f800000, F1_5 = 0x3fc00000, F2 = 0x40000000, F2_5 = 0x40200000, F3 = 0x40400000 };
enum { F4 = 0x40800000, F6 = 0x40c00000, F8 = 0x41000000, D1 = 0x3ff00000, D2 = 0x40000000, D3 = 0x40080000 };

/* lavapipe is slow to compile a long shader. */
enum { BATCH = 8 };

/* The code reads r0 and writes r1.xy, which start as zero. */
typedef struct Row {
    const char *code;
    uint32_t in[4], out[2];
} Row;

#define ONE(name) name " r1.xy, r0.xy"
#define TWO(name) name " r1.xy, r0.xz, r0.yw"
#define WIDE(name) name " r1.x, r1.y, r0.x, r0.y"
#define DOUBLES(name) name " r1.xy, r0.xyxy, r0.zwzw"
#define COMPARED(name) name " r1.xy, r0.xyxy, r0.zwxy"

/* clang-format off */
static const Row exact[] = {
    {TWO("add"), {F1, F2, F2, F1 | SIGN}, {F3, F1}},          {"add r1.x, -r0.x, -|r0.y|", {F1, F2 | SIGN}, {F3 | SIGN}},
    {"add r1.x, -r0.x, r0.y", {F1, F3}, {F2}},                {TWO("mul"), {F2, F3, HALF, F4}, {F6, F2}},
    {"mul r1.xy, -r0.x, r0.yz", {F2, F3, F4}, {F6 | SIGN, F8 | SIGN}},
    {"mad r1.x, r0.x, r0.y, r0.z", {F2, F3, F2}, {F8}},       {TWO("div"), {F6, F2, F1, F2}, {F3, HALF}},
    {"dp2 r1.xy, r0.xy, r0.zw", {F1, F2, F2, F3}, {F8, F8}},  {"dp3 r1.x, r0.xyz, r0.xyz", {F1, F2, F1, F8}, {F6}},
    {"dp4 r1.x, r0.xyzw, r0.x", {F1, F2, F2, F3}, {F8}},      {ONE("frc"), {F2_5, F1_5 | SIGN}, {HALF, HALF}},
    {TWO("min"), {NAN_, F2, F3, NAN_}, {F2, F3}},             {TWO("max"), {NAN_, F2, F3, NAN_}, {F2, F3}},
    {TWO("min"), {F1, F2, F3, F2}, {F1, F2}},                 {TWO("max"), {F1, F2, F3, F2}, {F2, F3}},
    {ONE("mov_sat"), {NAN_, F2}, {0, F1}},                    {TWO("add_sat"), {HALF, 0, F1 | SIGN, 0}, {HALF, 0}},
    {ONE("round_ne"), {F2_5, F1_5}, {F2, F2}},                {ONE("round_ni"), {F2_5, F1_5 | SIGN}, {F2, F2 | SIGN}},
    {ONE("round_pi"), {F2_5, F1_5 | SIGN}, {F3, F1 | SIGN}},  {ONE("round_z"), {F2_5, F1_5 | SIGN}, {F2, F1 | SIGN}},
    {TWO("eq"), {F1, F1, NAN_, NAN_}, {ONES, 0}},             {TWO("ne"), {F1, F1, NAN_, NAN_}, {0, ONES}},
    {TWO("lt"), {F1, F2, NAN_, F1}, {ONES, 0}},               {TWO("ge"), {F1, F1, NAN_, F1}, {ONES, 0}},
    {TWO("ieq"), {3, 3, 3, 4}, {ONES, 0}},                    {TWO("ine"), {3, 3, 3, 4}, {0, ONES}},
    {TWO("ilt"), {ONES, 1, 1, 1}, {ONES, 0}},                 {TWO("ige"), {ONES, 1, 1, 1}, {0, ONES}},
    {TWO("ult"), {ONES, 1, 0, 1}, {0, ONES}},                 {TWO("uge"), {ONES, 1, 0, 1}, {ONES, 0}},
    {TWO("and"), {12, 10, ONES, 5}, {8, 5}},                  {TWO("or"), {12, 10, 0, 5}, {14, 5}},
    {TWO("xor"), {12, 10, ONES, 1}, {6, ~1u}},                {ONE("not"), {0, 5}, {ONES, ~5u}},
    {"ult r1.xy, r0.xy, r0.yx; and r1.xy, r1.xy, l(1.0)", {1, 2}, {F1, 0}},
    {"ult r1.xy, r0.xy, r0.yx; ieq r1.xy, r1.xy, l(0); iadd r1.xy, r1.xy, l(3)", {1, 2}, {3, 2}},
    {"ult r1.x, r0.x, r0.y; or r1.y, r1.x, l(4); not r1.x, r1.x", {2, 1}, {ONES, 4}},
    {TWO("iadd"), {ONES, 2, 3, 4}, {1, 7}},                   {"iadd r1.x, r0.x, -r0.y", {3, 5}, {0 - 2u}},
    {ONE("ineg"), {1, SIGN}, {ONES, SIGN}},                   {"imad r1.x, r0.x, r0.y, r0.z", {ONES, 3, 10}, {7}},
    {"umad r1.x, r0.x, r0.y, r0.z", {SIGN, 2, 10}, {10}},     {WIDE("imul"), {ONES, 2}, {ONES, 0 - 2u}},
    {WIDE("umul"), {ONES, 2}, {1, 0 - 2u}},                   {TWO("imin"), {ONES, 1, 3, 2}, {ONES, 2}},
    {TWO("imax"), {ONES, 1, 3, 2}, {1, 3}},                   {TWO("umin"), {ONES, 1, 3, 2}, {1, 2}},
    {TWO("umax"), {ONES, 1, 3, 2}, {ONES, 3}},                {WIDE("udiv"), {17, 5}, {3, 2}},
    {WIDE("udiv"), {17, 0}, {ONES, ONES}},                    {"udiv r0.x, r0.y, r0.x, r0.y; mov r1.xy, r0.xy", {17, 5}, {3, 2}},
    {WIDE("uaddc"), {ONES, 3}, {2, 1}},                       {WIDE("uaddc"), {4, 3}, {7, 0}},
    {WIDE("usubb"), {2, 3}, {ONES, 1}},                       {WIDE("usubb"), {3, 3}, {0, 0}},
    {TWO("ishl"), {1, 33, 3, 31}, {2, SIGN}},                 {TWO("ishr"), {SIGN, 63, 8, 32}, {ONES, 8}},
    {TWO("ushr"), {SIGN, 63, 8, 34}, {1, 2}},                 {ONE("countbits"), {ONES, 5}, {32, 2}},
    {ONE("bfrev"), {1, 6}, {SIGN, 0x60000000}},               {ONE("firstbit_hi"), {0x10000000, 0}, {3, ONES}},
    {ONE("firstbit_lo"), {24, 0}, {3, ONES}},                 {ONE("firstbit_shi"), {0xf7000000, ONES}, {4, ONES}},
    {"ubfe r1.xy, r0.xy, r0.z, r0.w", {36, 32, 40, 0xabcd}, {0xb, 0}},
    {"ubfe r1.x, r0.x, r0.y, r0.z", {16, 24, 0xab000000}, {0xab}},
    {"ubfe r0.xy, r0.yx, r0.x, r0.z; mov r1.xy, r0.xy", {4, 8, 0xabcd}, {0xbc, 0xc}},
    {"ibfe r1.xy, r0.xy, r0.z, r0.w", {4, 31, 8, 0x80000b00}, {0xfffffffb, 0xff80000b}},
    {"bfi r1.x, r0.x, r0.y, r0.z, r0.w", {36, 36, 0xf5, 0xffff}, {0xff5f}},
    {"bfi r1.x, r0.x, r0.y, r0.z, r0.w", {8, 28, 0xf5, 1}, {0x50000001}},
    {"msad r1.x, r0.x, r0.y, r0.z", {0x0a000502, 0x01ff0902, 100}, {113}},
    {ONE("ftoi"), {F2_5 | SIGN, NAN_}, {0 - 2u, 0}},          {ONE("ftoi"), {INF_, INF_ | SIGN}, {0x7fffffff, SIGN}},
    {ONE("ftou"), {F2_5, NAN_}, {2, 0}},                      {ONE("ftou"), {0x4f800000, F2 | SIGN}, {ONES, 0}},
    {ONE("itof"), {3, ONES}, {F3, F1 | SIGN}},                {ONE("utof"), {3, SIGN}, {F3, 0x4f000000}},
    {ONE("f32tof16"), {0x3f803fff, 0xc8000000}, {0x3c01, 0xfbff}},
    {ONE("f32tof16"), {0x347fffff, INF_}, {3, 0x7c00}},       {ONE("f16tof32"), {0xffff3c00, 0xc000}, {F1, F2 | SIGN}},
    {ONE("log"), {0, INF_}, {INF_ | SIGN, INF_}},             {ONE("rsq"), {0, INF_}, {INF_, 0}},
    {ONE("rcp"), {SIGN, INF_}, {INF_ | SIGN, 0}},             {TWO("div"), {F1, 0, F1 | SIGN, 0}, {INF_, INF_ | SIGN}},
    {"sqrt r1.x, r0.x; ne r1.x, r1.x, r1.x", {F1 | SIGN}, {ONES}},
    {"min r1.x, r0.x, l(2.0); max r1.y, l(2.0), r0.x", {NAN_}, {F2, F2}},
    {"udiv r1.x, r1.y, r0.x, l(0)", {17}, {ONES, ONES}},      {"ishl r1.x, r0.x, l(33); ishr r1.y, r0.y, l(63)", {1, SIGN}, {2, ONES}},
    {"ubfe r1.x, l(16), l(24), r0.x; ibfe r1.y, l(0), l(4), r0.x", {0xab000000}, {0xab, 0}},
    {"movc_sat r1.xy, r0.xy, r0.z, r0.w", {1, 0, NAN_, F2}, {0, F1}},
    {"movc r1.xy, r0.xy, r0.z, r0.w", {SIGN, 0, 7, 8}, {7, 8}},
    {"movc r1.x, r0.x, -r0.y, r0.z", {1, F2, F3}, {F2 | SIGN}},
    {"swapc r0.y, r0.z, r0.x, r0.y, r0.z; mov r1.xy, r0.yz", {1, 7, 8}, {8, 7}},
    {"swapc r1.x, r1.y, r0.x, r0.y, r0.z", {0, 7, 8}, {7, 8}}, {"check_access_fully_mapped r1.x, r0.x", {ONES}, {ONES}}};

static const Row approximate[] = {
    {ONE("sqrt"), {F4, F1}, {F2, F1}},   {ONE("rsq"), {F4, F1}, {HALF, F1}}, {ONE("rcp"), {F2, HALF}, {HALF, F2}},
    {ONE("exp"), {F3, 0}, {F8, F1}},     {ONE("log"), {F8, F4}, {F3, F2}},
    {"sincos r0.x, r1.y, r0.x; mov r1.x, r0.x", {0x3f060a92}, {HALF, 0x3f5db3d7}}};

static const Row doubles[] = {
    {DOUBLES("dadd"), {1, D1, 1, D1}, {1, D2}},   {DOUBLES("dmul"), {0, D3, 0, D2}, {0, 0x40180000}},
    {DOUBLES("dmax"), {1, D1, 0, D1}, {1, D1}},   {DOUBLES("dmin"), {1, D1, 0, D1}, {0, D1}},
    {DOUBLES("ddiv"), {0, D3, 0, D2}, {0, 0x3ff80000}}, {ONE("drcp"), {0, D2}, {0, 0x3fe00000}},
    {"dfma r1.xy, r0.xy, r0.zw, r0.xy", {0, D1, 0, D2}, {0, D3}},
    {COMPARED("deq"), {1, D1, 0, D1}, {0, ONES}}, {COMPARED("dne"), {1, D1, 0, D1}, {ONES, 0}},
    {COMPARED("dlt"), {0, D1, 1, D1}, {ONES, 0}}, {COMPARED("dge"), {0, D1, 1, D1}, {0, ONES}},
    {"dmov r1.xy, -r0.zw", {0, 0, 5, D2}, {5, D2 | SIGN}}, {ONE("dmov_sat"), {0, D3}, {0, D1}},
    {"dmovc r1.xy, r0.x, r0.zw, r0.xy", {1, D1, 7, D2}, {7, D2}},
    {"dmovc r1.zw, r0.yx, r0.xyzw, r0.zwxy; mov r1.xy, r1.zw", {1, 0, 7, D2}, {7, D2}},
    {"dtoi r1.x, r0.xy; dtou r1.y, r0.zw", {0, 0x7ff80000, 0xffc00000, 0x41efffff}, {0, 0xfffffffe}},
    {"dtof r1.xy, r0.xyzw", {0, D1, 0, D3}, {F1, F3}}, {ONE("ftod"), {F3}, {0, D3}},
    {"dtoi r1.xy, r0.xyzw", {0, D3 | SIGN, 0, 0x42000000}, {0 - 3u, 0x7fffffff}},
    {"dtou r1.xy, r0.xyzw", {0, D3 | SIGN, 0, D2}, {0, 2}},
    {ONE("itod"), {0 - 3u}, {0, D3 | SIGN}},      {ONE("utod"), {SIGN}, {0, 0x41e00000}}};
/* clang-format on */

static bool is_close(uint32_t got, uint32_t wanted, float tolerance)
{
    float values[2];
    memcpy(values, (uint32_t[]){got, wanted}, sizeof values);
    return got == wanted || fabsf(values[0] - values[1]) < tolerance;
}

/* With literals the translator folds what the GPU would otherwise compute. */
static void run_rows(const Row *rows, uint32_t count, float tolerance, weft_language through, bool uses_literals)
{
    static char text[1 << 16];
    uint32_t data[COUNT_OF(exact)][4];
    int length = sprintf(text, "cs_5_0; dcl_uav_structured u0, 16; dcl_temps 2; dcl_thread_group 1, 1, 1\n");
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *in = memcpy(data[i], rows[i].in, sizeof data[i]);
        length += uses_literals ? sprintf(text + length, "mov r0.xyzw, l(%u, %u, %u, %u);", in[0], in[1], in[2], in[3])
                                : sprintf(text + length, "ld_structured r0.xyzw, l(%u), l(0), u0.xyzw;", i);
        length += sprintf(text + length, "mov r1.xy, l(0); %s; store_structured u0.xy, l(%u), l(0), r1.xy\n",
                          rows[i].code, i);
    }
    run_assembly(text, (weft_target){.language = through},
                 &(GpuBinding){.binding = BINDING_U0, .data = data, .size = count * sizeof *data}, 1);
    uint32_t wrong = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!is_close(data[i][0], rows[i].out[0], tolerance) || !is_close(data[i][1], rows[i].out[1], tolerance)) {
            print_error("%s on %#x gives %#x, %#x\n", rows[i].code, rows[i].in[0], data[i][0], data[i][1]);
            wrong++;
        }
    assert_int_equal(wrong, 0);
}

static void run_all(weft_language through, bool uses_literals)
{
    for (uint32_t first = 0; first < COUNT_OF(exact); first += BATCH)
        run_rows(exact + first, min_u32(BATCH, COUNT_OF(exact) - first), 0, through, uses_literals);
    run_rows(approximate, COUNT_OF(approximate), 1e-3f, through, uses_literals);
    if (through == WEFT_SPIRV)
        run_rows(doubles, COUNT_OF(doubles), 0, through, uses_literals);
}

static void through_spirv(void **state)
{
    (void)state;
    run_all(WEFT_SPIRV, false);
}

static void through_wgsl(void **state)
{
    (void)state;
    run_all(WEFT_WGSL, false);
}

static void folded_for_spirv(void **state)
{
    (void)state;
    run_all(WEFT_SPIRV, true);
}

static void folded_for_wgsl(void **state)
{
    (void)state;
    run_all(WEFT_WGSL, true);
}

static void every_instruction_has_run(void **state)
{
    (void)state;
    assert_suite_has_run(SUITE_ARITHMETIC);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(through_spirv), cmocka_unit_test(through_wgsl),
                                       cmocka_unit_test(folded_for_spirv), cmocka_unit_test(folded_for_wgsl),
                                       cmocka_unit_test(every_instruction_has_run)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
