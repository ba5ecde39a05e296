// Nothing falls through, default may stand anywhere, and break and continue go to the right place.
// in: 6 0*7
// out: 6 101 110 110 1 1100 1100 7
@group(0) @binding(0) var<storage, read_write> b: array<i32>;
fn pick(x: u32) -> i32 { switch x { case 4294967295 { return 7; } default { return 8; } } }
@compute @workgroup_size(1) fn main() {
  for (var i = 0; i < b[0]; i++) {
    switch i {
      case 1, 2 { b[i + 1] += 10; if i > 0 { break; } b[i + 1] = -1; }
      case 4, default { switch i { default { b[i + 1] += 1000; break; } } }
      case 0, -1 { b[i + 1] += 1; }
      case 3 { b[i + 1] += 1; continue; }
    }
    b[i + 1] += 100;
  }
  b[7] = pick(u32(5 - b[0]));
}
