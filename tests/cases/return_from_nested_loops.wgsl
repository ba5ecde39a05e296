// A return leaves two loops, from a switch, with the values of that pass.
// in: 9 6 0 0
// out: 9 6 16 -1
@group(0) @binding(0) var<storage, read_write> b: array<i32>;
fn find(wanted: i32) -> i32 {
  for (var i = 0; i < b[0]; i++) {
    for (var j = 0; j < b[0]; j++) { switch i * j - wanted { case 0 { return i * 10 + j; } default {} } }
  }
  return -1;
}
@compute @workgroup_size(1) fn main() {
  b[2] = find(b[1]);
  b[3] = find(b[1] + 5);
}
