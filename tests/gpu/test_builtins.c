/* Compares the evaluator with lavapipe, on every row of builtin_table.c. Each row is in two kinds of
 * shader. One reads its operands from a buffer, and runs. The other has them as constants, and its results are read
 * from its IR. They are `let`s, so that the edge cases which a const-expression forbids are evaluated too. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "gpu/builtin_table.h"
#include "support/check.h"
#include "support/gpu.h"
#include "wgsl/vocabulary.h"

enum { ALL_PAIRS = POOL_SIZE * POOL_SIZE, MAX_SAMPLES = 1 << 14 };

/* Rows in one shader, times their lanes. The time that lavapipe takes to compile grows faster than the shader. */
enum { MAX_BATCH = 120 };

/* Floats of both widths travel as f32, which holds every f16. */
typedef struct Sample {
    uint32_t result[16], operands[32];
} Sample;

typedef struct Shape {
    Scalar scalar;
    uint32_t rows, columns;
} Shape;

/* One row of the table, for one type. */
typedef struct Trial {
    const Row *builtin;
    Shape result, operands[4];
    uint32_t operand_count, sample_count, first_sample;
} Trial;

static const char *const spellings[] = {"bool", "i32", "u32", "f32", "f16"};

static Sample samples[MAX_SAMPLES];

static uint32_t lanes_in(Shape shape)
{
    return shape.rows * shape.columns;
}

static uint32_t width_of(Scalar scalar)
{
    return scalar == F16 ? 16 : 32;
}

static Shape shape_of(char letter, Shape t)
{
    static const char like_t[] = "BIUFH", single[] = "biuf", vectors[] = "xyz", wide[] = "234", tall[] = "pqr";
    if (strchr(like_t, letter))
        return (Shape){(Scalar)(strchr(like_t, letter) - like_t), t.rows, 1};
    if (strchr(single, letter))
        return (Shape){(Scalar)(strchr(single, letter) - single), 1, 1};
    if (strchr(vectors, letter))
        return (Shape){t.scalar, (uint32_t)(letter - 'x' + 2), 1};
    if (strchr(wide, letter))
        return (Shape){t.scalar, t.rows, (uint32_t)(letter - '0')};
    if (strchr(tall, letter))
        return (Shape){t.scalar, (uint32_t)(letter - 'p' + 2), t.rows};
    if (letter == 'w')
        return (Shape){U32, 2, 1};
    return (Shape){t.scalar, letter == 'S' ? 1 : t.rows, letter == 'M' ? t.rows : 1};
}

static uint32_t pool_word(const Row *builtin, Scalar scalar, uint32_t index)
{
    if (scalar == BOOL)
        return index % 2;
    double value = (builtin->pool ? builtin->pool : scalar >= F32 ? float_edges : integer_edges)[index];
    if (scalar < F32)
        return (uint32_t)(int64_t)value;
    if (scalar == F16 && value != 0)
        value = copysign(fmin(fmax(fabs(value), 0x1p-14), float_max(16)), value);
    return (uint32_t)float_to_bits(float_round(value, width_of(scalar)), 32);
}

/* The first lane of `a` goes through the pool, and for scalars so does `b` with each `a`. The rest are drawn. */
static void choose_operands(const Trial *trial, uint32_t sample, uint32_t *seed)
{
    uint32_t *word = samples[trial->first_sample + sample].operands;
    for (uint32_t i = 0; i < trial->operand_count; i++)
        for (uint32_t lane = 0; lane < lanes_in(trial->operands[i]); lane++) {
            *seed = *seed * 1664525 + 1013904223;
            uint32_t index = i == 0 && lane == 0                          ? sample
                             : i == 1 && trial->sample_count == ALL_PAIRS ? sample / POOL_SIZE
                                                                          : *seed >> 16;
            *word++ = pool_word(trial->builtin, trial->operands[i].scalar, index % POOL_SIZE);
        }
}

static Trial plan_trial(const Row *builtin, Shape t, uint32_t *sample_count)
{
    Trial trial = {.builtin = builtin, .result = shape_of(builtin->signature[0], t), .first_sample = *sample_count};
    for (const char *letter = builtin->signature + 2; *letter; letter++)
        trial.operands[trial.operand_count++] = shape_of(*letter, t);
    trial.sample_count = t.rows == 1 && trial.operand_count > 1 ? ALL_PAIRS : POOL_SIZE;
    *sample_count += trial.sample_count;
    assert_true(*sample_count <= MAX_SAMPLES);
    for (uint32_t sample = 0, seed = 1; sample < trial.sample_count; sample++)
        choose_operands(&trial, sample, &seed);
    return trial;
}

static void print_type(FILE *out, Shape shape)
{
    if (shape.columns > 1)
        fprintf(out, "mat%ux%u<%s>", shape.columns, shape.rows, spellings[shape.scalar]);
    else if (shape.rows > 1)
        fprintf(out, "vec%u<%s>", shape.rows, spellings[shape.scalar]);
    else
        fputs(spellings[shape.scalar], out);
}

static void print_literal(FILE *out, Scalar scalar, uint32_t word)
{
    if (scalar >= F32)
        fprintf(out, "%a,", float_from_bits(word, 32));
    else if (scalar == BOOL)
        fputs(word ? "true," : "false,", out);
    else
        fprintf(out, "%lld,", scalar == I32 ? (long long)(int32_t)word : (long long)word);
}

/* With no `sample`, the operands are read from the buffer. */
static void print_operands(FILE *out, const Trial *trial, const Sample *sample)
{
    uint32_t at = 0;
    for (uint32_t i = 0; i < trial->operand_count; i++) {
        Scalar scalar = trial->operands[i].scalar;
        fprintf(out, "let %c = ", "abcd"[i]);
        print_type(out, trial->operands[i]);
        fputc('(', out);
        for (uint32_t end = at + lanes_in(trial->operands[i]); at < end; at++)
            if (sample)
                print_literal(out, scalar, sample->operands[at]);
            else
                fprintf(out, "%s(bitcast<%s>(given[%u])),", spellings[scalar], scalar >= F32 ? "f32" : "u32", at);
        fputs("); ", out);
    }
}

static void print_statements(FILE *out, const Trial *trial, const Sample *sample)
{
    Shape result = trial->result;
    print_operands(out, trial, sample);
    fputs("let r = ", out);
    for (const char *c = trial->builtin->expression; *c; c++)
        if (*c == 'R')
            print_type(out, result);
        else
            fputc(*c, out);
    for (uint32_t column = 0; column < result.columns; column++) {
        fputs("; { let bits = bitcast<", out);
        print_type(out, (Shape){U32, result.rows, 1});
        fputs(">(", out);
        print_type(out, (Shape){result.scalar >= F32 ? F32 : U32, result.rows, 1});
        fprintf(out, result.columns > 1 ? "(r[%u]));" : "(r));", column);
        if (sample)
            fputs("result = bits;", out);
        for (uint32_t row = 0; !sample && row < result.rows; row++)
            fprintf(out, result.rows > 1 ? "result[%u] = bits[%u];" : "result[%u] = bits;", column * result.rows + row,
                    row);
        fputc('}', out);
    }
    fputs("}\n", out);
}

static weft_result translate_stream(FILE *out, char **text, const weft_target *target)
{
    fputs("}\n", out);
    fclose(out);
    weft_result result = translate_text(*text, target);
    free(*text);
    return result;
}

/* The buffer is read once and written once, as lavapipe takes minutes to compile a shader with many accesses. */
static void run_on_gpu(const Trial *trials, uint32_t count, uint32_t sample_count)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    fputs("enable f16; struct Sample { result: array<u32, 16>, operands: array<u32, 32> }\n"
          "@group(0) @binding(0) var<storage, read_write> samples: array<Sample>;\n"
          "@compute @workgroup_size(1) fn main(@builtin(workgroup_id) id: vec3u) {\n"
          "let sample = &samples[id.x]; var given: array<u32, 32>; var result: array<u32, 16>;\n",
          out);
    for (uint32_t i = 0; i < COUNT_OF(samples->operands); i++)
        fprintf(out, "given[%u] = sample.operands[%u];", i, i);
    for (const Trial *trial = trials; trial < trials + count; trial++) {
        fprintf(out, "if id.x - %u < %u { ", trial->first_sample, trial->sample_count);
        print_statements(out, trial, NULL);
    }
    fputs("sample.result = result;", out);
    weft_result spirv = translate_stream(out, &text, NULL);
    GpuBinding buffer = {.data = samples, .size = sample_count * sizeof *samples};
    gpu_compute(&(GpuCompute){.shader = {.code = spirv.data, .size = spirv.size},
                              .resources = {.bindings = &buffer, .binding_count = 1},
                              .groups = {sample_count}});
}

static const char *evaluate_to_ir(const Trial *trial)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    fputs("enable f16; override any_value = 0; var<private> result: ", out);
    print_type(out, (Shape){U32, trial->result.rows, 1});
    fputs("; @compute @workgroup_size(1) fn main() {\n", out);
    for (uint32_t sample = 0; sample < trial->sample_count; sample++) {
        fputs("{ ", out);
        print_statements(out, trial, &samples[trial->first_sample + sample]);
    }
    /* Setting an override folds every instruction whose operands are constants. */
    weft_target target = {.language = WEFT_IR, .overrides = &(weft_override){"any_value", 0}, .override_count = 1};
    return translate_stream(out, &text, &target).data;
}

static bool agree(const Trial *trial, uint32_t evaluated, uint32_t computed)
{
    Scalar scalar = trial->result.scalar;
    if (scalar < F32)
        return evaluated == computed;
    double expected = float_from_bits(evaluated, 32), actual = float_from_bits(computed, 32);
    double smallest_normal = scalar == F16 ? 0x1p-14 : 0x1p-126;
    /* WGSL leaves a result past the finite range open, and lets one below the normal range be zero. */
    if (!isfinite(expected) || (fabs(expected) < smallest_normal && actual == 0))
        return true;
    const Tolerance *tolerance = trial->builtin->tolerance;
    if (!tolerance)
        return expected == actual;
    double ulp = ldexp(1, ilogb(fmax(fabs(expected), smallest_normal)) - (scalar == F16 ? 10 : 23));
    return fabs(expected - actual) <= fmax(tolerance->ulps[scalar - F32] * ulp, tolerance->absolute[scalar - F32]);
}

static void report(const Trial *trial, const Sample *sample, uint32_t lane, uint32_t evaluated)
{
    print_operands(stderr, trial, sample);
    fprintf(stderr, "\n  lane %u of %s: the evaluator, then lavapipe, give ", lane, trial->builtin->expression);
    print_literal(stderr, trial->result.scalar, evaluated);
    print_literal(stderr, trial->result.scalar, sample->result[lane]);
    fputc('\n', stderr);
}

/* Moves to the value of the next store. Returns whether it is a constant, and then stops before its first lane. */
static bool next_stored_constant(const char **ir)
{
    static const char store[] = "store @";
    while (**ir && (**ir != 's' || strncmp(*ir, store, strlen(store)) != 0))
        ++*ir;
    assert_true(**ir);
    while (**ir != '%' && **ir != '(')
        ++*ir;
    return **ir == '(';
}

static bool trial_passes(const Trial *trial)
{
    const char *ir = evaluate_to_ir(trial);
    uint32_t columns = trial->result.columns, total = trial->sample_count * columns, folded = 0, wrong = 0;
    for (uint32_t i = 0; i < total; i++) {
        if (!next_stored_constant(&ir))
            continue;
        folded++;
        const Sample *sample = &samples[trial->first_sample + i / columns];
        for (uint32_t row = 0; row < trial->result.rows; row++) {
            char *end = NULL;
            uint32_t evaluated = (uint32_t)strtoul(ir + 1, &end, 0), lane = i % columns * trial->result.rows + row;
            ir = end;
            if (!agree(trial, evaluated, sample->result[lane]) && wrong++ < 2)
                report(trial, sample, lane, evaluated);
        }
    }
    if (folded * 3 < total)
        print_error("%s: only %u of %u results are constants\n", trial->builtin->expression, folded, total);
    return !wrong && folded * 3 >= total;
}

/* Tries the next rows that suit the type, and returns how many fail. */
static uint32_t try_batch(Shape t, const Row **row)
{
    Trial trials[MAX_BATCH];
    uint32_t count = 0, sample_count = 0, failures = 0;
    for (; *row < builtins + builtin_count && count < MAX_BATCH / t.rows; ++*row)
        if ((*row)->scalars >> t.scalar & (*row)->lane_counts >> t.rows & 1)
            trials[count++] = plan_trial(*row, t, &sample_count);
    if (count)
        run_on_gpu(trials, count, sample_count);
    for (uint32_t i = 0; i < count; i++)
        failures += !trial_passes(&trials[i]);
    return failures;
}

static void evaluator_agrees_with_lavapipe(void **state)
{
    uint32_t failures = 0;
    for (const Row *row = builtins; row < builtins + builtin_count;)
        failures += try_batch(*(const Shape *)*state, &row);
    assert_int_equal(failures, 0);
}

static bool is_in_table(const char *function)
{
    size_t length = strlen(function);
    for (const Row *builtin = builtins; builtin < builtins + builtin_count; builtin++)
        if (!strncmp(builtin->expression, function, length) && strchr("(<", builtin->expression[length]))
            return true;
    return false;
}

static void table_has_every_pure_builtin(void **state)
{
    (void)state;
    for (const Word *word = wgsl_words; word < wgsl_words + wgsl_word_count; word++) {
        bool is_pure = word->kind == WORD_COMPOUND || (word->kind == WORD_OPERATION && op_has(word->a, OP_PURE));
        if (is_pure && !is_in_table(word->spelling))
            fail_msg("builtin_table.c has no row for %s", word->spelling);
    }
}

int main(void)
{
    enum { TYPE_COUNT = SCALAR_COUNT * 4 };
    static Shape types[TYPE_COUNT];
    static char names[TYPE_COUNT][16];
    struct CMUnitTest tests[TYPE_COUNT + 1] = {[TYPE_COUNT] = cmocka_unit_test(table_has_every_pure_builtin)};
    for (uint32_t i = 0; i < TYPE_COUNT; i++) {
        types[i] = (Shape){(Scalar)(i / 4), i % 4 + 1, 1};
        snprintf(names[i], sizeof names[i], "%u of %s", types[i].rows, spellings[types[i].scalar]);
        tests[i] = (struct CMUnitTest){names[i], evaluator_agrees_with_lavapipe, NULL, NULL, &types[i]};
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
