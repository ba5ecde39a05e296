// Each lane is guarded by itself, in vectors, with a scalar on either side, and in compound assignment.
// in: 7 -7 -2147483648 9 0 2 -1 -4 0*28
// out: 7 -7 -2147483648 9 0 2 -1 -4
// out: 7 -3 -2147483648 -2  0 -1 0 1  7 2147483644 0 0  0 1 0x80000000 9
// out: -7 7 -2147483648 -9  7 3 -7 -1  0 0 0 0
@group(0) @binding(0) var<storage, read_write> b: array<vec4i>;
@compute @workgroup_size(1) fn main() {
  b[2] = b[0] / b[1];
  b[3] = b[0] % b[1];
  b[4] = vec4i(vec4u(b[0]) / vec4u(b[1]));
  b[5] = vec4i(vec4u(b[0]) % vec4u(b[1]));
  b[6] = b[0] / -1;
  b[7] = b[0].x / b[1];
  b[8] = b[0];
  b[8] %= b[1].x;
}
