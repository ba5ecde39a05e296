// A `continue` leaves both switches, and skips the rest of the pass.
// in: 4 0 0
// out: 4 3 4
@group(0) @binding(0) var<storage, read_write> b: array<i32, 3>;
@compute @workgroup_size(1) fn main() {
  var i = -1;
  while i + 1 < b[0] {
    i++;
    switch b[0] {
      case 0: {}
      default: {
        b[2]++;
        switch i { case 1: { continue; } default: {} }
      }
    }
    b[1]++;
  }
}
