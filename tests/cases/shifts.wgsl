// A count is taken modulo 32, and a signed value keeps its sign.
// in: 32 33 -1 -8 0*6
// out: 32 33 -1 -8 -8 -4 1 0x80000000 -16 -1
@group(0) @binding(0) var<storage, read_write> b: array<i32>;
@compute @workgroup_size(1) fn main() {
  b[4] = b[3] << u32(b[0]);
  b[5] = b[3] >> u32(b[1]);
  b[6] = i32(u32(b[3]) >> u32(b[2]));
  b[7] = 1 << u32(b[2]);
  var pair = vec2(b[3]);
  pair <<= vec2(u32(b[1]), 0);
  b[8] = pair.x;
  b[9] = (pair >> vec2(u32(b[2]))).y;
}
