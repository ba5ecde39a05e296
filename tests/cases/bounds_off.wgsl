// Without bounds checks an index is used as it is, and arithmetic is still guarded.
// options: --no-bounds-checks
// in: 1 0 33 0 0 0 0
// out: 1 0 33 20 33 2 4
@group(0) @binding(0) var<storage, read_write> b: array<i32>;
var<workgroup> zeroed: array<i32, 4>;
@compute @workgroup_size(1) fn main() {
  b[3] = array(10, 20, 30)[b[0]] + zeroed[b[0]];
  b[4] = b[2] / b[1];
  b[5] = b[0] << u32(b[2]);
  var m = mat2x2f(1, 2, 3, 4);
  b[6] = i32(m[b[0]][b[0]]);
}
