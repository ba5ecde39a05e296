/* IR text with seeded edits, of the kind that a person makes by hand. Whatever the validator accepts, every writer must
 * translate or refuse: never crash, and never blame itself. WEFT_MUTATIONS asks for more rounds. */
#include <stdio.h>
#include <stdlib.h>

#include "base/names.h"
#include "base/scan.h"
#include "ir/op.h"
#include "support/check.h"
#include "support/shell.h"

typedef ARRAY(Spelling) Pieces;

/* Words that can stand for one another, with a blank on each side. */
static const char *const families[] = {
    " bool i8 u8 i16 u16 i32 u32 i64 u64 f16 f32 f64 ",
    " vec2 vec3 vec4 mat2x2 mat3x2 mat4x4 ",
    " function private workgroup uniform storage immediate handle input output device ",
    " read write read_write ",
    " d1 d2 d3 cube buffer subpass ",
    " arrayed multisampled depth external combined ",
    " vertex tess_control tess_evaluation geometry fragment compute ",
    " zeroed opaque coherent defined checked precise nonuniform ",
    " position point_size sample_mask frag_depth local_invocation_index ",
    " exit continue next return kill unreachable discard ",
    " load uniform_load atomic_load array_length keep ",
    " 0 1 2 3 4 16 64 255 65536 536870912 2147483647 4294967295 ",
};

typedef struct Editor {
    uint64_t seed;
    Arena arena;
    Pieces pieces; /* Words, labels and single other characters. */
} Editor;

static uint32_t pick(Editor *e, size_t count)
{
    return (uint32_t)(next_random(&e->seed) % count);
}

static void split(Editor *e, const char *text)
{
    e->pieces = (Pieces){0};
    for (const char *end; *text; text = end) {
        end = skip_ascii_word(text + (strchr("%@^&$", *text) != NULL));
        end += end == text;
        *array_add(&e->arena, &e->pieces) = (Spelling){text, (uint32_t)(end - text)};
    }
}

static bool is_same(Spelling a, Spelling b)
{
    return a.length == b.length && !memcmp(a.text, b.text, a.length);
}

static Spelling family_member(Editor *e, const char *family)
{
    const char *word = family + pick(e, strlen(family) - 1);
    while (*word != ' ')
        word--;
    return (Spelling){word + 1, (uint32_t)strcspn(word + 1, " ")};
}

/* Something that might stand in the place of the piece at `at`, or the piece itself. */
static Spelling relative_of(Editor *e, uint32_t at)
{
    Spelling piece = e->pieces.items[at];
    for (int tries = 0; tries < 100 && strchr("%@^&$", *piece.text); tries++) {
        Spelling other = e->pieces.items[at - pick(e, min_u32(at + 1, tries % 2 ? 200 : UINT32_MAX))];
        if (*other.text == *piece.text || (*other.text == '@' && *piece.text == '%'))
            return other;
    }
    for (size_t i = 0; i < COUNT_OF(families); i++)
        for (const char *word = families[i] + 1; *word; word += strcspn(word, " ") + 1)
            if (is_same(piece, (Spelling){word, (uint32_t)strcspn(word, " ")}))
                return family_member(e, families[i]);
    for (uint32_t op = OP_CONSTRUCT; op < OP_COUNT; op++)
        if (spelling_is(piece, op_table[op].name)) {
            const char *name = op_table[min_u32(op + pick(e, 9) - 4, OP_COUNT - 1)].name;
            return (Spelling){name, (uint32_t)strlen(name)};
        }
    return piece;
}

/* Changes a word, in one place, in a stretch of the text or everywhere; or drops the rest of a line. */
static void edit(Editor *e)
{
    uint32_t at, kind = pick(e, 5);
    Spelling from, to;
    do {
        from = e->pieces.items[at = pick(e, e->pieces.count)];
        to = relative_of(e, at);
    } while (is_same(from, to));
    if (kind == 0) {
        while (at && *e->pieces.items[at - 1].text != '\n')
            at--;
        for (; at < e->pieces.count && *e->pieces.items[at].text != '\n'; at++)
            e->pieces.items[at] = (Spelling){" ", 1};
        return;
    }
    uint32_t end = kind == 1 ? at + 1 : kind == 2 ? at + pick(e, 200) : UINT32_MAX;
    for (at = kind > 2 ? 0 : at; at < min_u32(end, e->pieces.count); at++)
        if (is_same(e->pieces.items[at], from))
            e->pieces.items[at] = to;
}

static Text edited(Editor *e, const char *text)
{
    Text out = {.arena = &e->arena};
    split(e, text);
    edit(e);
    array_for (const Spelling, piece, &e->pieces)
        text_bytes(&out, piece->text, piece->length);
    text_repeat(&out, 0, SOURCE_PADDING);
    return out;
}

static void check_status(weft_result result, const char *text)
{
    if (result.status == WEFT_INTERNAL || result.status == WEFT_OUT_OF_MEMORY)
        fail_msg("%s", (puts(text), result.message));
}

/* Returns whether the text is valid. */
static bool try_writers(Editor *e, const char *text)
{
    weft_module *module;
    weft_source source = {.data = text, .size = strlen(text), .language = WEFT_IR};
    check_status(weft_read(test_context(), &source, &module), text);
    if (!module)
        return false;
    for (weft_language language = WEFT_WGSL; weft_language_extension(language); language++)
        check_status(weft_write(test_context(), module, &(weft_target){.language = language}), text);
    weft_override override = {"0", pick(e, 4)};
    check_status(weft_write(test_context(), module, &(weft_target){.overrides = &override, .override_count = 1}), text);
    const weft_target as_text = {.language = WEFT_IR};
    const char *printed = weft_write(test_context(), module, &as_text).data;
    printed = arena_string(&e->arena, printed, strlen(printed));
    assert_string_equal(translate_text(printed, &as_text).data, printed);
    weft_release(module);
    return true;
}

/* An edit that stays valid is kept, so the text drifts far from where it began. */
static uint32_t drift(uint64_t seed, const char *text, uint32_t steps)
{
    Editor e = {.seed = seed << 32, .arena = arena_open(scratch_job())};
    uint32_t valid = 0;
    text = memcpy(NEW_ZEROED(&e.arena, char, strlen(text) + SOURCE_PADDING), text, strlen(text));
    while (steps--) {
        const char *next = edited(&e, text).data;
        if (try_writers(&e, next)) {
            text = next;
            valid++;
        }
    }
    arena_release(&e.arena);
    return valid;
}

static void no_edit_upsets_a_writer(void **state)
{
    (void)state;
    enum { STEPS = 40 };
    const char *wanted = getenv("WEFT_MUTATIONS");
    uint64_t rounds = wanted ? strtoul(wanted, NULL, 10) : 60, valid = 0;
    Texts texts = project_shaders();
    array_for (const char *, text, &texts)
        *text = translated(*text, WEFT_IR).data;
    const char *whole_model = project_text("tests/ir/version1_printed.ir");
    for (uint64_t round = 0; round < rounds; round++)
        valid += drift(round, round % 3 ? texts.items[round / 3 % texts.count] : whole_model, STEPS);
    assert_in_range(valid, rounds * STEPS / 10, rounds * STEPS * 9 / 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_edit_upsets_a_writer)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
