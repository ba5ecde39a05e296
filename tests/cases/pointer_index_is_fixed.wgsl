// A pointer keeps the index that it was made with, in a let and in a call.
// in: 0 0 0 0
// out: 5 0 7 1
@group(0) @binding(0) var<storage, read_write> b: array<i32>;
var<private> index = 0;
fn move_then_store(p: ptr<storage, i32, read_write>) { index = 1; *p = 7; }
@compute @workgroup_size(1) fn main() {
  let p = &b[index];
  index = 2;
  *p = 5;
  move_then_store(&b[index]);
  b[3] = index;
}
