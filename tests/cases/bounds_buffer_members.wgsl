// An array, vector or matrix in a buffer does not spill into the member after it.
// in: 2 0 1 2 -9 0 3 4 -9 0 1.0 2.0 3.0 4.0 -9 0
// out: 2 2 1 20 -9 4 3 40 -9 4 1.0 2.0 3.0 0.5 -9 0
struct Data {
  index: i32, from_array: i32, items: array<i32, 2>, after_array: i32, from_vector: i32,
  vector: vec2i, after_vector: i32, from_matrix: i32, matrix: mat2x2f, after_matrix: i32,
}
@group(0) @binding(0) var<storage, read_write> b: Data;
@group(0) @binding(1) var<uniform> u: Data;
@compute @workgroup_size(1) fn main() {
  let i = b.index;
  b.from_array = u.items[i];
  b.from_vector = u.vector[i];
  b.from_matrix = i32(u.matrix[i][i]);
  b.items[i] = 20;
  b.vector[i] = 40;
  b.matrix[i][i] = 0.5;
}
