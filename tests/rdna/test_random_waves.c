/* Seeded programs that handle EXEC as compilers do, but also as they never would, against a model of the hardware.
 * WEFT_WAVES=N tries N of each wave size. */
#include <stdio.h>
#include <stdlib.h>

#include "rdna/waves.h"

enum { BATCH = 100, DEFAULT_COUNT = 100, MOST_STEPS = 500, MOST_DEPTH = 3, STEP_LIMIT = 4000, MOST_LANES = 128 };
/* Registers. A mask is a pair, or in wave32 its first half. Each depth has a counter of each kind, and two masks. */
enum { ADDRESS = 1, DATA = 2, DATA_COUNT = 3, COUNTERS = 8, ELSEWHERE = 7, SPILL = 15 };
enum { SCALARS = 4, SCALAR_COUNT = 3, FUEL = 7, TURNS = 8, MASKS = 12, SAVED = 16, START = 40, VCC = 106, EXEC = 126 };
enum { ROWS = 3 };

/* In a spelling, d, a and b are the fields. The letter before says what kind: v, s, m for a mask, or # for a number. */
/* clang-format off */
#define STEPS(X) \
    X(V_ADD, "v_add_nc_u32 vd, va, vb") X(V_XOR_S, "v_xor_b32 vd, sa, vb") \
    X(V_FLIP, "v_xor_b32 vd, #a, vb") \
    X(V_SET, "v_mov_b32 vd, #a") X(V_AND, "v_and_b32 vd, #a, vb") X(V_STEP, "v_add_nc_u32 vd, #a, vb") \
    X(V_CHOOSE, "v_cndmask_b32 vd, va, vd, mb") X(V_LESS, "v_cmp_lt_u32 md, #a, vb") X(V_LESS_X, "v_cmpx_lt_u32 #a, vb") \
    X(V_SAME, "v_cmp_eq_u32 md, sa, vb") X(V_FIRST, "v_readfirstlane_b32 sd, va") X(V_READ, "v_readlane_b32 sd, va, #b") \
    X(V_WRITE, "v_writelane_b32 vd, sa, #b") X(V_MIRROR, "v_mov_b32 vd, va row_mirror") \
    X(V_PUT, "ds_write_b32 va, vd") X(V_GET, "ds_read_b32 vd, va") \
    X(V_STORE, "buffer_store_dword vd, va, s[0:3], 0 offen offset:#b") \
    X(S_SET, "s_mov_b32 sd, #a") X(S_STEP, "s_add_i32 sd, sa, #b") X(S_LESS, "s_cmp_lt_u32 sa, #b") \
    X(S_CHOOSE, "s_cselect_b32 sd, sa, #b") X(M_MOV, "s_mov_bW md, ma") \
    X(M_CHOOSE, "s_cselect_bW md, -1, 0") X(M_AND, "s_and_bW md, ma, mb") X(M_OR, "s_or_bW md, ma, mb") \
    X(M_XOR, "s_xor_bW md, ma, mb") X(M_ANDN2, "s_andn2_bW md, ma, mb") X(M_SAVE, "s_and_saveexec_bW md, ma") \
    X(M_COUNT, "s_bcnt1_i32_bW sd, ma") X(LABEL, "#d:") X(JUMP, "s_branch Ld") X(IF_NONE, "s_cbranch_execz Ld") \
    X(IF_SOME, "s_cbranch_execnz Ld") X(IF_SCC0, "s_cbranch_scc0 Ld") \
    X(IF_VCCZ, "s_cbranch_vccz Ld")
/* clang-format on */

typedef enum Kind {
#define X(kind, spelling) kind,
    STEPS(X)
#undef X
} Kind;

typedef struct Step {
    Kind kind;
    int d, a, b;
} Step;

typedef struct Program {
    Step steps[MOST_STEPS];
    int count, labels;
    int label_at[MOST_STEPS];
    uint64_t random;
    int wave_size, lanes;
    int wildness; /* In a hundred choices, how many are not a compiler's. */
} Program;

static int pick(Program *p, int count)
{
    return (int)(next_random(&p->random) >> 33) % count;
}

static bool is_wild(Program *p)
{
    return pick(p, 100) < p->wildness;
}

static void put(Program *p, Kind kind, int d, int a, int b)
{
    assert_true(p->count < MOST_STEPS);
    if (kind == LABEL)
        p->label_at[d] = p->count;
    p->steps[p->count++] = (Step){kind, d, a, b};
}

/* One draw for each call, so that the order in which C evaluates arguments cannot matter. */
typedef struct Draw {
    int data[3], scalar, mask[3], small;
} Draw;

static Draw draw(Program *p)
{
    Draw all;
    for (int i = 0; i < 3; i++) {
        all.data[i] = DATA + pick(p, DATA_COUNT);
        all.mask[i] = MASKS + 2 * pick(p, 2);
    }
    all.scalar = SCALARS + pick(p, SCALAR_COUNT);
    all.small = pick(p, 8);
    return all;
}

static void put_wild(Program *p)
{
    Draw x = draw(p);
    int label = ++p->labels;
    switch (pick(p, 12)) {
    case 0: put(p, V_FIRST, x.scalar, x.data[0], 0); break;
    case 1: put(p, V_READ, x.scalar, x.small % 2 ? SPILL : x.data[0], x.small); break;
    case 2: put(p, V_WRITE, SPILL, x.scalar, x.small); break;
    case 3: put(p, V_MIRROR, x.data[0], x.data[1], 0); break;
    case 4: put(p, M_COUNT, x.scalar, x.mask[0], 0); break;
    case 5:
        put(p, M_AND + (Kind)(x.small % 4), EXEC, x.small / 4 ? EXEC : START, x.mask[0]);
        put(p, M_AND, EXEC, EXEC, START);
        break;
    case 6:
        put(p, M_AND + (Kind)(x.small % 4), x.mask[0], x.mask[1], x.mask[2]);
        put(p, M_AND, x.mask[0], x.mask[0], START);
        put(p, S_CHOOSE, x.scalar, x.scalar, 9);
        break;
    case 7: put(p, S_STEP, x.scalar, x.scalar, x.small); break;
    case 8: put(p, V_XOR_S, x.data[0], x.scalar, x.data[1]); break;
    case 9:
    case 10: /* The word of another lane of the wave. */
        put(p, V_FLIP, ELSEWHERE, 16 * x.small, ADDRESS);
        put(p, x.scalar % 2 ? V_PUT : V_GET, x.data[0], ELSEWHERE, 0);
        break;
    default: /* Into the middle of anything, a few times. */
        put(p, S_STEP, FUEL, FUEL, 1);
        put(p, S_LESS, 0, FUEL, 3);
        put(p, IF_SCC0, label, 0, 0);
        put(p, JUMP, 1 + pick(p, label), 0, 0);
    }
    put(p, LABEL, label, 0, 0);
}

static void put_plain(Program *p)
{
    Draw x = draw(p);
    switch (pick(p, 8)) {
    case 0: put(p, V_SET, x.data[0], x.small, 0); break;
    case 1: put(p, V_STEP, x.data[0], x.small, x.data[1]); break;
    case 2: put(p, V_STORE, x.data[0], ADDRESS, 4 * MOST_LANES * (1 + x.small % 2)); break;
    case 3:
        put(p, S_SET, x.scalar, x.small, 0);
        put(p, V_XOR_S, x.data[0], x.scalar, x.data[1]);
        break;
    case 4: put(p, V_CHOOSE, x.data[0], x.data[1], x.mask[0]); break;
    case 5: /* As a compiler merges a bool. */
        put(p, V_LESS, VCC, 5 * x.small, x.data[0]);
        put(p, M_ANDN2, x.mask[0], x.mask[0], EXEC);
        put(p, M_OR, x.mask[0], x.mask[0], VCC);
        break;
    default: put(p, V_ADD, x.data[0], x.data[1], x.data[2]);
    }
}

static void put_block(Program *p, int depth);

static void put_condition(Program *p, Kind kind, int depth)
{
    Draw x = draw(p);
    put(p, V_AND, COUNTERS + MOST_DEPTH + depth, 7, x.data[0]);
    put(p, kind, VCC, x.small, COUNTERS + MOST_DEPTH + depth);
}

static void put_if(Program *p, int depth)
{
    int saved = SAVED + 4 * depth;
    put_condition(p, V_LESS, depth);
    put(p, M_SAVE, saved, VCC, 0);
    for (int sides = 1 + pick(p, 2); sides--;) {
        int end = ++p->labels;
        if (pick(p, 4))
            put(p, IF_NONE, end, 0, 0);
        put_block(p, depth + 1);
        put(p, LABEL, end, 0, 0);
        put(p, sides ? M_ANDN2 : M_MOV, EXEC, saved, EXEC);
    }
}

static void put_loop(Program *p, int depth)
{
    int saved = SAVED + 4 * depth, top = ++p->labels, end = ++p->labels, counter = COUNTERS + depth;
    Draw x = draw(p);
    put(p, V_AND, counter, 3, x.data[0]);
    put(p, M_MOV, saved, EXEC, 0);
    put(p, S_SET, TURNS + depth, 0, 0);
    put(p, LABEL, top, 0, 0);
    put(p, S_STEP, TURNS + depth, TURNS + depth, 1);
    put(p, V_XOR_S, x.data[1], TURNS + depth, x.data[2]);
    if (x.small % 2) {
        put_condition(p, V_LESS, depth);
        put(p, M_ANDN2, saved + 2, EXEC, VCC);
        put(p, IF_SCC0, end, 0, 0);
        put(p, M_MOV, EXEC, saved + 2, 0);
    }
    put_block(p, depth + 1);
    put(p, V_LESS_X, 0, 0, counter);
    put(p, V_STEP, counter, -1, counter);
    put(p, IF_SOME, top, 0, 0);
    put(p, LABEL, end, 0, 0);
    put(p, M_MOV, EXEC, saved, 0);
    if (is_wild(p))
        put(p, V_XOR_S, x.data[0], TURNS + depth, x.data[0]);
}

static void put_uniform_if(Program *p, int depth)
{
    int end = ++p->labels;
    Draw x = draw(p);
    if (is_wild(p)) {
        put_condition(p, V_LESS, depth);
    } else {
        put(p, S_LESS, 0, depth ? TURNS : FUEL, x.small % 3);
        put(p, M_CHOOSE, VCC, 0, 0);
        put(p, M_AND, VCC, EXEC, VCC);
    }
    put(p, IF_VCCZ, end, 0, 0);
    put_block(p, depth + 1);
    put(p, LABEL, end, 0, 0);
}

static void put_waterfall(Program *p, int depth)
{
    int saved = SAVED + 4 * depth, top = ++p->labels, key = COUNTERS + depth;
    Draw x = draw(p);
    put(p, V_AND, key, 3, x.data[0]);
    put(p, M_MOV, saved, EXEC, 0);
    put(p, LABEL, top, 0, 0);
    put(p, V_FIRST, x.scalar, key, 0);
    if (is_wild(p))
        put_plain(p);
    put(p, V_SAME, VCC, x.scalar, key);
    put(p, M_SAVE, saved + 2, VCC, 0);
    put(p, V_XOR_S, x.data[1], x.scalar, x.data[2]);
    put(p, M_XOR, EXEC, EXEC, saved + 2);
    put(p, IF_SOME, top, 0, 0);
    put(p, M_MOV, EXEC, saved, 0);
}

static void put_block(Program *p, int depth)
{
    static void (*const constructs[])(Program *, int) = {put_if, put_if, put_loop, put_uniform_if, put_waterfall};
    for (int count = 1 + pick(p, 3); count-- && p->count < MOST_STEPS / 2;) {
        if (is_wild(p))
            put_wild(p);
        else if (depth < MOST_DEPTH && (!depth || pick(p, 2)))
            constructs[pick(p, COUNT_OF(constructs))](p, depth);
        else
            put_plain(p);
    }
}

static void generate(Program *p, uint32_t seed, int wave_size)
{
    static const int wildness[] = {0, 12, 25, 45};
    *p = (Program){.random = seed, .wave_size = wave_size, .wildness = wildness[seed % 4]};
    p->lanes = seed % 3 == 0 ? wave_size : seed % 3 == 1 ? 2 * wave_size : wave_size + 11;
    put(p, M_MOV, START, EXEC, 0);
    for (int i = 0; p->wildness && i < 8;
         i++) { /* A last wave that is not full reads the words of lanes that it lacks. */
        put(p, V_FLIP, ELSEWHERE, 16 * i, ADDRESS);
        put(p, V_PUT, DATA, ELSEWHERE, 0);
    }
    for (int i = SCALARS; i < MASKS; i++)
        put(p, S_SET, i, 0, 0);
    for (int i = 0; i < 2; i++)
        put_block(p, 0);
    put(p, M_MOV, EXEC, START, 0);
    if (is_wild(p))
        put(p, V_XOR_S, DATA, SCALARS, DATA);
    put(p, V_STORE, draw(p).data[0], ADDRESS, 0);
}

static const char *operand_text(const Program *p, char kind, int value)
{
    if (kind == 'm' && value >= VCC)
        return formatted("%s%s", value == VCC ? "vcc" : "exec", p->wave_size == 32 ? "_lo" : "");
    if (kind == 'm')
        return p->wave_size == 32 ? formatted("s%d", value) : formatted("s[%d:%d]", value, value + 1);
    return kind == '#' ? formatted("%d", value) : formatted("%c%d", kind, value);
}

static const char *program_text(const Program *p)
{
    static const char *const spellings[] = {
#define X(kind, spelling) spelling,
        STEPS(X)
#undef X
    };
    Text text = {.arena = scratch_arena()};
    text_string(
        &text,
        "v_lshlrev_b32 v1, 2, v0\n v_mul_u32_u24 v2, 37, v0\n v_lshrrev_b32 v3, 2, v2\n v_lshrrev_b32 v4, 4, v0\n");
    for (const Step *step = p->steps; step < p->steps + p->count; step++) {
        const char *start = spellings[step->kind];
        for (const char *c = start; *c; c++) {
            bool is_operand = *c == '#' || (c > start && c[-1] == ' ' && strchr("vsmL", *c) && strchr("dab", c[1]));
            int value = c[1] == 'd' ? step->d : c[1] == 'a' ? step->a : step->b;
            if (is_operand && *c == 'L')
                text_string(&text, formatted("%d%c", value, p->steps + p->label_at[value] < step ? 'b' : 'f'));
            else if (is_operand)
                text_string(&text, operand_text(p, *c, value));
            else
                text_string(&text, *c == 'W' ? formatted("%d", p->wave_size) : (char[]){*c, 0});
            c += is_operand;
        }
        text_string(&text, "\n");
    }
    return copy_blob(text.data, text.size).data;
}

typedef struct Wave {
    uint32_t v[SPILL + 1][64], s[MASKS], lds[MOST_LANES];
    uint64_t m[EXEC + 1];
    bool scc;
} Wave;

static void run_lane(Wave *w, const Wave *old, Step x, int lane, uint32_t *words)
{
    uint32_t *d = &w->v[x.d % (SPILL + 1)][lane];
    uint64_t own = (uint64_t)1 << lane;
    switch (x.kind) {
    case V_ADD: *d = w->v[x.a][lane] + w->v[x.b][lane]; break;
    case V_XOR_S: *d = w->s[x.a] ^ w->v[x.b][lane]; break;
    case V_SET: *d = (uint32_t)x.a; break;
    case V_AND: *d = (uint32_t)x.a & w->v[x.b][lane]; break;
    case V_STEP: *d = (uint32_t)x.a + w->v[x.b][lane]; break;
    case V_CHOOSE: *d = w->m[x.b] & own ? *d : w->v[x.a][lane]; break;
    case V_LESS: w->m[x.d] |= (uint32_t)x.a < w->v[x.b][lane] ? own : 0; break;
    case V_LESS_X: w->m[EXEC] &= (uint32_t)x.a < w->v[x.b][lane] ? UINT64_MAX : ~own; break;
    case V_SAME: w->m[x.d] |= w->s[x.a] == w->v[x.b][lane] ? own : 0; break;
    case V_MIRROR: *d = old->m[EXEC] >> (lane ^ 15) & 1 ? old->v[x.a][lane ^ 15] : *d; break;
    case V_FLIP: *d = (uint32_t)x.a ^ w->v[x.b][lane]; break;
    case V_PUT: w->lds[w->v[x.a][lane] / 4] = *d; break;
    case V_GET: *d = w->lds[w->v[x.a][lane] / 4]; break;
    case V_STORE: words[(w->v[x.a][lane] + (uint32_t)x.b) / 4] = *d; break;
    default: break;
    }
}

static void set_mask(Wave *w, int reg, uint64_t mask)
{
    w->m[reg] = mask;
    w->scc = mask != 0;
}

/* Returns whether it jumps. */
static bool run_scalar(Wave *w, Step x, uint64_t all)
{
    uint64_t exec = w->m[EXEC];
    switch (x.kind) {
    case V_FIRST: w->s[x.d] = w->v[x.a][exec ? lowest_bit(exec) : 0]; break;
    case V_READ: w->s[x.d] = w->v[x.a][x.b]; break;
    case V_WRITE: w->v[x.d][x.b] = w->s[x.a]; break;
    case V_LESS:
    case V_SAME: w->m[x.d] = 0; break;
    case S_SET: w->s[x.d] = (uint32_t)x.a; break;
    case S_STEP: w->s[x.d] = w->s[x.a] + (uint32_t)x.b; break;
    case S_LESS: w->scc = w->s[x.a] < (uint32_t)x.b; break;
    case S_CHOOSE: w->s[x.d] = w->scc ? w->s[x.a] : (uint32_t)x.b; break;
    case M_MOV: w->m[x.d] = w->m[x.a]; break;
    case M_CHOOSE: w->m[x.d] = w->scc ? all : 0; break;
    case M_AND: set_mask(w, x.d, w->m[x.a] & w->m[x.b]); break;
    case M_OR: set_mask(w, x.d, w->m[x.a] | w->m[x.b]); break;
    case M_XOR: set_mask(w, x.d, w->m[x.a] ^ w->m[x.b]); break;
    case M_ANDN2: set_mask(w, x.d, w->m[x.a] & ~w->m[x.b]); break;
    case M_SAVE:
        set_mask(w, EXEC, w->m[x.a] & exec);
        w->m[x.d] = exec;
        break;
    case M_COUNT: w->s[x.d] = (uint32_t)__builtin_popcountll(w->m[x.a]); break;
    default: break;
    }
    return x.kind == JUMP || (x.kind == IF_NONE && !exec) || (x.kind == IF_SOME && exec) ||
           (x.kind == IF_SCC0 && !w->scc) || (x.kind == IF_VCCZ && !w->m[VCC]);
}

/* Returns false if the program may never end. */
static bool model_wave(const Program *p, int first, uint32_t *words)
{
    Wave w = {.m[EXEC] = low_bits(min_u32((uint32_t)(p->lanes - first), (uint32_t)p->wave_size))};
    for (int lane = 0; lane < p->wave_size && first + lane < p->lanes; lane++) {
        uint32_t id = (uint32_t)(first + lane);
        w.v[1][lane] = 4 * id;
        w.v[2][lane] = 37 * id;
        w.v[3][lane] = 37 * id >> 2;
        w.v[4][lane] = id >> 4;
    }
    for (int at = 0, steps = 0; at < p->count; at++) {
        Step x = p->steps[at];
        Wave old = w;
        if (++steps == STEP_LIMIT)
            return false;
        if (run_scalar(&w, x, low_bits((uint32_t)p->wave_size)))
            at = p->label_at[x.d];
        for (int lane = 0; x.kind <= V_STORE && lane < p->wave_size; lane++)
            if (old.m[EXEC] >> lane & 1)
                run_lane(&w, &old, x, lane, words);
    }
    return true;
}

typedef struct Tally {
    uint32_t tried, plain;
} Tally;

static void try_program(const Program *p, Blob code, uint32_t seed, Tally *tally)
{
    uint32_t expected[ROWS * MOST_LANES] = {0}, size = (uint32_t)p->wave_size;
    for (int first = 0; first < p->lanes; first += p->wave_size)
        if (!model_wave(p, first, expected))
            return;
    WaveRun run = {code, size, (uint32_t)p->lanes, .flags = 0};
    tally->tried++;
    tally->plain += !strstr(keep_output(translate_wave(&run, &(weft_target){.language = WEFT_WGSL})).data, "wave_");
    for (uint32_t way = 0; way < 3; way++) {
        uint32_t words[ROWS * MOST_LANES] = {0};
        run.subgroup_size = way ? size : 0;
        run.flags = way == 2 ? WEFT_NO_SELECT_ELIMINATION : 0;
        interpret_wave(&run, words, COUNT_OF(words));
        for (uint32_t i = 0; i < COUNT_OF(words); i++)
            if (words[i] != expected[i]) {
                (void)fputs(program_text(p), stderr);
                fail_msg("seed %u, wave%u, way %u: word %u is %u, not %u", seed, size, way, i, words[i], expected[i]);
            }
    }
}

static void agrees_with_the_model(void **state)
{
    (void)state;
    const char *wanted = getenv("WEFT_WAVES");
    uint32_t count = wanted ? (uint32_t)strtoul(wanted, NULL, 10) : DEFAULT_COUNT;
    Program *programs = NEW(scratch_arena(), Program, BATCH);
    Tally tally = {0};
    for (uint32_t first = 0; first < 2 * count; first += BATCH) {
        const char *texts[BATCH];
        int wave_size = first / BATCH % 2 ? 64 : 32;
        for (uint32_t i = 0; i < BATCH; i++) {
            generate(&programs[i], first + i, wave_size);
            texts[i] = program_text(&programs[i]);
        }
        const Blob *code = assemble_waves(texts, BATCH, (uint32_t)wave_size);
        for (uint32_t i = 0; i < BATCH; i++)
            try_program(&programs[i], code[i], first + i, &tally);
    }
    print_message("%u programs ended, and in %u no lane met another\n", tally.tried, tally.plain);
    /* Both outcomes of the proofs must be common, or this shows little. */
    assert_true(tally.plain > tally.tried / 4 && tally.plain < tally.tried * 9 / 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {test_in_folder(agrees_with_the_model)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
