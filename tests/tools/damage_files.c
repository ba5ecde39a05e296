/* damage_files ROUNDS FILE...: cuts each binary shader short, and changes one of its words, ROUNDS times each. Prints a
 * line for each file, as draw_pictures does. A crash or a hang ends the program. The rounds are seeded by the size. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "support/check.h"
#include "support/shell.h"

enum { SECONDS_OF_A_HANG = 60, WORD = sizeof(uint32_t) };

static uint32_t changed_word(uint32_t word, uint64_t *seed)
{
    uint32_t noise = (uint32_t)next_random(seed);
    const uint32_t choices[] = {
        word ^ BIT(noise % 32), word ^ BIT(noise % 32), word + 1, word - 1, noise, noise % 64, 0, UINT32_MAX};
    return choices[next_random(seed) % COUNT_OF(choices)];
}

/* Returns the message if Weft blames itself. */
static const char *fault_in(const char *path, const void *data, size_t size, uint32_t round)
{
    static const weft_language targets[] = {WEFT_SPIRV, WEFT_WGSL, WEFT_ASM};
    alarm(SECONDS_OF_A_HANG);
    weft_result result = weft_translate(test_context(), &(weft_source){.data = data, .size = size, .name = path},
                                        &(weft_target){.language = targets[round % COUNT_OF(targets)]});
    return result.status > WEFT_LIMIT ? result.diagnostics ? result.diagnostics->text : "out of memory" : NULL;
}

static void damage(const char *path, uint32_t rounds)
{
    Blob file = load_blob(path);
    uint32_t *words = (uint32_t *)file.data;
    uint64_t seed = file.size;
    for (uint32_t round = 0; round < rounds; round++) {
        size_t cut = next_random(&seed) % file.size, at = next_random(&seed) % (file.size / WORD);
        const char *fault = fault_in(path, words, cut, round);
        if (fault) {
            printf("fault\tcut to %zu bytes: %s\n", cut, fault);
            return;
        }
        uint32_t word = words[at];
        words[at] = changed_word(word, &seed);
        fault = fault_in(path, words, file.size, round);
        if (fault) {
            printf("fault\tword %zu as %#x: %s\n", at, words[at], fault);
            return;
        }
        words[at] = word;
    }
    puts("sound\t");
}

static void damages_each(void **state)
{
    char **arguments = *state;
    for (char **path = arguments + 1; *path; path++) {
        damage(*path, (uint32_t)strtoul(arguments[0], NULL, 10));
        fflush(stdout);
    }
}

int main(int count, char **arguments)
{
    if (count < 3) {
        fputs("usage: damage_files ROUNDS FILE...\n", stderr);
        return 2;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(damages_each, arguments + 1)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
