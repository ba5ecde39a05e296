// Immediate data is laid out as storage is.
// vulkan only: the Dawn runner sets no immediate data
// in: 1 7 1.0 2.0 3.0 4.0 0 0 5 6 8 9 0*4
// out: 1 7 1.0 2.0 3.0 4.0 0 0 5 6 8 9 7 4 8 9
struct Data { index: i32, scalar: i32, m: mat2x2f, v: vec3i, last: i32 }
@group(0) @binding(0) var<storage, read_write> b: array<i32>;
var<immediate> given: Data;
fn lane(p: ptr<immediate, vec3i>, i: i32) -> i32 { return p[i]; }
@compute @workgroup_size(1) fn main() {
  b[12] = given.scalar;
  b[13] = i32(given.m[given.index][given.index]);
  b[14] = lane(&given.v, given.scalar);
  let whole = given;
  b[15] = whole.last;
}
