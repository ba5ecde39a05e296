// Halves in a uniform buffer, at both ends of a word. The input holds 1 to 12.
// in: 0x40003c00 0x44004200 0x46004500 0x48004700 0x49004880 0x4a004980 1 0*7
// out: 0x40003c00 0x44004200 0x46004500 0x48004700 0x49004880 0x4a004980 1 0 2 3 4 7 8 12
enable f16;
struct Data { scalars: array<f16, 3>, odd: f16, v: vec3h, after: f16, pairs: array<vec2h, 2>, index: i32 }
@group(0) @binding(0) var<storage, read_write> b: array<i32>;
@group(0) @binding(1) var<uniform> u: Data;
@compute @workgroup_size(1) fn main() {
  let i = u.index;
  b[8] = i32(u.scalars[i]);
  b[9] = i32(u.scalars[i + 1]);
  b[10] = i32(u.odd);
  b[11] = i32(u.v[i + 1]);
  let whole = u;
  b[12] = i32(whole.after);
  b[13] = i32(u.pairs[i][i]);
}
