#version 450
#extension GL_EXT_scalar_block_layout : require
// Declaring this matrix transposed would raise its struct's alignment, and so the array's stride of 40 bytes.
// in: 0.0*8 1 2 0.0*7 5.0 3 4
// out: 0.0*7 5.0 1 2 0.0*7 5.0 3 14
layout(local_size_x = 1) in;
struct Item { mat4x2 m; uint a, b; };
layout(set = 0, binding = 0, scalar, row_major) buffer B { Item items[2]; };
void main() {
  items[0].m = items[1].m;
  atomicAdd(items[1].b, 10u);
}
