#include "execute.h"

#include "support/scratch.h"

const char covering_vertex_shader[] =
    "vs_5_0; dcl_input_sgv v0.x, 6; dcl_input_sgv v1.x, 8; dcl_output_siv o0.xyzw, 1; dcl_output o1.xy;"
    "dcl_output o1.z; dcl_temps 1; ieq r0.xy, v0.x, l(1, 2, 0, 0); movc o0.xy, r0.xy, l(6.0), l(-2.0);"
    "mov o0.zw, l(0, 0, 0, 2.0); mov o1.xy, l(3.0, 4.0, 0, 0); utof r0.x, v1.x; add o1.z, r0.x, l(5.0); ret";

static bool has_run[DX_COUNT];

GpuShader shader_from(const char *text, weft_target through)
{
    const Bytecode *code = assemble(text);
    Blob output = keep_output(translate_bytecode(code, &through));
    output = through.language == WEFT_WGSL ? translated(output.data, WEFT_SPIRV) : output;
    for (uint32_t opcode = 0; opcode < DX_COUNT; opcode++)
        has_run[opcode] |= code->has_opcode[opcode];
    return (GpuShader){.code = output.data, .size = output.size};
}

void run_assembly(const char *text, weft_target through, const GpuBinding *bindings, uint32_t count)
{
    gpu_compute(&(GpuCompute){.shader = shader_from(text, through),
                              .resources = {.bindings = bindings, .binding_count = count}});
}

static Suite suite_of(Opcode opcode)
{
    const OpcodeInfo *info = &dxbc_opcodes[opcode];
    bool is_for_primitives = strstr(info->name, "emit") || strstr(info->name, "cut");
    switch (info->family) {
    case FAMILY_PLAIN:
    case FAMILY_LANES:
    case FAMILY_DOT:
    case FAMILY_DOUBLE: return op_is_derivative(info->op) ? SUITE_STAGES : SUITE_ARITHMETIC;
    case FAMILY_TEXTURE:
    case FAMILY_ATOMIC:
    case FAMILY_STATUS: return SUITE_RESOURCES;
    case FAMILY_MEMORY: return SUITE_PROGRAMS;
    case FAMILY_CONTROL: return is_for_primitives || opcode == DX_DISCARD ? SUITE_STAGES : SUITE_PROGRAMS;
    case FAMILY_SECTION: return opcode == DX_LABEL ? SUITE_PROGRAMS : SUITE_STAGES;
    case FAMILY_EVALUATE: return SUITE_STAGES;
    default: return SUITE_NONE;
    }
}

void assert_suite_has_run(Suite suite)
{
    uint32_t missing = 0;
    for (uint32_t opcode = 0; opcode < DX_COUNT; opcode++)
        if (suite_of(opcode) == suite && !has_run[opcode]) {
            print_error("%s has not been run\n", dxbc_opcodes[opcode].name);
            missing++;
        }
    assert_int_equal(missing, 0);
}
