#include "support/samples.h"

#include "dxbc/assemble.h"

weft_source text_source(const char *text, weft_language language)
{
    return (weft_source){.data = text, .size = strlen(text), .language = language};
}

static weft_source binary_source(Blob blob, weft_language language)
{
    return (weft_source){.data = blob.data, .size = blob.size, .language = language};
}

weft_source dxbc_source(const char *assembly)
{
    const Bytecode *code = assemble(assembly);
    return binary_source(copy_blob(code->words, code->count * sizeof *code->words), WEFT_DXBC);
}

weft_source rdna_source(const uint32_t *words, size_t count, uint32_t subgroup_size)
{
    static const weft_register sgpr = {.holds = WEFT_HOLDS_DESCRIPTOR}, vgpr = {.holds = WEFT_HOLDS_LOCAL_ID_X};
    static const weft_shader_descriptor buffer = {.kind = WEFT_STORAGE_BUFFER};
    static const weft_shader_info info = {.sizes = WEFT_SHADER_INFO_SIZES,
                                          .stage = WEFT_STAGE_COMPUTE,
                                          .wave_size = 32,
                                          .workgroup_size = {32},
                                          .allocated_vgprs = 8,
                                          .sgprs = &sgpr,
                                          .sgpr_count = 1,
                                          .vgprs = &vgpr,
                                          .vgpr_count = 1,
                                          .descriptors = &buffer,
                                          .descriptor_count = 1};
    weft_source source = binary_source(copy_blob(words, count * sizeof *words), WEFT_RDNA);
    source.shader_info = &info;
    source.subgroup_size = subgroup_size;
    return source;
}

static const char wgsl[] = "diagnostic(off, unknown_rule); override gain = 1.25;"
                           "struct Light { m: mat3x2f, weights: array<f32> }"
                           "@group(0) @binding(0) var<storage, read_write> light: Light;"
                           "@group(0) @binding(1) var t: texture_2d<f32>; @group(0) @binding(2) var s: sampler;"
                           "fn dim(p: ptr<function, vec4f>) { *p *= 0.1 + 3.5e-20; }"
                           "@fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f {"
                           "  var c = textureSample(t, s, uv) * gain;"
                           "  for (var i = 0u; i < arrayLength(&light.weights); i++) {"
                           "    if light.weights[i] > light.m[1].x { dim(&c); } else { discard; }"
                           "  }"
                           "  return c;"
                           "}";

static const char wsl[] = "struct Pixel { float4 wsl_Color; } T pick<T>(thread T* p) { return *p; }"
                          "fragment Pixel fs(constant float[] weights) {"
                          "  Pixel p; float w = weights[1] * 0.1; p.wsl_Color.x = pick(&w); return p;"
                          "}";

static const char dxbc[] = "cs_5_0; dcl_uav_raw u0; dcl_temps 1; dcl_thread_group 1, 1, 1;"
                           "ld_raw r0.x, l(0), u0.x; loop; lt r0.y, r0.x, l(0.1); breakc_nz r0.y;"
                           "mul r0.x, r0.x, l(0.75); endloop; store_raw u0.x, l(0), r0.x; ret";

static const uint32_t rdna[] = {
    0x34000082,             /* v_lshlrev_b32 v0, 2, v0 */
    0xe0301000, 0x80000100, /* buffer_load_dword v1, v0, s[0:3], 0 offen */
    0x100202ff, 0x3dcccccd, /* 1: v_mul_f32 v1, 0.1, v1 */
    0x7c2202f0,             /* v_cmpx_lt_f32 0.5, v1 */
    0xbf89fffc,             /* s_cbranch_execnz 1b */
    0xbefe03c1,             /* s_mov_b32 exec_lo, -1 */
    0xe0701000, 0x80000100, /* buffer_store_dword v1, v0, s[0:3], 0 offen */
    0xbf810000,             /* s_endpgm */
};

Sources sample_sources(void)
{
    const weft_source all[] = {text_source(wgsl, WEFT_WGSL),
                               text_source(translated(wgsl, WEFT_IR).data, WEFT_IR),
                               binary_source(translated(wgsl, WEFT_SPIRV), WEFT_SPIRV),
                               text_source(wsl, WEFT_WSL),
                               dxbc_source(dxbc),
                               rdna_source(rdna, COUNT_OF(rdna), 0)};
    Sources sources = {0};
    uint32_t languages = 0;
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        keep_output(weft_translate(test_context(), &all[i], NULL));
        *array_add(scratch_arena(), &sources) = all[i];
        languages |= BIT(all[i].language);
    }
    for (weft_language language = WEFT_WGSL; weft_language_name(language); language++)
        if (weft_language_traits(language) & WEFT_READABLE && !(languages & BIT(language)))
            fail_msg("there is no sample of %s", weft_language_name(language));
    return sources;
}

Targets every_target(void)
{
    Targets targets = {0};
    for (weft_language language = WEFT_WGSL; weft_language_name(language); language++) {
        if (!(weft_language_traits(language) & WEFT_WRITABLE))
            continue;
        *array_add(scratch_arena(), &targets) = (weft_target){.language = language};
        *array_add(scratch_arena(), &targets) =
            (weft_target){.language = language, .flags = WEFT_OPTIMIZE | WEFT_REFLECT};
    }
    return targets;
}

static uint64_t mix(uint64_t sum, const char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        sum = sum * 31 + (uint8_t)bytes[i];
    return sum;
}

uint64_t digest(weft_result result)
{
    uint64_t sum = mix(mix(result.status, result.message, strlen(result.message)), result.data, result.size);
    for (size_t i = 0; result.reflection && i < result.reflection->type_count; i++)
        sum = mix(sum, result.reflection->types[i]->id, strlen(result.reflection->types[i]->id));
    return sum;
}
