/* The executed cases give their answers as HLSL, compiled by glslang. `make hlsl` runs them through FXC and DXC. */
#include "support/cases.h"
#include "support/gpu_run.h"
#include "support/shell.h"

static const char *with_span(const char *text, const char *from, const char *to, const char *fresh)
{
    const char *start = strstr(text, from), *end = start ? strstr(start, to) : NULL;
    return end ? formatted("%.*s%s%s", (int)(start - text), text, fresh, end + strlen(to)) : text;
}

/* The runner binds nothing for the host's constants, and has push constants in place of b999. */
static const char *adapted(const Case *c, const char *hlsl)
{
    const char *count = formatted("static const Dispatch dispatch = {uint3(%u, %u, %u)};", at_least_one(c->groups[0]),
                                  at_least_one(c->groups[1]), at_least_one(c->groups[2]));
    return with_span(with_span(hlsl, "cbuffer dispatch_buffer", "};", count), "b999", ",", "b1,");
}

/* It lacks 16-bit types, takes WavePrefixSum to be inclusive, and has no signed minimum in a byte-address buffer. */
static bool is_beyond_glslang(const char *hlsl)
{
    return strstr(hlsl, "float16_t") || strstr(hlsl, "WavePrefix") || strstr(hlsl, ".InterlockedMin");
}

static void run_through_hlsl(const Case *c, const void *source, size_t size)
{
    weft_target target = {.language = WEFT_HLSL, .overrides = c->overrides, .flags = c->flags};
    target.override_count = c->override_count;
    /* This drops FXC's `[loop]`. With it, LLVM 15 crashes in Debian's lavapipe on a loop over shuffled values. */
    target.shader_model = strstr(c->text, "subgroupShuffle") ? 60 : 0;
    weft_source input = {.data = source, .size = size, .name = c->path};
    weft_result result = weft_translate(test_context(), &input, &target);
    const char *hlsl = keep_output(result).data;
    if (is_beyond_glslang(hlsl))
        return;
    save_text("case.hlsl", adapted(c, hlsl));
    Outcome compiled = shell("glslangValidator -D -V --target-env vulkan1.1 -S comp -e main case.hlsl -o case.spv");
    if (compiled.status)
        fail_msg("%s", (const char *)compiled.out.data);
    Blob code = load_blob("case.spv");
    case_run(c, code.data, code.size);
}

/* HLSL has no specialization constants. */
static void from_text(void **state)
{
    const Case *c = *state;
    if (!c->constant_count)
        run_through_hlsl(c, c->text, c->size);
}

static void from_glsl(void **state)
{
    const Case *c = *state;
    GpuShader shader = case_compile_glsl(c, true);
    if (!c->constant_count)
        run_through_hlsl(c, shader.code, shader.size);
}

int main(void)
{
    void *folder = NULL;
    enter_empty_folder(&folder);
    int failed = run_cases("WGSL through HLSL", ".wgsl", from_text) + run_cases("IR through HLSL", ".ir", from_text) +
                 run_cases("SPIR-V through HLSL", ".comp", from_glsl);
    leave_empty_folder(&folder);
    return failed;
}
