/* Copies every shape of matrix from a uniform buffer to a storage buffer: whole, by column and by component, with
 * indices that are not constants. Each copy must have the source's components, and its own padding. */
#include <stdio.h>

#include "support/check.h"
#include "support/gpu.h"

enum { COPIES = 3, MATRICES = 3, MAX_HALVES = 512, UNWRITTEN = 0x5555 };

static const char shader[] = "enable f16; alias Matrix = mat%ux%u<f%u>;"
                             "struct Data { before: vec2h, matrices: array<Matrix, 3> }"
                             "@group(0) @binding(0) var<storage, read_write> copies: array<Data, 3>;"
                             "@group(0) @binding(1) var<uniform> source: Data;"
                             "@compute @workgroup_size(1) fn main(@builtin(workgroup_id) id: vec3u) {"
                             "  if all(id == vec3()) { copies[0].matrices = source.matrices; }"
                             "  if id.x == 0 { copies[1].matrices[id.z][id.y] = source.matrices[id.z][id.y]; }"
                             "  copies[2].matrices[id.z][id.y][id.x] = source.matrices[id.z][id.y][id.x];"
                             "}";

/* Memory is counted in halves of 16 bits. A column of three takes the room of four. */
static void check_shape(uint32_t columns, uint32_t rows, uint32_t width)
{
    uint32_t used = rows * width / 16, stride = (rows == 3 ? 4 : rows) * width / 16;
    uint32_t size = stride + MATRICES * columns * stride;
    uint16_t source[MAX_HALVES], copies[MAX_HALVES];
    for (uint32_t i = 0; i < MAX_HALVES; i++) {
        source[i] = (uint16_t)(0x3c00 + i);
        copies[i] = UNWRITTEN;
    }
    char text[sizeof shader];
    snprintf(text, sizeof text, shader, columns, rows, width);
    weft_result spirv = translate_text(text, NULL);
    GpuBinding bindings[] = {{.data = copies, .size = sizeof copies},
                             {.binding = 1, .type = GPU_UNIFORM, .data = source, .size = sizeof source}};
    gpu_compute(&(GpuCompute){.shader = {.code = spirv.data, .size = spirv.size},
                              .resources = {.bindings = bindings, .binding_count = 2},
                              .groups = {rows, columns, MATRICES}});
    for (uint32_t i = 0; i < MAX_HALVES; i++) {
        bool is_component = i < COPIES * size && i % size >= stride && i % stride < used;
        if (copies[i] != (is_component ? source[i % size] : UNWRITTEN))
            fail_msg("mat%ux%u<f%u>: copy %u has %#x at byte %u", columns, rows, width, i / size, copies[i],
                     i % size * 2);
    }
}

static void every_shape(void **state)
{
    (void)state;
    for (uint32_t width = 16; width <= 32; width += 16)
        for (uint32_t columns = 2; columns <= 4; columns++)
            for (uint32_t rows = 2; rows <= 4; rows++)
                check_shape(columns, rows, width);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_shape)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
