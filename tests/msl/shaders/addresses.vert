// Buffer addresses with awkward layouts, narrow and wide types, and the outputs that the corpora lack.
#version 460
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_multiview : require
#extension GL_ARB_shader_viewport_layer_array : require
struct Item { vec3 place; u8vec3 tint; f16vec3 normal; i64vec2 id; };
layout(buffer_reference) buffer Node;
layout(buffer_reference, scalar, buffer_reference_align = 8) buffer Node {
    Node next;
    layout(row_major) mat4x3 turn;
    mat3 tight;
    Item items[];
};
layout(buffer_reference, std430) coherent buffer Counter { uint count; vec2 last; };
layout(push_constant) uniform P { Node head; Counter counter; };
layout(constant_id = 3) const int16_t step = int16_t(2);
layout(constant_id = 4) const int derived = 7;
const int twice = derived * 2;
const mat2 turns[2] = mat2[](mat2(1), mat2(2));
layout(location = 0) in i16vec2 corners[2];
layout(location = 0) out mat2x3 basis;
layout(location = 2) flat out uint16_t tint;

void main()
{
    Item item = head.next.items[corners[gl_ViewIndex].x * step + twice];
    head.items[atomicAdd(counter.count, 1u)] = item;
    counter.last += turns[gl_BaseVertex][1];
    basis = mat2x3(head.turn) + mat2x3(head.tight);
    tint = uint16_t(item.tint.y);
    gl_Layer = int(item.id.y);
    gl_ViewportIndex = int(uint64_t(head.next));
}
