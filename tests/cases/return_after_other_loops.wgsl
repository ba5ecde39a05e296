// A return from two loops, in a function that is called after other loops. Lavapipe 22.3 misses the return, and does
// so too for the same program written in GLSL and compiled by glslang.
// mesa: 26
// in: 5 0*5
// out: 5 6 4 6 3 12
@group(0) @binding(0) var<storage, read_write> b: array<i32>;
fn below(i: i32) -> bool { b[1]++; return i < b[0]; }
fn find(wanted: i32) -> i32 {
  for (var i = 0; i < 9; i++) { for (var j = 0; j < 9; j++) { if i * j == wanted { return i * 10 + j - 4; } } }
  return -1;
}
@compute @workgroup_size(1) fn main() {
  for (var i = 0; below(i); i++) { if i % 2 == 0 { continue; } b[2] += i; }
  while b[3] <= b[0] && b[0] > 0 { b[3]++; }
  loop { b[4]++; if b[4] < 3 { continue; } break; }
  b[5] = find(b[0] + 1);
}
