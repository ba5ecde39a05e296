// A name means its nearest declaration, which starts after its own initializer.
// in: 0*4
// out: 11 1 14 3
@group(0) @binding(0) var<storage, read_write> b: array<i32>;
const x = 1;
fn max(a: i32) -> i32 { return a + 2; }
@compute @workgroup_size(1) fn main() {
  { let x = x + 10; b[0] = x; }
  b[1] = x;
  for (var x = x; x < 3; x++) { var x = x * 4; x++; b[2] += x; }
  b[3] = max(x);
}
