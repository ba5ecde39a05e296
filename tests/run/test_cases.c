/* The interpreter gives every executed case's answer, with -O too. */
#include <string.h>

#include "support/cases.h"
#include "support/scratch.h"

enum { PUSH_CONSTANT_WORDS = 32, LAVAPIPE_SUBGROUP = 8 };

static void interpret(const Case *c, const void *code, size_t size, uint32_t subgroup_size, uint64_t flags)
{
    uint32_t storage[CASE_MAX_WORDS], uniform[CASE_MAX_WORDS];
    memcpy(storage, c->in, sizeof storage);
    memcpy(uniform, c->in, sizeof uniform);
    size_t bytes = c->word_count * sizeof(uint32_t);
    weft_buffer buffers[] = {{.slot = {0, 0}, .data = storage, .size = bytes},
                             {.slot = {0, 1}, .data = uniform, .size = bytes}};
    weft_dispatch dispatch = {.buffers = buffers,
                              .buffer_count = 2,
                              .push_constants = c->in,
                              .push_constant_size = PUSH_CONSTANT_WORDS * sizeof(uint32_t),
                              .workgroup_count = {c->groups[0], c->groups[1], c->groups[2]},
                              .subgroup_size = subgroup_size};
    weft_target target = {.overrides = c->overrides, .override_count = c->override_count, .flags = flags};
    if (c->constant_count)
        target = (weft_target){
            .overrides = c->overrides + c->override_count, .override_count = c->constant_count, .flags = flags};
    weft_result result =
        weft_run(test_context(), &(weft_source){.data = code, .size = size, .name = c->path}, &target, &dispatch);
    if (result.status != WEFT_OK)
        fail_msg("%s", result.message);
    assert_true(buffers[0].is_writable && !buffers[1].is_writable);
    for (uint32_t i = 0; i < c->word_count; i++)
        if (storage[i] != c->out[i])
            fail_msg("word %u is %d, not %d, with subgroups of %u", i, (int)storage[i], (int)c->out[i], subgroup_size);
}

static void from_text(void **state)
{
    const Case *c = *state;

    /* Specialization is something that a Vulkan pipeline does to SPIR-V. */
    if (c->constant_count) {
        Blob spirv = keep_output(case_translate(c, c->text, c->size, WEFT_SPIRV));
        interpret(c, spirv.data, spirv.size, LAVAPIPE_SUBGROUP, 0);
        interpret(c, spirv.data, spirv.size, LAVAPIPE_SUBGROUP, WEFT_OPTIMIZE);
        return;
    }
    interpret(c, c->text, c->size, LAVAPIPE_SUBGROUP, 0);
    interpret(c, c->text, c->size, LAVAPIPE_SUBGROUP, WEFT_OPTIMIZE);
    if (!strstr(c->text, "subgroup") && !strstr(c->text, "quad")) {
        interpret(c, c->text, c->size, 1, 0);
        interpret(c, c->text, c->size, 64, 0);
    }
}

static void from_glsl(void **state)
{
    const Case *c = *state;
    for (int optimize = 0; optimize < 2; optimize++) {
        GpuShader shader = case_compile_glsl(c, optimize);
        interpret(c, shader.code, shader.size, LAVAPIPE_SUBGROUP, 0);
        interpret(c, shader.code, shader.size, LAVAPIPE_SUBGROUP, WEFT_OPTIMIZE);
    }
}

int main(void)
{
    return run_cases("WGSL interpreted", ".wgsl", from_text) + run_cases("IR interpreted", ".ir", from_text) +
           run_cases("SPIR-V interpreted", ".comp", from_glsl);
}
