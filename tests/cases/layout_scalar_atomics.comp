#version 450
#extension GL_EXT_scalar_block_layout : require
// Atomics of both signs in a buffer whose layout WGSL cannot declare.
// in: 10 1.0 2.0 3.0 4 7 0
// out: 13 3.0 2.0 1.0 -5 9 17
layout(local_size_x = 1) in;
layout(set = 0, binding = 0, scalar) buffer B { uint count; vec3 v; int least; uint swapped; uint olds; };
void main() {
  olds = atomicAdd(count, 3u) + atomicCompSwap(swapped, 7u, 9u);
  atomicMin(least, -5);
  v = v.zyx;
}
