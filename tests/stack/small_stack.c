#include "stack/small_stack.h"

#include <pthread.h>

enum { STACK_SIZE = IS_STACK_PROMISED ? 512 << 10 : 8 << 20 };

const char *nest(const char *open, const char *inner, const char *close, uint32_t depth)
{
    return formatted("%s%s%s", repeated(open, depth), inner, repeated(close, depth));
}

const char *chain(const char *link, uint32_t count)
{
    Text out = {.arena = scratch_arena()};
    for (uint32_t i = 1; i <= count; i++)
        for (const char *c = link; *c; c++)
            if (*c == '#' || *c == '~')
                text_unsigned(&out, i - (*c == '~'));
            else
                text_char(&out, *c);
    return text_finish(&out);
}

typedef struct Attempt {
    weft_source source;
    weft_status status;
    const char *fault;
} Attempt;

static void note_fault(Attempt *attempt, weft_result result)
{
    if (result.status == WEFT_INTERNAL || result.status == WEFT_OUT_OF_MEMORY)
        attempt->fault = formatted("%s", result.message);
}

static void interpret(Attempt *attempt)
{
    uint32_t words[64] = {0};
    weft_buffer buffer = {.data = words, .size = sizeof words};
    weft_dispatch dispatch = {.buffers = &buffer, .buffer_count = 1, .step_limit = 10000};
    note_fault(attempt, weft_run(test_context(), &attempt->source, NULL, &dispatch));
}

static void *translate_every_way(void *argument)
{
    Attempt *attempt = argument;
    weft_module *module;
    weft_result result = weft_read(test_context(), &attempt->source, &module);
    result = module ? weft_write(test_context(), module, NULL) : result;
    attempt->status = result.status;
    if (result.status != WEFT_OK && result.status != WEFT_LIMIT)
        attempt->fault = formatted("%s", result.message);
    Targets targets = result.status == WEFT_OK && IS_STACK_PROMISED ? every_target() : (Targets){0};

    array_for (const weft_target, target, &targets)

        note_fault(attempt, weft_write(test_context(), module, target));
    if (targets.count)
        interpret(attempt);
    weft_release(module);
    return NULL;
}

weft_status on_small_stack(weft_source source)
{
    Attempt attempt = {.source = source};
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    assert_int_equal(pthread_attr_setstacksize(&attributes, STACK_SIZE), 0);
    assert_int_equal(pthread_create(&thread, &attributes, translate_every_way, &attempt), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    if (attempt.fault)
        fail_msg("%s", attempt.fault);
    return attempt.status;
}
