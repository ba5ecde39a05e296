// A loop inside continuing sees the outer body's values, and has its own break and continue.
// in: 3 0
// out: 3 11
@group(0) @binding(0) var<storage, read_write> b: array<i32>;
@compute @workgroup_size(1) fn main() {
  var i = 0;
  loop {
    if i == b[0] { break; }
    let limit = i + 2;
    continuing {
      for (var j = 0; ; j++) {
        if j > limit { break; }
        if j == 2 { continue; }
        b[1] += j;
      }
      i++;
      b[1] -= i32(i == 3) * 2;
    }
  }
}
