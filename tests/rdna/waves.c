#include "rdna/waves.h"

#include "support/gpu.h"

enum { CODE_ROOM = 8192, NARROW_SUBGROUP = 8 };

Blob *assemble_waves(const char *const *texts, uint32_t count, uint32_t wave_size)
{
    Text all = {.arena = scratch_arena()};
    for (uint32_t i = 0; i < count; i++) {
        text_string(&all, texts[i]);
        text_string(&all, formatted("\ns_endpgm\n.org %u\n", (i + 1) * CODE_ROOM));
    }
    save_blob("waves.s", (Blob){all.data, all.size});
    Outcome made =
        shell(formatted("llvm-mc-19 -triple=amdgcn -mcpu=gfx1030 -mattr=+wavefrontsize%u -filetype=obj waves.s"
                        " -o waves.o && llvm-objcopy-19 -O binary --only-section=.text waves.o waves.bin",
                        wave_size));
    if (made.status)
        fail_msg("%s", made.err.data);
    Blob code = load_blob("waves.bin"), *each = NEW(scratch_arena(), Blob, count);
    assert_int_equal(code.size, (size_t)count * CODE_ROOM);
    for (uint32_t i = 0; i < count; i++)
        each[i] = (Blob){code.data + (size_t)i * CODE_ROOM, CODE_ROOM};
    return each;
}

static weft_source source_of(const WaveRun *run, weft_shader_info *info)
{
    static const weft_register sgprs[] = {{.reg = 0, .holds = WEFT_HOLDS_DESCRIPTOR}};
    static const weft_register vgprs[] = {{.reg = 0, .holds = WEFT_HOLDS_LOCAL_ID_X}};
    static const weft_shader_descriptor buffer = {.kind = WEFT_STORAGE_BUFFER};
    *info = (weft_shader_info){.sizes = WEFT_SHADER_INFO_SIZES,
                               .stage = WEFT_STAGE_COMPUTE,
                               .wave_size = run->wave_size,
                               .workgroup_size = {run->lanes ? run->lanes : run->wave_size},
                               .allocated_vgprs = 32,
                               .lds_bytes = WAVE_LDS_BYTES,
                               .scratch_bytes_per_lane = WAVE_SCRATCH_BYTES,
                               .sgprs = sgprs,
                               .sgpr_count = 1,
                               .vgprs = vgprs,
                               .vgpr_count = 1,
                               .descriptors = &buffer,
                               .descriptor_count = 1};
    return (weft_source){
        run->code.data,      run->code.size,
        "wave.bin",          WEFT_RDNA,
        .shader_info = info, .subgroup_size = run->subgroup_size == run->wave_size ? run->wave_size : NARROW_SUBGROUP,
        .flags = run->flags};
}

weft_result translate_wave(const WaveRun *run, const weft_target *target)
{
    weft_shader_info info;
    weft_source source = source_of(run, &info);
    return weft_translate(test_context(), &source, target);
}

void interpret_wave(const WaveRun *run, uint32_t *words, uint32_t count)
{
    weft_shader_info info;
    weft_source source = source_of(run, &info);
    weft_buffer buffer = {.size = count * sizeof *words};
    buffer.data = words;
    weft_dispatch dispatch = {.buffers = &buffer, .buffer_count = 1, .subgroup_size = source.subgroup_size};
    weft_result result = weft_run(test_context(), &source, NULL, &dispatch);
    if (result.status != WEFT_OK)
        fail_msg("%s", result.message);
}

void execute_wave(const WaveRun *run, uint32_t *words, uint32_t count)
{
    Blob spirv = keep_output(translate_wave(run, NULL));
    GpuBinding buffer = {.type = GPU_STORAGE, .size = count * sizeof *words};
    buffer.data = words;
    gpu_compute(&(GpuCompute){.shader = {spirv.data, spirv.size}, .resources = {&buffer, 1}});
}
