// Invocations write different components of one vector's neighbours, and different columns of one matrix.
// in: 0*8
// out: 1.0 1.0 2.0 2.0 3.0 3.0 4.0 4.0
@group(0) @binding(0) var<storage, read_write> b: mat4x2f;
@compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) {
  b[i] = vec2(f32(i + 1));
}
