// The result is the nearest integer in range that the float type can also hold.
// in: 1.0e20 -1.0e20 -3.9 2147483648.0 0x7bff 0xfbff 0x7c00 0xfc00 0*16
// out: 1.0e20 -1.0e20 -3.9 2147483648.0 0x7bff 0xfbff 0x7c00 0xfc00
// out: 2147483520 -2147483648 -3 2147483520  4294967040 0 0 2147483648  65504 -65504 65504 -65504  65504 0 65504 0
enable f16;
struct Data { singles: vec4f, halves: array<vec2h, 4>, a: vec4i, b: vec4u, c: vec4i, d: vec4u }
@group(0) @binding(0) var<storage, read_write> b: Data;
@compute @workgroup_size(1) fn main() {
  let halves = vec4(b.halves[0].x, b.halves[1].x, b.halves[2].x, b.halves[3].x);
  b.a = vec4i(b.singles);
  b.b = vec4u(b.singles);
  b.c = vec4i(halves);
  b.d = vec4u(halves);
}
