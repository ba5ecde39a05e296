// Signed integers wrap, in C++ too. The runner traps on any overflow.
// in: 2147483647 -2147483648 3 -1 0*12
// out: 2147483647 -2147483648 3 -1 -2147483646 2147483645 2147483645 -2147483648 -2147483648 -8 2147483644 -2147483648 0 3 -2147483647 2
@group(0) @binding(0) var<storage, read_write> b: array<i32>;
@compute @workgroup_size(1) fn main() {
  let highest = b[0];
  let lowest = b[1];
  b[4] = highest + b[2];
  b[5] = lowest - b[2];
  b[6] = highest * b[2];
  b[7] = -lowest;
  b[8] = abs(lowest);
  b[9] = b[3] << u32(b[2]);
  b[10] = dot(vec2(highest, b[2]), vec2(b[2], b[3])) + 2;
  b[11] = lowest / b[3];
  b[12] = lowest % b[3];
  // This counter passes the highest integer, so its step must wrap too.
  for (var i = highest - 1; i != lowest + 1; i++) { b[13]++; }
  var i = highest - 1;
  for (; i > 0; i += 3) {}
  b[14] = i;
  for (var j = highest - 2; j < highest; j++) { b[15]++; }
}
