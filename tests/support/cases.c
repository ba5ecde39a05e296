#include "support/cases.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/gpu_tool.h"

enum { MAX_PUSH_WORDS = 32, MAX_CODE_WORDS = 1 << 16, MAX_CASES = 512 };

/* What follows `key` on the next line that has it, from `text` on, or NULL. */
static const char *find_header(const char *text, const char *key)
{
    const char *found = strstr(text, key);
    return found ? found + strlen(key) : NULL;
}

static bool at_item(const char **at)
{
    *at += strspn(*at, " \t");
    return !strchr("\r\n", **at);
}

/* An integer, or a number with a point for the bits of a float. */
static uint32_t read_word(const char **at)
{
    char *end = NULL;
    uint32_t word = (uint32_t)strtoll(*at, &end, 0);
    if (*end == '.') {
        float number = strtof(*at, &end);
        memcpy(&word, &number, sizeof word);
    }
    if (end == *at)
        fail_msg("expected a number at \"%.20s\"", *at);
    *at = end;
    return word;
}

static uint32_t read_words(const Case *c, const char *key, uint32_t *words, uint32_t capacity)
{
    uint32_t count = 0;
    for (const char *at = c->text; (at = find_header(at, key));)
        while (at_item(&at)) {
            uint32_t word = read_word(&at), repeats = 1;
            if (*at == '*') {
                at++;
                repeats = read_word(&at);
            }
            assert_true(repeats <= capacity - count);
            while (repeats--)
                words[count++] = word;
        }
    return count;
}

/* Adds each NAME=VALUE to the overrides from `first` on, and returns how many there were. */
static uint32_t read_settings(Case *c, const char *key, uint32_t first)
{
    uint32_t next = first;
    for (const char *at = c->text; (at = find_header(at, key));)
        while (at_item(&at)) {
            size_t length = strcspn(at, "=");
            assert_true(next < CASE_MAX_OVERRIDES && length < CASE_MAX_NAME && at[length]);
            char *name = memcpy(c->override_names[next], at, length), *end = NULL;
            c->overrides[next++] = (weft_override){name, strtod(at + length + 1, &end)};
            at = end;
        }
    return next - first;
}

static void read_overrides(Case *c)
{
    c->override_count = read_settings(c, "// override:", 0);
    read_settings(c, "// specialize:", c->override_count);
    for (const char *at = c->text; (at = find_header(at, "// specialize:"));)
        while (at_item(&at)) {
            assert_true(c->constant_count < CASE_MAX_OVERRIDES);
            GpuConstant *constant = &c->constants[c->constant_count++];
            constant->id = read_word(&at);
            assert_int_equal(*at++, '=');
            constant->bits = read_word(&at);
        }
}

void case_load(Case *c, const char *path)
{
    memset(c, 0, sizeof *c);
    c->path = path;
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    c->size = fread(c->text, 1, sizeof c->text, file);
    fclose(file);
    assert_true(c->size < sizeof c->text);
    c->word_count = read_words(c, "// out:", c->out, CASE_MAX_WORDS);
    uint32_t given = read_words(c, "// in:", c->in, CASE_MAX_WORDS);
    if (!given || given != c->word_count)
        fail_msg("%s has %u words in and %u out", path, given, c->word_count);
    read_words(c, "// groups:", c->groups, 3);
    read_words(c, "// mesa:", &c->mesa_version, 1);
    read_overrides(c);
    c->flags = strstr(c->text, "// options: --no-bounds-checks") ? WEFT_NO_BOUNDS_CHECKS : 0;
}

weft_result case_translate(const Case *c, const void *source, size_t size, weft_language language)
{
    weft_target target = {.language = language};
    if (language == WEFT_SPIRV)
        target = (weft_target){.overrides = c->overrides, .override_count = c->override_count, .flags = c->flags};
    void *copy = memcpy(test_malloc(size), source, size);
    weft_source input = {.data = copy, .size = size, .name = source == c->text ? c->path : "translation"};
    weft_result result = weft_translate(test_context(), &input, &target);
    test_free(copy);
    if (result.status != WEFT_OK)
        fail_msg("%s", result.message);
    return result;
}

GpuShader case_compile_glsl(const Case *c, bool optimize)
{
    static uint32_t code[MAX_CODE_WORDS];
    const char *compile[] = {"glslangValidator", "-V", "--quiet", c->path, "-o", "/dev/stdout", NULL};
    size_t size = filter_through(compile, "", 0, code, sizeof code);
    if (optimize)
        size = filter_through((const char *[]){"spirv-opt", "-O", "-", "-o", "-", NULL}, code, size, code, sizeof code);
    return (GpuShader){.code = code, .size = size};
}

static const char *first_entry_point(const uint32_t *code)
{
    enum { HEADER_WORDS = 5, OP_ENTRY_POINT = 15, NAME_WORD = 3 };
    for (code += HEADER_WORDS; (*code & UINT16_MAX) != OP_ENTRY_POINT;)
        code += *code >> 16;
    return (const char *)(code + NAME_WORD);
}

void case_check(const Case *c, const uint32_t *words)
{
    uint32_t wrong = 0;
    for (uint32_t i = 0; i < c->word_count; i++)
        if (words[i] != c->out[i] && wrong++ < 16)
            print_error("word %u is %d (%#x), not %d (%#x)\n", i, (int32_t)words[i], words[i], (int32_t)c->out[i],
                        c->out[i]);
    if (wrong)
        fail_msg("%s: %u wrong words", c->path, wrong);
}

void draw_one_fragment(const void *code, size_t size, const GpuBinding *buffers, uint32_t buffer_count, float colour[4])
{
    gpu_draw(&(GpuDraw){.vertex = {.code = code, .size = size, .entry_point = "vs"},
                        .fragment = {.code = code, .size = size, .entry_point = "fs"},
                        .resources = {.bindings = buffers, .binding_count = buffer_count},
                        .vertex_count = 1,
                        .draws_points = true,
                        .width = 1,
                        .height = 1,
                        .targets[0] = {.format = VK_FORMAT_R32G32B32A32_SFLOAT, .pixels = colour}});
}

void case_run(const Case *c, const void *code, size_t size)
{
    if (gpu_mesa_version() < c->mesa_version) {
        gpu_validate(code, size);
        return;
    }
    uint32_t words[CASE_MAX_WORDS];
    memcpy(words, c->in, sizeof words);
    size_t bytes = c->word_count * sizeof *words;
    /* Drivers may read a uniform buffer 16 bytes at a time. */
    GpuBinding bindings[] = {{.binding = 0, .type = GPU_STORAGE, .data = words, .size = bytes},
                             {.binding = 1, .type = GPU_UNIFORM, .data = words, .size = (bytes + 15) / 16 * 16}};
    uint32_t copy[CASE_MAX_WORDS];
    if (strstr(c->text, "// binding 1: storage"))
        bindings[1] =
            (GpuBinding){.binding = 1, .type = GPU_STORAGE, .data = memcpy(copy, words, bytes), .size = bytes};
    if (weft_language_from_path(c->path) == WEFT_WSL)
        draw_one_fragment(code, size, bindings, 1, (float[4]){0});
    else
        gpu_compute(
            &(GpuCompute){.shader = {.code = code,
                                     .size = size,
                                     .entry_point = strstr(c->text, "__kernel") ? first_entry_point(code) : NULL,
                                     .constants = c->constants,
                                     .constant_count = c->constant_count,
                                     .has_scalar_layout = strstr(c->text, "GL_EXT_scalar_block_layout") != NULL},
                          .resources = {bindings, 2, c->in, MAX_PUSH_WORDS * sizeof *words},
                          .groups = {c->groups[0], c->groups[1], c->groups[2]}});
    case_check(c, words);
}

static int load_case(void **state)
{
    static Case loaded;
    case_load(&loaded, *state);
    *state = &loaded;
    return 0;
}

int run_cases(const char *group, const char *extension, CMUnitTestFunction test)
{
    const char *only = getenv("WEFT_CASES");
    char pattern[4096];
    snprintf(pattern, sizeof pattern, "%s/tests/cases/%s%s", WEFT_SOURCE_DIR, only ? only : "*", extension);
    glob_t found;
    if (glob(pattern, 0, NULL, &found) || found.gl_pathc > MAX_CASES) {
        if (!only)
            print_error("%s matches no file, or too many\n", pattern);
        return !only;
    }
    struct CMUnitTest tests[MAX_CASES];
    for (size_t i = 0; i < found.gl_pathc; i++) {
        char *path = found.gl_pathv[i];
        tests[i] = (struct CMUnitTest){strrchr(path, '/') + 1, test, load_case, NULL, path};
    }
    int failed = _cmocka_run_group_tests(group, tests, found.gl_pathc, NULL, NULL);
    globfree(&found);
    return failed;
}
