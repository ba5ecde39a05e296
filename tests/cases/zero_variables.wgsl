// Function and private variables of every shape start as zeros, on each call and each iteration.
// in: 3 -1 -1 -1
// out: 3 0 0 6
@group(0) @binding(0) var<storage, read_write> b: array<i32>;
struct Mixed { flag: bool, v: vec3u, m: mat2x3f, items: array<array<i32, 3>, 40> }
var<private> own: Mixed;
fn total(s: Mixed) -> i32 { return i32(s.flag) + i32(s.v.z) + i32(s.m[1].z) + s.items[b[0]][2]; }
fn use_and_dirty() -> i32 {
  var s: Mixed;
  let before = total(s);
  s.flag = true; s.v.z = 1; s.m[1].z = 1; s.items[b[0]][2] = 1;
  return before;
}
@compute @workgroup_size(1) fn main() {
  b[1] = total(own);
  b[2] = 0;
  b[3] = 0;
  for (var i = 0; i < b[0]; i++) { b[2] += use_and_dirty(); }
  var n = 0;
  loop {
    var in_body: array<i32, 4>;
    in_body[b[0]]++;
    continuing { var here: i32; here++; b[3] += here + in_body[3]; n++; break if n == b[0]; }
  }
}
