/* run_alike SOURCE,TRANSLATION...: interprets each pair of compute shaders on the same random buffers, and prints a
 * line for each, as draw_pictures does. Without a translation, it says whether the source writes anything, and in which
 * entry point. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/check.h"
#include "support/shell.h"

enum { WORDS = 4096, MOST_BUFFERS = 16, STEPS = 100000 };
typedef enum Data { SMALL_INTEGERS, FLOATS, MIXED, DATA_COUNT } Data;

typedef struct Memory {
    weft_slot slots[MOST_BUFFERS]; /* The first is where push constants go in a target without them. */
    size_t count;
    uint32_t words[MOST_BUFFERS][WORDS];
} Memory;

static float float_of(uint32_t word)
{
    float number;
    memcpy(&number, &word, sizeof number);
    return number;
}

static uint32_t random_word(Data data, uint64_t *seed)
{
    uint32_t noise = (uint32_t)next_random(seed), word = noise / 2 % 8;
    float number = (float)(noise / 2 % 64) / 16 - 1.96875f;
    if (data == FLOATS || (data == MIXED && noise % 2))
        memcpy(&word, &number, sizeof word);
    return word;
}

static void fill(Memory *memory, Data data)
{
    uint64_t seed = data + 1u;
    for (size_t i = 0; i < memory->count; i++)
        for (size_t at = 0; at < WORDS; at++)
            memory->words[i][at] = random_word(data, &seed);
}

/* Returns the name of the first compute shader, if there is one. */
static const char *find_buffers(const weft_source *source, Memory *memory)
{
    const weft_reflection *reflection =
        weft_translate(test_context(), source, &(weft_target){.language = WEFT_IR, .flags = WEFT_REFLECT}).reflection;
    if (!reflection)
        return NULL;
    memory->count = 1;
    memory->slots[0] = (weft_slot){0, 999};
    for (size_t i = 0; i < reflection->binding_count && memory->count < MOST_BUFFERS; i++)
        if (reflection->bindings[i]->source->kind <= WEFT_STORAGE_BUFFER)
            memory->slots[memory->count++] = reflection->bindings[i]->source->slot;
    for (size_t i = 0; i < reflection->entry_point_count; i++)
        if (reflection->entry_points[i]->stage == WEFT_STAGE_COMPUTE)
            return formatted("%s", reflection->entry_points[i]->name);
    return NULL;
}

static weft_result interpret(const weft_source *source, Memory *memory, const char *entry_point, uint64_t steps)
{
    weft_buffer buffers[MOST_BUFFERS];
    for (size_t i = 0; i < memory->count; i++)
        buffers[i] = (weft_buffer){memory->slots[i], memory->words[i], .size = sizeof *memory->words};
    weft_dispatch dispatch = {buffers, memory->count,         memory->words[0], sizeof *memory->words,
                              steps,   .workgroup_count = {2}};
    return weft_run(test_context(), source, &(weft_target){.entry_point = entry_point}, &dispatch);
}

/* A target may build a function from others, and a compiler may fold constants in another precision. */
static bool is_near(uint32_t first, uint32_t second)
{
    float a = float_of(first), b = float_of(second);
    bool are_floats = (isnormal(a) || !(first << 1)) && (isnormal(b) || !(second << 1));
    return first == second || (isnan(a) && isnan(b) && first >> 22 << 22 == first && second >> 22 << 22 == second) ||
           (are_floats && fabsf(a - b) <= 1e-4f * fabsf(a));
}

static bool reports_difference(const Memory *theirs, const Memory *ours, Data data)
{
    for (size_t i = 0; i < theirs->count; i++)
        for (size_t at = 0; at < WORDS; at++)
            if (!is_near(theirs->words[i][at], ours->words[i][at])) {
                printf("different\twith data %d, word %zu of %u:%u is %#x, not %#x\n", data, at, theirs->slots[i].group,
                       theirs->slots[i].binding, ours->words[i][at], theirs->words[i][at]);
                return true;
            }
    return false;
}

static weft_source load_source(const char *path)
{
    Blob file = load_blob(path);
    return (weft_source){.data = file.data, .size = file.size, .name = path};
}

static void compare(weft_source source, weft_source translation)
{
    static Memory before, theirs, ours;
    const char *entry_point = find_buffers(&source, &before);
    bool has_written = false;
    for (Data data = 0; entry_point && data < DATA_COUNT; data++) {
        fill(&before, data);
        theirs = ours = before;
        if (interpret(&source, &theirs, entry_point, STEPS).status != WEFT_OK)
            continue;
        has_written |= memcmp(before.words, theirs.words, before.count * sizeof *before.words) != 0;
        if (!translation.data)
            continue;
        weft_result result = interpret(&translation, &ours, NULL, (uint64_t)100 * STEPS);
        if (result.status != WEFT_OK) {
            printf("%s\t%s\n", result.status == WEFT_UNSUPPORTED ? "idle" : "failed", result.diagnostics->text);
            return;
        }
        if (reports_difference(&theirs, &ours, data))
            return;
    }
    printf("%s\t%s\n", has_written ? "same" : "idle", has_written ? entry_point : "");
}

static void compares_each(void **state)
{
    for (char **pair = *state; *pair; pair++) {
        char *comma = strchr(*pair, ',');
        assert_non_null(comma);
        *comma = 0;
        weft_source translation = comma[1] ? load_source(comma + 1) : (weft_source){0};
        compare(load_source(*pair), translation);
        fflush(stdout);
    }
}

int main(int count, char **arguments)
{
    (void)count;
    return run_tool(compares_each, arguments, "run_alike SOURCE,TRANSLATION...");
}
