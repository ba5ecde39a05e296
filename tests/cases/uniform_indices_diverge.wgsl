// Each invocation reads its own place in a tightly packed uniform buffer.
// in: 1 2 3 4 5 6 7 8 0*8
// out: 1 2 3 4 5 6 7 8 8 7 6 5 4 3 2 1
@group(0) @binding(0) var<storage, read_write> b: array<i32>;
@group(0) @binding(1) var<uniform> u: array<i32, 8>;
@compute @workgroup_size(8) fn main(@builtin(local_invocation_index) i: u32) {
  b[8 + i] = u[7 - i];
}
