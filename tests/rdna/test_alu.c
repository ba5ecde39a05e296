/* Every arithmetic opcode, assembled and run, against answers worked out from AMD's guide.
 *
 * A row's code finds its three inputs in v[2:3], v[4:5] and v[6:7], and the first two also in s[10:11] and s[12:13].
 * The destination, v[8:9] or s[8:9], starts as the third input; SCC and VCC start as whether that is other than zero.
 * Each row runs with its inputs in a buffer, and again with them as literals. Lavapipe is slow to compile them, so
 * it runs only the conversions, unless the environment has WEFT_OPCODES=all. */
#include <math.h>
#include <stdlib.h>

#include "base/number.h"
#include "rdna/instruction.h"
#include "rdna/waves.h"

enum { ROWS_IN_SHADER = 48, ROW_WORDS = 12, NEAR = 4 };
enum { CLEAR = 1, SET = 2 }; /* What SCC or VCC must be afterwards, if anything. NEAR allows a rounding error. */

typedef struct Row {
    const char *code;
    uint64_t a, b, c, result;
    uint32_t flag;
} Row;

#define F(x) float_to_bits(x, 32)
#define D(x) float_to_bits(x, 64)
#define H(x) float_to_bits(x, 16)
#define HH(low, high) (H(low) | H(high) << 16)
#define N(x) (0xffffffffu & (uint64_t)(x)) /* A negative word. */
#define L(x) ((uint64_t)(x))
#define NAN_32 0x7fc00000
#define RUN(is_for_gpu, ...) run_rows((const Row[]){__VA_ARGS__}, COUNT_OF(((const Row[]){__VA_ARGS__})), is_for_gpu)
#define ROWS(...) RUN(getenv("WEFT_OPCODES"), __VA_ARGS__)
#define GPU_ROWS(...) RUN(true, __VA_ARGS__)

/* The code that has been run, each row with a blank on either side. */
static Text tested;

static void add_row(Text *code, const Row *row, uint32_t index, bool has_literals)
{
    const uint64_t inputs[] = {row->a, row->b, row->c};
    uint32_t at = 4 * ROW_WORDS * index;
    bool is_scalar = row->code[0] == 's';
    text_format(code, "s_buffer_load_dwordx8 s[16:23], s[0:3], %u\n", at);
    for (uint32_t i = 0; has_literals && i < 6; i++)
        text_format(code, "s_mov_b32 s%u, %u\n", 16 + i, (uint32_t)(inputs[i / 2] >> 32 * (i % 2)));
    text_string(code, "s_mov_b64 s[10:11], s[16:17]\n s_mov_b64 s[12:13], s[18:19]\n s_mov_b64 s[8:9], s[20:21]\n");
    for (uint32_t i = 0; !is_scalar && i < 8; i++)
        text_format(code, "v_mov_b32 v%u, s%u\n", 2 + i, 16 + (i < 6 ? i : i - 2));
    text_format(code, "s_cmp_lg_u64 s[8:9], 0\n s_cselect_b32 vcc_lo, -1, 0\n%s\n", row->code);
    text_string(code, is_scalar ? "v_mov_b32 v8, s8\n v_mov_b32 v9, s9\n s_cselect_b32 s8, 2, 1\n v_mov_b32 v10, s8\n"
                                : "v_cndmask_b32 v10, 1, 2, vcc_lo\n");
    text_format(code, "buffer_store_dwordx3 v[8:10], off, s[0:3], 0 offset:%u\n", at + 32);
}

static bool is_right(const Row *row, const uint32_t *out, const char *how)
{
    bool is_wide = strstr(row->code, "[8:");
    uint64_t result = out[0] | (is_wide ? (uint64_t)out[1] << 32 : 0);
    double wanted = float_from_bits(row->result, is_wide ? 64 : 32), got = float_from_bits(result, is_wide ? 64 : 32);
    bool is_same = result == row->result || (row->flag & NEAR && fabs(got - wanted) < 1e-4 * fmax(1, fabs(wanted)));
    if (is_same && (!(row->flag & 3) || (row->flag & 3) == out[2]))
        return true;
    print_error("%s, %s, on %llx %llx %llx: %llx and flag %u, not %llx and %u\n", row->code, how,
                (unsigned long long)row->a, (unsigned long long)row->b, (unsigned long long)row->c,
                (unsigned long long)result, out[2], (unsigned long long)row->result, row->flag & 3);
    return false;
}

static uint32_t count_faults(const Row *rows, uint32_t count, Blob code, bool is_on_gpu, const char *how)
{
    uint32_t words[ROWS_IN_SHADER][ROW_WORDS] = {{0}}, faults = 0;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t word = 0; word < 6; word++)
            words[i][word] = (uint32_t)((word < 2 ? rows[i].a : word < 4 ? rows[i].b : rows[i].c) >> 32 * (word % 2));
    (is_on_gpu ? execute_wave : interpret_wave)(&(WaveRun){code, 32, .lanes = 1}, words[0], count * ROW_WORDS);
    for (uint32_t i = 0; i < count; i++)
        faults += !is_right(&rows[i], &words[i][8], how);
    return faults;
}

static void run_rows(const Row *rows, uint32_t count, bool is_for_gpu)
{
    uint32_t shaders = (count + ROWS_IN_SHADER - 1) / ROWS_IN_SHADER, faults = 0;
    const char **texts = NEW(scratch_arena(), const char *, (size_t)2 * shaders);
    for (uint32_t i = 0; i < 2 * shaders; i++) {
        Text code = {.arena = scratch_arena()};
        for (uint32_t row = i / 2 * ROWS_IN_SHADER; row < min_u32(count, (i / 2 + 1) * ROWS_IN_SHADER); row++)
            add_row(&code, &rows[row], row % ROWS_IN_SHADER, i % 2);
        texts[i] = text_finish(&code);
    }
    const Blob *codes = assemble_waves(texts, 2 * shaders, 32);
    for (uint32_t first = 0; first < count; first += ROWS_IN_SHADER, codes += 2) {
        uint32_t part = min_u32(count - first, ROWS_IN_SHADER);
        faults += count_faults(rows + first, part, codes[0], false, "interpreted");
        faults += count_faults(rows + first, part, codes[1], false, "folded");
        if (is_for_gpu)
            faults += count_faults(rows + first, part, codes[0], true, "on lavapipe");
    }
    tested.arena = scratch_arena();
    for (uint32_t i = 0; i < count; i++)
        text_format(&tested, " %s ", rows[i].code);
    assert_int_equal(faults, 0);
}

#define S1(name) #name " s8, s10"
#define S2(name) #name " s8, s10, s12"
#define W1(name) #name " s[8:9], s[10:11]"
#define W2(name) #name " s[8:9], s[10:11], s[12:13]"
#define WN(name) #name " s[8:9], s[10:11], s12"
#define NW(name) #name " s8, s[10:11]"
#define V1(name) #name " v8, v2"
#define V2(name) #name " v8, v2, v4"
#define V3(name) #name " v8, v2, v4, v6"
#define D1(name) #name " v[8:9], v[2:3]"
#define D2(name) #name " v[8:9], v[2:3], v[4:5]"
#define D3(name) #name " v[8:9], v[2:3], v[4:5], v[6:7]"
#define CARRY(name) #name " v8, vcc_lo, v2, v4"

#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

/* clang-format off */
static void scalar_words(void **state)
{
    (void)state;
    ROWS({S2(s_add_u32), N(-1), 2, 0, 1, SET}, {S2(s_add_u32), 0x7fffffff, 1, 1, 0x80000000, CLEAR},
         {S2(s_sub_u32), 1, 2, 0, N(-1), SET}, {S2(s_sub_u32), 2, 2, 1, 0, CLEAR},
         {S2(s_add_i32), 0x7fffffff, 1, 0, 0x80000000, SET}, {S2(s_add_i32), N(-1), 2, 1, 1, CLEAR},
         {S2(s_add_i32), 0x80000000, N(-1), 0, 0x7fffffff, SET}, {S2(s_add_i32), 5, 0, 1, 5, CLEAR},
         {S2(s_sub_i32), 0x80000000, 1, 0, 0x7fffffff, SET}, {S2(s_sub_i32), 1, 2, 1, N(-1), CLEAR},
         {S2(s_sub_i32), 0, 0x80000000, 0, 0x80000000, SET}, {S2(s_sub_i32), N(-1), 0x80000000, 1, 0x7fffffff, CLEAR},
         {S2(s_addc_u32), N(-1), 0, 1, 0, SET}, {S2(s_addc_u32), N(-1), N(-1), 1, N(-1), SET}, {S2(s_addc_u32), 1, 2, 0, 3, CLEAR},
         {S2(s_subb_u32), 2, 2, 1, N(-1), SET}, {S2(s_subb_u32), 3, 2, 1, 0, CLEAR}, {S2(s_subb_u32), 0, N(-1), 1, 0, SET},
         {S2(s_min_i32), N(-1), 2, 0, N(-1), SET}, {S2(s_min_u32), N(-1), 2, 1, 2, CLEAR},
         {S2(s_max_i32), N(-1), 2, 1, 2, CLEAR}, {S2(s_max_u32), N(-1), 2, 0, N(-1), SET},
         {S1(s_mov_b32), 7, 0, 1, 7, SET}, {S1(s_cmov_b32), 7, 0, 1, 7}, {S1(s_cmov_b32), 7, 0, 0, 0},
         {S2(s_cselect_b32), 7, 8, 1, 7, SET}, {S2(s_cselect_b32), 7, 8, 0, 8, CLEAR},
         {S2(s_and_b32), 12, 10, 0, 8, SET}, {S2(s_and_b32), 12, 3, 1, 0, CLEAR}, {S2(s_or_b32), 12, 10, 0, 14, SET},
         {S2(s_xor_b32), 12, 10, 0, 6, SET}, {S2(s_andn2_b32), 12, 10, 0, 4}, {S2(s_orn2_b32), 12, 10, 0, N(~2)},
         {S2(s_nand_b32), 12, 10, 0, N(~8)}, {S2(s_nor_b32), 12, 10, 0, N(~14)}, {S2(s_xnor_b32), 12, 10, 0, N(~6)},
         {S1(s_not_b32), N(-1), 0, 1, 0, CLEAR},
         {S2(s_lshl_b32), 3, 33, 0, 6, SET}, {S2(s_lshr_b32), N(-8), 62, 0, 3}, {S2(s_ashr_i32), N(-8), 34, 0, N(-2)},
         {S2(s_bfm_b32), 35, 4, 0, 0x70, CLEAR}, {S2(s_mul_i32), N(-3), 5, 0, N(-15), CLEAR},
         {S2(s_bfe_u32), 0xabcd1234, 0x80010, 0, 0xcd, SET}, {S2(s_bfe_i32), 0xabcd1234, 0x80010, 0, 0xffffffcd},
         {S2(s_bfe_u32), 0xabcd1234, 0x400018, 0, 0xab}, {S2(s_bfe_i32), 0xabcd1234, 4, 1, 0, CLEAR},
         {S2(s_absdiff_i32), 2, 5, 0, 3, SET}, {S2(s_absdiff_i32), 0x80000000, 1, 0, 0x7fffffff}, {S1(s_abs_i32), N(-4), 0, 0, 4, SET},
         {S2(s_lshl1_add_u32), 3, 1, 1, 7, CLEAR}, {S2(s_lshl2_add_u32), 0x40000000, 1, 0, 1, SET},
         {S2(s_lshl3_add_u32), 1, N(-1), 0, 7, SET}, {S2(s_lshl4_add_u32), 0x0fffffff, 15, 1, N(-1), CLEAR},
         {S2(s_pack_ll_b32_b16), 0x11112222, 0x33334444, 0, 0x44442222}, {S2(s_pack_lh_b32_b16), 0x11112222, 0x33334444, 0, 0x33332222},
         {S2(s_pack_hh_b32_b16), 0x11112222, 0x33334444, 0, 0x33331111},
         {S2(s_mul_hi_u32), N(-1), 4, 0, 3}, {S2(s_mul_hi_i32), N(-1), 4, 0, N(-1)},
         {"s_movk_i32 s8, 0x8001", 0, 0, 0, 0xffff8001}, {"s_cmovk_i32 s8, 0xfffe", 0, 0, 1, N(-2)}, {"s_cmovk_i32 s8, 5", 0, 0, 0, 0},
         {"s_addk_i32 s8, 0xffff", 0, 0, 0x80000000, 0x7fffffff, SET}, {"s_mulk_i32 s8, 0xfffe", 0, 0, 4, N(-8)},
         {S1(s_wqm_b32), 0x80100020, 0, 0, 0xf0f000f0, SET}, {S1(s_quadmask_b32), 0x80100020, 0, 0, 0xa2, SET},
         {S1(s_brev_b32), 6, 0, 0, 0x60000000}, {S1(s_bcnt0_i32_b32), 6, 0, 0, 30, SET}, {S1(s_bcnt1_i32_b32), 0, 0, 1, 0, CLEAR},
         {S1(s_ff0_i32_b32), 7, 0, 0, 3}, {S1(s_ff0_i32_b32), N(-1), 0, 0, N(-1)}, {S1(s_ff1_i32_b32), 24, 0, 0, 3}, {S1(s_ff1_i32_b32), 0, 0, 0, N(-1)},
         {S1(s_flbit_i32_b32), 0xcccc, 0, 0, 16}, {S1(s_flbit_i32_b32), 0, 0, 0, N(-1)},
         {S1(s_flbit_i32), 0xffff3333, 0, 0, 16}, {S1(s_flbit_i32), 0x7fffffff, 0, 0, 1}, {S1(s_flbit_i32), N(-1), 0, 0, N(-1)},
         {S1(s_sext_i32_i8), 0x180, 0, 0, N(-128)}, {S1(s_sext_i32_i16), 0x87fff, 0, 0, 0x7fff},
         {S1(s_bitset0_b32), 33, 0, 7, 5}, {S1(s_bitset1_b32), 3, 0, 1, 9},
         {"s_bitcmp0_b32 s10, s12", 4, 34, 1, 1, CLEAR}, {"s_bitcmp1_b32 s10, s12", 4, 34, 0, 0, SET},
         {"s_add_u32 s8, src_scc, s10", 4, 0, 1, 5});
}

static void scalar_pairs(void **state)
{
    (void)state;
    const uint64_t x = 0xc00000003, y = 0xa00000005, top = L(1) << 63;
    ROWS({W1(s_mov_b64), x, 0, 0, x}, {W1(s_cmov_b64), x, 0, 1, x}, {W2(s_cselect_b64), x, y, 0, y},
         {"s_mov_b64 s[8:9], -2", 0, 0, 0, L(-2)}, {"s_mov_b64 s[8:9], 0x80000000", 0, 0, 0, 0x80000000}, {"s_mov_b64 s[8:9], 1.0", 0, 0, 0, D(1)},
         {W2(s_and_b64), x, y, 0, x & y, SET}, {W2(s_and_b64), top, top, 0, top, SET}, {W2(s_or_b64), x, y, 0, x | y},
         {W2(s_xor_b64), x, x, 1, 0, CLEAR}, {W2(s_andn2_b64), x, y, 0, x & ~y}, {W2(s_orn2_b64), x, y, 0, x | ~y},
         {W2(s_nand_b64), x, y, 0, ~(x & y)}, {W2(s_nor_b64), x, y, 0, ~(x | y)}, {W2(s_xnor_b64), x, y, 0, ~(x ^ y)}, {W1(s_not_b64), x, 0, 0, ~x},
         {WN(s_lshl_b64), x, 0, 0, x}, {WN(s_lshl_b64), x, 31, 0, x << 31}, {WN(s_lshl_b64), x, 32, 0, x << 32}, {WN(s_lshl_b64), x, 127, 0, top},
         {WN(s_lshr_b64), x, 3, 0, x >> 3}, {WN(s_lshr_b64), x, 35, 0, 1}, {WN(s_lshr_b64), x, 36, 1, 0, CLEAR},
         {WN(s_ashr_i64), top + 16, 4, 0, 0xf800000000000001}, {WN(s_ashr_i64), top, 60, 0, L(-8)}, {WN(s_ashr_i64), top, 32, 0, L(INT32_MIN)},
         {"s_bfm_b64 s[8:9], s10, s12", 36, 4, 0, 0xfffffffff0}, {"s_bfm_b64 s[8:9], s10, s12", 64, 0, 0, 0},
         {WN(s_bfe_u64), 0x123456789abcdef0, 0x280008, 0, 0x56789abcde, SET}, {WN(s_bfe_i64), 0x123456789abcdef0, 0x100010, 0, L(-0x6544)},
         {WN(s_bfe_u64), top, 0x7f003c, 0, 8}, {WN(s_bfe_i64), x, 0, 1, 0, CLEAR},
         {W1(s_wqm_b64), x, 0, 0, 0xf0000000f}, {W1(s_quadmask_b64), top + 16, 0, 0, 0x8002}, {W1(s_brev_b64), x, 0, 0, 0xc000000030000000},
         {NW(s_bcnt0_i32_b64), x, 0, 0, 60, SET}, {NW(s_bcnt1_i32_b64), x, 0, 0, 4},
         {NW(s_ff0_i32_b64), 0x1ffffffff, 0, 0, 33}, {NW(s_ff0_i32_b64), L(-1), 0, 0, N(-1)},
         {NW(s_ff1_i32_b64), top, 0, 0, 63}, {NW(s_ff1_i32_b64), top + 2, 0, 0, 1}, {NW(s_ff1_i32_b64), 0, 0, 0, N(-1)},
         {NW(s_flbit_i32_b64), x, 0, 0, 28}, {NW(s_flbit_i32_b64), 1, 0, 0, 63}, {NW(s_flbit_i32_b64), 0, 0, 0, N(-1)},
         {NW(s_flbit_i32_i64), L(-2), 0, 0, 63}, {NW(s_flbit_i32_i64), 0x80000000, 0, 0, 32}, {NW(s_flbit_i32_i64), L(-1), 0, 0, N(-1)},
         {"s_bitset0_b64 s[8:9], s10", 34, 0, x, 0x800000003}, {"s_bitset1_b64 s[8:9], s10", 63, 0, 1, top + 1},
         {"s_bitcmp0_b64 s[10:11], s12", x, 33, 0, 0, SET}, {"s_bitcmp1_b64 s[10:11], s12", x, 34, 0, 0, SET},
         {"s_bitreplicate_b64_b32 s[8:9], s10", 0x80010005, 0, 0, 0xc000000300000033});
}

static void vector_integers(void **state)
{
    (void)state;
    ROWS({V1(v_mov_b32), 7, 0, 0, 7}, {V2(v_cndmask_b32) ", vcc_lo", 7, 8, 1, 8}, {V2(v_cndmask_b32) ", vcc_lo", 7, 8, 0, 7},
         {"v_cndmask_b32_e64 v8, -v2, |v4|, vcc_lo", F(2), 0, 0, F(-2)}, {"v_cndmask_b32_e64 v8, -v2, |v4|, vcc_lo", 0, F(-3), 1, F(3)},
         {V2(v_add_nc_u32), N(-1), 3, 0, 2}, {V2(v_sub_nc_u32), 1, 3, 0, N(-2)}, {V2(v_subrev_nc_u32), 1, 3, 0, 2},
         {V2(v_add_nc_u32_e64) " clamp", N(-1), 3, 0, N(-1)}, {V2(v_sub_nc_u32_e64) " clamp", 1, 3, 0, 0},
         {V2(v_add_nc_i32), 0x7fffffff, 1, 0, 0x80000000}, {V2(v_add_nc_i32) " clamp", 0x7fffffff, 1, 0, 0x7fffffff},
         {V2(v_sub_nc_i32) " clamp", 0x80000000, 1, 0, 0x80000000}, {V2(v_sub_nc_i32) " clamp", 1, 3, 0, N(-2)},
         {CARRY(v_add_co_u32), N(-1), 3, 0, 2, SET}, {CARRY(v_sub_co_u32), 3, 1, 1, 2, CLEAR}, {CARRY(v_subrev_co_u32), 3, 1, 0, N(-2), SET},
         {CARRY(v_add_co_ci_u32) ", vcc_lo", N(-1), 0, 1, 0, SET}, {CARRY(v_sub_co_ci_u32) ", vcc_lo", 5, 2, 1, 2, CLEAR},
         {CARRY(v_subrev_co_ci_u32) ", vcc_lo", 5, 5, 1, N(-1), SET},
         {V2(v_mul_i32_i24), 0x12ffffff, 5, 0, N(-5)}, {V2(v_mul_u32_u24), 0x12ffffff, 2, 0, 0x1fffffe},
         {V2(v_mul_hi_i32_i24), 0x800000, 0x400000, 0, N(-0x2000)}, {V2(v_mul_hi_u32_u24), 0xff800000, 0x400000, 0, 0x2000},
         {V3(v_mad_i32_i24), 0xffffff, 5, 0x10000000, 0xffffffb}, {V3(v_mad_u32_u24), 0x1000003, 5, 1, 16},
         {V3(v_mad_u32_u24) " clamp", 0xffffff, 0xffffff, 1, N(-1)}, {V3(v_mad_i32_i24) " clamp", 0x800000, 0x7fffff, 1, 0x80000000},
         {V2(v_mul_lo_u32), 0x10001, 0x10001, 0, 0x20001}, {V2(v_mul_hi_u32), N(-1), N(-1), 0, N(-2)}, {V2(v_mul_hi_i32), N(-1), N(-1), 0, 0},
         {V2(v_min_i32), N(-1), 1, 0, N(-1)}, {V2(v_max_i32), N(-1), 1, 0, 1}, {V2(v_min_u32), N(-1), 1, 0, 1}, {V2(v_max_u32), N(-1), 1, 0, N(-1)},
         {V3(v_min3_i32), 3, 1, N(-1), N(-1)}, {V3(v_min3_u32), 3, 1, N(-1), 1}, {V3(v_max3_i32), 3, 1, N(-1), 3}, {V3(v_max3_u32), 3, 1, N(-1), N(-1)},
         {V3(v_med3_i32), 3, 1, N(-1), 1}, {V3(v_med3_u32), 3, 1, N(-1), 3}, {"v_med3_i32 v8, v2, 9, -2", 20, 0, 0, 9},
         {V2(v_lshlrev_b32), 33, 3, 0, 6}, {V2(v_lshrrev_b32), 30, N(-1), 0, 3}, {V2(v_ashrrev_i32), 1, N(-8), 0, N(-4)},
         {V2(v_and_b32), 12, 10, 0, 8}, {V2(v_or_b32), 12, 10, 0, 14}, {V2(v_xor_b32), 12, 10, 0, 6}, {V2(v_xnor_b32), 12, 10, 0, N(~6)},
         {V1(v_not_b32), 1, 0, 0, N(-2)}, {V1(v_bfrev_b32), 1, 0, 0, 0x80000000},
         {V1(v_ffbh_u32), 0x10000, 0, 0, 15}, {V1(v_ffbh_i32), 0xffff0000, 0, 0, 16}, {V1(v_ffbh_i32), 0, 0, 0, N(-1)}, {V1(v_ffbl_b32), 0x10000, 0, 0, 16},
         {V3(v_bfe_u32), 0xabcd1234, 48, 40, 0xcd}, {V3(v_bfe_i32), 0xabcd1234, 28, 8, N(-6)}, {V3(v_bfe_i32), N(-1), 3, 32, 0},
         {V3(v_bfi_b32), 0xff00, 0x1111, 0x2222, 0x1122}, {V2(v_bfm_b32), 4, 8, 0, 0xf00}, {V2(v_bcnt_u32_b32), 7, 10, 0, 13},
         {V3(v_alignbit_b32), 0x11223344, 0x55667788, 36, 0x45566778}, {V3(v_alignbit_b32), 1, 2, 0, 2},
         {V3(v_alignbyte_b32), 0x11223344, 0x55667788, 7, 0x22334455},
         {V3(v_perm_b32), 0x11223344, 0x55667788, 0x07000403, 0x11884455}, {V3(v_perm_b32), 0x8000, 0x80000000, 0x0b0a0908, 0x00ffff00},
         {V3(v_perm_b32), 1, 1, 0xff0d0c00, 0xffff0001}, {V3(v_lerp_u8), 0xff010100, 0xff020203, 0x00010001, 0xff020102},
         {V3(v_sad_u8), 0x01ff0510, 0x02000801, 100, 374}, {V3(v_sad_hi_u8), 0x0105, 0x0201, 100, 0x50064},
         {V3(v_sad_u16), 0x10100, 0x30001, 1, 258}, {V3(v_sad_u32), 1, N(-1), 1, N(-1)}, {V3(v_sad_u32) " clamp", 1, N(-1), 9, N(-1)},
         {V3(v_msad_u8), 0x01ff0510, 0x02000801, 100, 119},
         {"v_qsad_pk_u16_u8 v[8:9], v[2:3], v4, v[6:7]", 0x0807060504030201, 0x01010100, 0x0004000300020001, 0x00170012000d0008},
         {"v_mqsad_pk_u16_u8 v[8:9], v[2:3], v4, v[6:7]", 0x0807060504030201, 0x01010100, 0x0004000300020001, 0x0013000f000b0007},
         {"v_mqsad_u32_u8 v[8:11], v[2:3], v4, v[4:7]", 0x0807060504030201, 0x500000100, 0, 0x700000101},
         {V3(v_xor3_b32), 1, 3, 7, 5}, {V3(v_xad_u32), 1, 3, 7, 9}, {V3(v_add3_u32), 1, 3, 7, 11}, {V3(v_or3_b32), 1, 2, 8, 11},
         {V3(v_and_or_b32), 6, 3, 8, 10}, {V3(v_lshl_or_b32), 3, 34, 5, 13}, {V3(v_lshl_add_u32), 3, 2, 5, 17}, {V3(v_add_lshl_u32), 3, 2, 33, 10},
         {V2(v_cvt_pk_u16_u32), 0x10000, 5, 0, 0x5ffff}, {V2(v_cvt_pk_i16_i32), N(-40000), 40000, 0, 0x7fff8000}, {V1(v_sat_pk_u8_i16), 0x0100ffff, 0, 0, 0xff00},
         {"v_lshlrev_b64 v[8:9], v2, v[4:5]", 36, 3, 0, 0x3000000000}, {"v_lshrrev_b64 v[8:9], v2, v[4:5]", 4, 0x100000000, 0, 0x10000000},
         {"v_ashrrev_i64 v[8:9], v2, v[4:5]", 33, L(INT64_MIN), 0, L(-0x40000000)},
         {"v_mad_u64_u32 v[8:9], vcc_lo, v2, v4, v[6:7]", N(-1), N(-1), 0x1ffffffff, 0, SET},
         {"v_mad_u64_u32 v[8:9], vcc_lo, v2, v4, v[6:7]", N(-1), 2, 3, 0x200000001, CLEAR},
         {"v_mad_u64_u32 v[8:9], null, v2, v4, v[6:7] clamp", N(-1), N(-1), L(-5), L(-1)},
         {"v_mad_i64_i32 v[8:9], vcc_lo, v2, v4, v[6:7]", N(-2), 3, 1, L(-5), SET}, {"v_mad_i64_i32 v[8:9], vcc_lo, v2, v4, v[6:7]", N(-2), 3, 7, 1, CLEAR},
         {"v_mad_i64_i32 v[8:9], null, v2, v4, v[6:7] clamp", 2, 3, INT64_MAX, INT64_MAX},
         {V3(v_dot2_i32_i16), 0xffff0002, 0x00030004, 10, 15}, {V3(v_dot2_u32_u16), 0xffff0002, 0x00010004, 10, 0x10011},
         {V3(v_dot2_i32_i16) " clamp", 0x80008000, 0x80008000, 1, 0x7fffffff},
         {V3(v_dot4_i32_i8), 0xff020304, 0x01010102, 1, 13}, {V3(v_dot4_u32_u8), 0xff020304, 0x01010102, 1, 269}, {V2(v_dot4c_i32_i8), 0xff020304, 0x01010102, 1, 13},
         {V3(v_dot8_i32_i4), 0xf0000021, 0x20000013, 1, 4}, {V3(v_dot8_u32_u4), 0xf0000021, 0x20000013, 1, 36},
         {".long 0xd56b0008, 0x20902 /* v_mul_lo_i32 */", N(-3), 5, 0, N(-15)});
}

/* The other half of the destination stays. */
static void short_integers(void **state)
{
    (void)state;
    const uint64_t old = 0xaaaa0000;
    ROWS({V2(v_add_nc_u16), 0x1ffff, 2, old, old + 1}, {V2(v_add_nc_u16) " clamp", 0xffff, 2, old, old + 0xffff},
         {V2(v_sub_nc_u16), 1, 2, old, old + 0xffff}, {V2(v_sub_nc_u16) " clamp", 1, 2, old, old},
         {V2(v_add_nc_i16) " clamp", 0x7fff, 2, 0, 0x7fff}, {V2(v_sub_nc_i16) " clamp", 0x8000, 2, 0, 0x8000},
         {V2(v_add_nc_i16) " op_sel:[1,0,1]", 0x50001, 0x70002, 0xbbbb, 0x7bbbb}, {V2(v_mul_lo_u16), 0x101, 0x101, old, old + 0x201},
         {V2(v_lshlrev_b16), 17, 0x8001, 0, 2}, {V2(v_lshrrev_b16), 4, 0x18000, 0, 0x800}, {V2(v_ashrrev_i16), 4, 0x8000, 0, 0xf800},
         {V2(v_max_u16), 0xffff, 0x10001, 0, 0xffff}, {V2(v_max_i16), 0xffff, 1, 0, 1}, {V2(v_min_u16), 0xffff, 0x10001, 0, 1}, {V2(v_min_i16), 0xffff, 1, 0, 0xffff},
         {V3(v_mad_u16), 3, 4, old + 5, old + 17}, {V3(v_mad_u16) " clamp", 0xffff, 0xffff, 5, 0xffff}, {V3(v_mad_i16) " clamp", 0x8000, 4, 5, 0x8000},
         {V3(v_min3_i16), 3, 0xffff, 1, 0xffff}, {V3(v_min3_u16), 3, 0xffff, 1, 1}, {V3(v_max3_i16), 3, 0xffff, 1, 3}, {V3(v_max3_u16), 3, 0xffff, 1, 0xffff},
         {V3(v_med3_i16), 3, 0xffff, 1, 1}, {V3(v_med3_u16), 3, 0xffff, 1, 3},
         {V3(v_mad_u32_u16), 0x1ffff, 2, 0x10000, 0x2fffe}, {V3(v_mad_i32_i16) " op_sel:[1,0,0,0]", 0xffff0001, 2, 0x10000, 0xfffe},
         {V2(v_pk_add_u16), 0x1ffff, 0x20002, 0, 0x30001}, {V2(v_pk_add_u16) " clamp", 0x1ffff, 0x20002, 0, 0x3ffff},
         {V2(v_pk_add_i16) " op_sel:[1,0] op_sel_hi:[0,0]", 0x10002, 0x300040, 0, 0x420041}, {"v_pk_add_i16 v8, v2, 1 op_sel_hi:[1,0]", 0x10002, 0, 0, 0x20003},
         {V2(v_pk_sub_u16), 0x10005, 0x20002, 0, 0xffff0003}, {V2(v_pk_sub_i16) " clamp", 0x80000005, 0x20007, 0, 0x8000fffe},
         {V2(v_pk_mul_lo_u16), 0x30101, 0x20101, 0, 0x60201}, {V3(v_pk_mad_u16), 0x30002, 0x40005, 0x10002, 0xd000c}, {V3(v_pk_mad_i16), 0xffff0002, 0x40005, 0x10002, 0xfffd000c},
         {V2(v_pk_lshlrev_b16), 0x10011, 0x30002, 0, 0x60004}, {V2(v_pk_lshrrev_b16), 0x10002, 0x80008000, 0, 0x40002000}, {V2(v_pk_ashrrev_i16), 0x10002, 0x80004000, 0, 0xc0001000},
         {V2(v_pk_max_i16), 0xffff0005, 0x10002, 0, 0x10005}, {V2(v_pk_min_i16), 0xffff0005, 0x10002, 0, 0xffff0002},
         {V2(v_pk_max_u16), 0xffff0005, 0x10002, 0, 0xffff0005}, {V2(v_pk_min_u16), 0xffff0005, 0x10002, 0, 0x10002});
}

#define SDWA(result, unused, first, second) " dst_sel:" #result " dst_unused:UNUSED_" #unused " src0_sel:" #first " src1_sel:" #second

static void parts_of_words(void **state)
{
    (void)state;
    ROWS({V2(v_add_nc_u32_sdwa) SDWA(DWORD, PAD, BYTE_1, WORD_1), 0x8000, 0x80000000, 9, 0x8080},
         {"v_add_nc_u32_sdwa v8, sext(v2), v4" SDWA(DWORD, PAD, BYTE_1, DWORD), 0x8000, 1, 9, N(-127)},
         {V2(v_or_b32_sdwa) SDWA(BYTE_1, PAD, DWORD, DWORD), 0x180, 1, N(-1), 0x8100},
         {V2(v_or_b32_sdwa) SDWA(BYTE_1, SEXT, DWORD, DWORD), 0x180, 1, 0x55, 0xffff8100},
         {V2(v_or_b32_sdwa) SDWA(WORD_1, PRESERVE, DWORD, DWORD), 0x10180, 1, 0x11112222, 0x01812222},
         {"v_mul_i32_i24_sdwa v8, sext(v2), v4" SDWA(DWORD, PAD, WORD_1, BYTE_3), 0xfffe0000, 0x83000000, 0, N(-262)},
         {"v_mul_u32_u24_sdwa v8, sext(v2), v4" SDWA(DWORD, PAD, BYTE_0, DWORD), 0xff, 1, 0, 0xffffff},
         {"v_lshlrev_b32_sdwa v8, s10, v4" SDWA(DWORD, PAD, BYTE_2, BYTE_0), 0x40000, 0x1ff, 0, 0xff0},
         {"v_mov_b32_sdwa v8, sext(v2) dst_sel:WORD_0 dst_unused:UNUSED_PRESERVE src0_sel:BYTE_2", 0x800000, 0, 0x11112222, 0x1111ff80},
         {"v_cvt_f32_i32_sdwa v8, sext(v2) dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1", 0xfffe0000, 0, 0, F(-2)},
         {"v_cvt_f32_f16_sdwa v8, -v2 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1", HH(1, 3), 0, 0, F(-3)},
         {V2(v_add_f16_sdwa) SDWA(WORD_1, PAD, WORD_1, WORD_0), HH(1, 3), HH(4, 9), N(-1), HH(0, 7)},
         {V2(v_add_f16_sdwa) SDWA(DWORD, PAD, DWORD, WORD_1), HH(1, 3), HH(4, 9), N(-1), H(10)},
         {"v_cmp_eq_u32_sdwa vcc_lo, v2, v4 src0_sel:BYTE_3 src1_sel:WORD_0", 0x07000000, 0x10007, 0, 0, SET});
}

static void singles(void **state)
{
    (void)state;
    const uint64_t infinity = F(INFINITY);
    ROWS({V2(v_add_f32), F(1), F(2), 0, F(3)}, {V2(v_sub_f32), F(1), F(3), 0, F(-2)}, {V2(v_subrev_f32), F(1), F(3), 0, F(2)}, {V2(v_mul_f32), F(3), F(2), 0, F(6)},
         {"v_add_f32_e64 v8, -|v2|, |v4| mul:4", F(-1), F(-3), 0, F(8)}, {V2(v_add_f32_e64) " clamp div:2", F(1), F(0.5), 0, F(0.75)}, {V2(v_mul_f32_e64) " clamp", F(3), F(2), 0, F(1)},
         {V3(v_fma_f32), F(2), F(3), F(4), F(10)}, {V2(v_fmac_f32), F(2), F(3), F(4), F(10)},
         {"v_fmamk_f32 v8, v2, 0x41000000, v4", F(2), F(3), 0, F(19)}, {"v_fmaak_f32 v8, v2, v4, 0x41000000", F(2), F(3), 0, F(14)},
         {".long 0x3e100902 /* v_mac_f32 */", F(2), F(3), F(4), F(10)}, {".long 0xd5410008, 0x041a0902 /* v_mad_f32 */", F(2), F(3), F(4), F(10)},
         {".long 0x40100902, 0x41000000 /* v_madmk_f32 */", F(2), F(3), 0, F(19)}, {".long 0x42100902, 0x41000000 /* v_madak_f32 */", F(2), F(3), 0, F(14)},
         {V2(v_mul_legacy_f32), 0, infinity, 0, 0}, {V2(v_mul_legacy_f32), F(2), F(3), 0, F(6)},
         {V3(v_fma_legacy_f32), NAN_32, 0, F(4), F(4)}, {V2(v_fmac_legacy_f32), F(2), F(3), F(4), F(10)},
         {V3(v_mullit_f32), F(2), F(3), F(1), F(6)}, {V3(v_mullit_f32), F(2), F(3), 0, 0xff7fffff},
         {V2(v_min_f32), F(1), F(-2), 0, F(-2)}, {V2(v_max_f32), F(1), F(-2), 0, F(1)},
         {V3(v_min3_f32), F(1), F(3), F(-2), F(-2)}, {V3(v_max3_f32), F(1), F(3), F(-2), F(3)}, {V3(v_med3_f32), F(1), F(3), F(-2), F(1)},
         {"v_med3_f32 v8, 4.0, v2, 0.5", F(9), 0, 0, F(4)},
         {V1(v_trunc_f32), F(-2.5), 0, 0, F(-2)}, {V1(v_ceil_f32), F(2.25), 0, 0, F(3)}, {V1(v_rndne_f32), F(2.5), 0, 0, F(2)}, {V1(v_floor_f32), F(-2.5), 0, 0, F(-3)},
         {V1(v_fract_f32), F(-2.25), 0, 0, F(0.75)}, {V1(v_fract_f32), F(-1e-20), 0, 0, 0x3f7fffff},
         {V1(v_exp_f32), F(3), 0, 0, F(8), NEAR}, {V1(v_log_f32), F(8), 0, 0, F(3), NEAR}, {V1(v_rcp_f32), F(4), 0, 0, F(0.25)}, {V1(v_rcp_iflag_f32), F(4), 0, 0, F(0.25)},
         {V1(v_rsq_f32), F(4), 0, 0, F(0.5), NEAR}, {V1(v_sqrt_f32), F(9), 0, 0, F(3), NEAR},
         {V1(v_sin_f32), F(100.25), 0, 0, F(1), NEAR}, {V1(v_cos_f32), F(-0.5), 0, 0, F(-1), NEAR},
         {"v_mul_f32 v2, 0.15915494, v2\n v_sin_f32 v8, v2", F(1), 0, 0, F(0.841471), NEAR},
         {V1(v_frexp_mant_f32), F(-12), 0, 0, F(-0.75)}, {V1(v_frexp_mant_f32), infinity, 0, 0, infinity},
         {V1(v_frexp_exp_i32_f32), F(12), 0, 0, 4}, {V1(v_frexp_exp_i32_f32), infinity, 0, 0, 0}, {V2(v_ldexp_f32), F(3), N(-2), 0, F(0.75)},
         {V3(v_cubeid_f32), F(-3), F(1), F(2), F(1)}, {V3(v_cubeid_f32), F(2), F(2), F(1), F(2)}, {V3(v_cubeid_f32), F(2), F(2), F(-2), F(5)},
         {V3(v_cubesc_f32), F(3), F(1), F(2), F(-2)}, {V3(v_cubesc_f32), F(-3), F(1), F(2), F(2)}, {V3(v_cubesc_f32), F(1), F(-3), F(2), F(1)}, {V3(v_cubesc_f32), F(1), F(2), F(-3), F(-1)},
         {V3(v_cubetc_f32), F(3), F(1), F(2), F(-1)}, {V3(v_cubetc_f32), F(1), F(3), F(2), F(2)}, {V3(v_cubetc_f32), F(1), F(-3), F(2), F(-2)}, {V3(v_cubetc_f32), F(1), F(2), F(-3), F(-2)},
         {V3(v_cubema_f32), F(1), F(-3), F(2), F(-6)},
         {"v_div_scale_f32 v8, vcc_lo, v2, v2, v4", F(3), F(2), 1, F(3), CLEAR},
         {V3(v_div_fmas_f32), F(2), F(3), 0, F(6)}, {V3(v_div_fmas_f32), F(2), F(3), F(2), F(0x1p35)},
         {V3(v_div_fixup_f32), F(5), F(-2), F(3), F(-5)}, {V3(v_div_fixup_f32), F(5), 0, F(3), infinity}, {V3(v_div_fixup_f32), NAN_32, infinity, F(3), 0},
         {"v_div_scale_f32 v10, null, v4, v4, v2\n v_rcp_f32 v11, v10\n v_div_scale_f32 v12, vcc_lo, v2, v4, v2\n v_mul_f32 v13, v12, v11\n"
          "v_fma_f32 v10, -v10, v13, v12\n v_div_fmas_f32 v10, v10, v11, v13\n v_div_fixup_f32 v8, v10, v4, v2", F(1e30), F(3e38), 0, F(1e30F / 3e38F)});
}

static void conversions(void **state)
{
    (void)state;
    GPU_ROWS({V1(v_cvt_f32_i32), N(-3), 0, 0, F(-3)}, {V1(v_cvt_f32_u32), 0x80000000, 0, 0, F(0x1p31)},
         {V1(v_cvt_u32_f32), F(3.9), 0, 0, 3}, {V1(v_cvt_u32_f32), F(-3), 0, 0, 0}, {V1(v_cvt_u32_f32), F(0x1p32), 0, 0, N(-1)}, {V1(v_cvt_u32_f32), NAN_32, 0, 0, 0},
         {V1(v_cvt_i32_f32), F(-3.9), 0, 0, N(-3)}, {V1(v_cvt_i32_f32), F(3e9), 0, 0, 0x7fffffff}, {V1(v_cvt_i32_f32), F(-INFINITY), 0, 0, 0x80000000}, {V1(v_cvt_i32_f32), NAN_32, 0, 0, 0},
         {V1(v_cvt_rpi_i32_f32), F(-2.5), 0, 0, N(-2)}, {V1(v_cvt_flr_i32_f32), F(-2.5), 0, 0, N(-3)}, {V1(v_cvt_off_f32_i4), 0x1e, 0, 0, F(-0.125)},
         {V1(v_cvt_f32_ubyte0), 0x81020304, 0, 0, F(4)}, {V1(v_cvt_f32_ubyte1), 0x81020304, 0, 0, F(3)}, {V1(v_cvt_f32_ubyte2), 0x81020304, 0, 0, F(2)}, {V1(v_cvt_f32_ubyte3), 0x81020304, 0, 0, F(129)},
         {V3(v_cvt_pk_u8_f32), F(300), 6, 0x11223344, 0x11ff3344},
         {V1(v_cvt_f16_f32), F(-1.5), 0, 0x11112222, 0x1111be00}, {V1(v_cvt_f32_f16), HH(-1.5, 2), 0, 0, F(-1.5)},
         {V1(v_cvt_f16_u16), 0x18000, 0, 0, H(32768)}, {V1(v_cvt_f16_i16), 0xfffe, 0, 0, H(-2)},
         {V1(v_cvt_u16_f16), H(INFINITY), 0, 0, 0xffff}, {V1(v_cvt_i16_f16), H(-60000), 0, 0, 0x8000}, {V1(v_cvt_i16_f16), H(-2.5), 0, 0, 0xfffe},
         {V1(v_cvt_norm_i16_f16), H(-2), 0, 0, 0x8001}, {V1(v_cvt_norm_u16_f16), H(0.25), 0, 0, 0x4000},
         {V2(v_cvt_pknorm_i16_f32), F(1), F(-0.25), 0, 0xe0007fff}, {V2(v_cvt_pknorm_u16_f32), F(2), F(-1), 0, 0xffff},
         {V2(v_cvt_pknorm_i16_f16), H(1), H(-1), 0, 0x80017fff}, {V2(v_cvt_pknorm_u16_f16), H(0), H(1), 0, 0xffff0000},
         {V2(v_cvt_pkrtz_f16_f32), F(1.9999), F(-1e9), 0, 0xfbff3fff}, {V2(v_cvt_pkrtz_f16_f32), F(INFINITY), F(0x1.fp-23), 0, 0x00037c00},
         {"v_pack_b32_f16 v8, -v2, |v4| op_sel:[1,0,0]", 0x00010000, 0xfe01, 0, 0x7e018001},
         {"v_cvt_f64_i32 v[8:9], v2", N(-3), 0, 0, D(-3)}, {"v_cvt_f64_u32 v[8:9], v2", N(-1), 0, 0, D(4294967295.0)}, {"v_cvt_f64_f32 v[8:9], v2", F(1.5), 0, 0, D(1.5)},
         {"v_cvt_f32_f64 v8, v[2:3]", D(0.1), 0, 0, F(0.1)}, {"v_cvt_i32_f64 v8, v[2:3]", D(1e12), 0, 0, 0x7fffffff}, {"v_cvt_u32_f64 v8, v[2:3]", D(4294967294.5), 0, 0, N(-2)});
}

static void halves(void **state)
{
    (void)state;
    ROWS({V2(v_add_f16), HH(1, 9), HH(2, 9), HH(0, 7), HH(3, 7)}, {V2(v_sub_f16), H(1), H(3), 0, H(-2)}, {V2(v_subrev_f16), H(1), H(3), 0, H(2)},
         {"v_mul_f16 v8, 4.0, v2", H(3), 0, 0, H(12)}, {"v_mul_f16_e64 v8, -v2, |v4| clamp", H(-0.25), H(-2), 0, H(0.5)},
         {V2(v_fmac_f16), H(2), H(3), HH(4, 7), HH(10, 7)}, {V3(v_fma_f16) " op_sel:[0,1,1,1]", H(2), HH(0, 3), HH(7, 4), HH(7, 10)},
         {"v_fmamk_f16 v8, v2, 0x4800, v4", H(2), H(3), 0, H(19)}, {"v_fmaak_f16 v8, v2, v4, 0x4800", H(2), H(3), 0, H(14)},
         {V2(v_max_f16), H(1), H(-2), 0, H(1)}, {V2(v_min_f16), H(1), H(-2), 0, H(-2)},
         {V3(v_min3_f16), H(1), H(3), H(-2), H(-2)}, {V3(v_max3_f16), H(1), H(3), H(-2), H(3)}, {V3(v_med3_f16), H(1), H(3), H(-2), H(1)},
         {V2(v_ldexp_f16), H(3), 0x1fffe, 0, H(0.75)}, {V1(v_frexp_mant_f16), H(12), 0, 0, H(0.75)}, {V1(v_frexp_exp_i16_f16), H(0.125), 0, 0, 0xfffe},
         {V1(v_rcp_f16), H(4), 0, 0, H(0.25)}, {V1(v_sqrt_f16), H(9), 0, 0, H(3)}, {V1(v_rsq_f16), H(4), 0, 0, H(0.5)}, {V1(v_log_f16), H(8), 0, 0, H(3)}, {V1(v_exp_f16), H(3), 0, 0, H(8)},
         {V1(v_floor_f16), H(-2.5), 0, 0, H(-3)}, {V1(v_ceil_f16), H(2.5), 0, 0, H(3)}, {V1(v_trunc_f16), H(-2.5), 0, 0, H(-2)}, {V1(v_rndne_f16), H(3.5), 0, 0, H(4)},
         {V1(v_fract_f16), H(-2.25), 0, 0, H(0.75)}, {V1(v_sin_f16), H(0.125), 0, 0, H(0.70710678)}, {V1(v_cos_f16), H(0.375), 0, 0, H(-0.70710678)},
         {V3(v_div_fixup_f16), H(1.5), H(-2), H(3), H(-1.5)},
         {V2(v_pk_add_f16) " neg_lo:[1,0] neg_hi:[0,1]", HH(1, 2), HH(4, 8), 0, HH(3, -6)}, {V2(v_pk_mul_f16) " op_sel:[1,0] op_sel_hi:[0,0]", HH(1, 2), HH(4, 8), 0, HH(8, 4)},
         {"v_pk_mul_f16 v8, v2, 2.0 op_sel_hi:[1,0] clamp", HH(0.25, 3), 0, 0, HH(0.5, 1)},
         {V2(v_pk_min_f16), HH(1, 9), HH(4, 8), 0, HH(1, 8)}, {V2(v_pk_max_f16), HH(1, 9), HH(4, 8), 0, HH(4, 9)},
         {V3(v_pk_fma_f16), HH(1, 2), HH(4, 8), HH(1, 3), HH(5, 19)}, {V2(v_pk_fmac_f16), HH(1, 2), HH(4, 8), HH(1, 3), HH(5, 19)},
         {V3(v_dot2_f32_f16) " neg_hi:[1,0,0]", HH(1, 2), HH(4, 8), F(1), F(-11)}, {V2(v_dot2c_f32_f16), HH(1, 2), HH(4, 8), F(1), F(21)},
         {"v_fma_mix_f32 v8, -v2, |v4|, v6 op_sel:[1,0,0] op_sel_hi:[1,1,0]", HH(1, 2), HH(-4, 8), F(1), F(-7)},
         {V3(v_fma_mixlo_f16) " op_sel_hi:[0,0,1]", F(2), F(3), HH(1, 5), HH(7, 5)}, {V3(v_fma_mixhi_f16) " op_sel_hi:[0,0,1]", F(2), F(3), HH(1, 5), HH(1, 7)});
}

static void doubles(void **state)
{
    (void)state;
    ROWS({D2(v_add_f64), D(1), D(0x1p-40), 0, D(1 + 0x1p-40)}, {"v_mul_f64 v[8:9], -v[2:3], 0x40080000 mul:2", D(0.1), 0, 0, D(-0.1 * 6)},
         {D3(v_fma_f64), D(2), D(3), D(4), D(10)}, {D2(v_min_f64), D(1), D(-2), 0, D(-2)}, {"v_max_f64 v[8:9], |v[2:3]|, 0.5", D(-2), 0, 0, D(2)},
         {"v_ldexp_f64 v[8:9], v[2:3], v4", D(3), 200, 0, D(0x3p200)}, {D1(v_frexp_mant_f64), D(12), 0, 0, D(0.75)}, {"v_frexp_exp_i32_f64 v8, v[2:3]", D(0x1p300), 0, 0, 301},
         {D1(v_trunc_f64), D(-2.5), 0, 0, D(-2)}, {D1(v_ceil_f64), D(2.5), 0, 0, D(3)}, {D1(v_rndne_f64), D(2.5), 0, 0, D(2)}, {D1(v_floor_f64), D(-2.5), 0, 0, D(-3)},
         {D1(v_fract_f64), D(-2.25), 0, 0, D(0.75)}, {D1(v_rcp_f64), D(4), 0, 0, D(0.25)}, {D1(v_rsq_f64), D(4), 0, 0, D(0.5), NEAR}, {D1(v_sqrt_f64), D(9), 0, 0, D(3), NEAR},
         {"v_div_scale_f64 v[8:9], vcc_lo, v[2:3], v[2:3], v[4:5]", D(3), D(2), 1, D(3), CLEAR},
         {D3(v_div_fmas_f64), D(2), D(3), D(2), D(0x1p67)}, {D3(v_div_fixup_f64), D(5), D(-2), D(3), D(-5)});
}
/* clang-format on */

typedef ARRAY(Row) Rows;

typedef struct Comparand {
    const char *type;
    uint64_t less, greater, unordered; /* The last is 0 for an integer. */
} Comparand;

/* `outcomes` has a letter for each of less, equal, greater and unordered that gives true. */
static void add_comparisons(Rows *rows, const char *code, const Comparand *c, const char *outcomes)
{
    const uint64_t pairs[][2] = {
        {c->less, c->greater}, {c->less, c->less}, {c->greater, c->less}, {c->less, c->unordered}};
    for (uint32_t i = 0; i < (c->unordered ? 4u : 3u); i++) {
        bool is_true = strchr(outcomes, "legu"[i]);
        *array_add(scratch_arena(), rows) =
            (Row){code, pairs[i][0], pairs[i][1], !is_true, !is_true, is_true ? SET : CLEAR};
    }
}

static bool is_opcode(const char *name)
{
    static Text names;
    names.arena = scratch_arena();
    for (uint32_t opcode = names.size ? OPCODE_COUNT : 1; opcode < OPCODE_COUNT; opcode++)
        text_format(&names, " %s ",
                    rdna_name(scratch_job(), &(Instruction){.opcode = (uint16_t)opcode, .encoding = E_MUBUF}));
    return strstr(text_finish(&names), formatted(" %s ", name));
}

static void comparisons(void **state)
{
    (void)state;
    static const char *const tests[][2] = {
        {"f", ""},     {"lt", "l"},    {"eq", "e"},   {"le", "le"},   {"gt", "g"},    {"lg", "lg"},
        {"ne", "lg"},  {"ge", "ge"},   {"o", "leg"},  {"t", "leg"},   {"u", "u"},     {"nge", "lu"},
        {"nlg", "eu"}, {"ngt", "leu"}, {"nle", "gu"}, {"neq", "lgu"}, {"nlt", "egu"}, {"tru", "legu"}};
    const Comparand types[] = {{"f16", HH(-1, 9), H(2), 0x7e00},
                               {"f32", F(-1), F(2), NAN_32},
                               {"f64", D(1), D(1) + 1, D(NAN)},
                               {"i16", 0xffff, 0xffff0001},
                               {"u16", 0x10001, 0xffff},
                               {"i32", N(-1), 1},
                               {"u32", 1, N(-1)},
                               {"i64", L(-2), 1},
                               {"u64", 0x100000001, 0x1ffffffff}};
    Rows rows = {0};
    for (uint32_t test = 0; test < COUNT_OF(tests); test++) {
        for (const Comparand *c = types; c < types + COUNT_OF(types); c++) {
            const char *suffix = formatted("%s_%s", tests[test][0], c->type);
            bool is_wide = c->type[1] == '6';
            if (is_opcode(formatted("v_cmp_%s", suffix)))
                add_comparisons(&rows, formatted("v_cmp_%s vcc_lo, %s", suffix, is_wide ? "v[2:3], v[4:5]" : "v2, v4"),
                                c, tests[test][1]);
            if (is_opcode(formatted("s_cmp_%s", suffix)))
                add_comparisons(&rows, formatted("s_cmp_%s %s", suffix, is_wide ? "s[10:11], s[12:13]" : "s10, s12"), c,
                                tests[test][1]);
            if (is_opcode(formatted("s_cmpk_%s", suffix))) {
                uint64_t same = c->type[0] == 'i' ? N(-2) : 0xfffe;
                for (uint32_t i = 0; i < 3; i++)
                    *array_add(scratch_arena(), &rows) =
                        (Row){formatted("s_cmpk_%s s10, 0xfffe", suffix),    same + i - 1, 0, 0, 0,
                              strchr(tests[test][1], "leg"[i]) ? SET : CLEAR};
            }
        }
    }
    run_rows(rows.items, rows.count, getenv("WEFT_OPCODES"));
}

static void classes(void **state)
{
    (void)state;
    Rows rows = {0};
    for (uint32_t width = 16; width <= 64; width *= 2) {
        uint64_t sign = L(1) << (width - 1), infinity = float_to_bits(INFINITY, width), normal = infinity & -infinity;
        const uint64_t members[] = {infinity + 1,
                                    sign + infinity + normal / 2,
                                    sign + infinity,
                                    sign + normal,
                                    sign + normal - 1,
                                    sign,
                                    0,
                                    1,
                                    infinity - 1,
                                    infinity};
        const char *code = formatted("v_cmp_class_f%u vcc_lo, %s, v4", width, width == 64 ? "v[2:3]" : "v2");
        for (uint32_t i = 0; i < 2 * COUNT_OF(members); i++)
            *array_add(scratch_arena(), &rows) =
                (Row){code, members[i / 2], i % 2 ? BIT(i / 2) : ~BIT(i / 2), 0, 0, i % 2 ? SET : CLEAR};
    }
    *array_add(scratch_arena(), &rows) = (Row){"v_cmp_class_f32_e64 vcc_lo, -|v2|, v4", F(1), BIT(3), 0, 0, SET};
    run_rows(rows.items, rows.count, getenv("WEFT_OPCODES"));
}

/* v_cmpx differs from v_cmp only in its destination, and v_trig_preop_f64 is refused. */
static void no_opcode_is_left_out(void **state)
{
    (void)state;
    const char *names = replaced(text_finish(&tested), "_e64 ", " ");
    uint32_t missing = 0;
    for (uint32_t opcode = 1; opcode < OPCODE_COUNT; opcode++) {
        Instruction inst = {.opcode = (uint16_t)opcode, .encoding = E_MUBUF};
        const char *name = formatted(" %s ", rdna_name(scratch_job(), &inst));
        if (has_trait(&inst, R_LOCAL) && !has_trait(&inst, R_WRITES_EXEC) && opcode != V_TRIG_PREOP_F64 &&
            !strstr(names, name) && ++missing)
            print_error("%sis not tested\n", name);
    }
    assert_int_equal(missing, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_folder(scalar_words),   test_in_folder(scalar_pairs),   test_in_folder(vector_integers),
        test_in_folder(short_integers), test_in_folder(parts_of_words), test_in_folder(singles),
        test_in_folder(conversions),    test_in_folder(halves),         test_in_folder(doubles),
        test_in_folder(comparisons),    test_in_folder(classes),        cmocka_unit_test(no_opcode_is_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
