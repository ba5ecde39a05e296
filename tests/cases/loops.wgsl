// The condition runs before each pass and the update after each, continue or not.
// in: 5 0*4
// out: 5 6 4 6 3
@group(0) @binding(0) var<storage, read_write> b: array<i32>;
fn below(i: i32) -> bool { b[1]++; return i < b[0]; }
@compute @workgroup_size(1) fn main() {
  for (var i = 0; below(i); i++) { if i % 2 == 0 { continue; } b[2] += i; }
  while b[3] <= b[0] && b[0] > 0 { b[3]++; }
  loop { b[4]++; if b[4] < 3 { continue; } break; }
}
