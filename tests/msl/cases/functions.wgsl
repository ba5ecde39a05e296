// Each function that Metal spells in its own way, on values whose results are exact.
// in: 2.5 -8.0 0.25 0x00f00000 -16 0 0*26
// out: 2.5 -8.0 0.25 0x00f00000 -16 0 2.0 -0.5 2.0 0.625 4 8.0 10.5 23 3 -1 20 -1 8 32 4 0x0f00 -1 0xc8004100 -8.0
// out: 0xf0 -16 0x40ff 180.0 0.25 1.0 2.5
@group(0) @binding(0) var<storage, read_write> b: array<u32>;
fn f(i: i32) -> f32 { return bitcast<f32>(b[i]); }
fn put(i: i32, x: f32) { b[i] = bitcast<u32>(x); }
@compute @workgroup_size(1) fn main() {
  let negative = i32(b[4]);
  put(6, round(f(0)));
  put(7, f(1) % f(0));
  put(8, inverseSqrt(f(2)));
  put(9, frexp(f(0)).fract);
  b[10] = u32(frexp(vec2(f(0), f(1))).exp.y);
  put(11, length(f(1)));
  put(12, distance(f(1), f(0)));
  b[13] = firstLeadingBit(b[3]);
  b[14] = u32(firstLeadingBit(negative));
  b[15] = firstLeadingBit(vec2(b[5])).y;
  b[16] = firstTrailingBit(b[3]);
  b[17] = u32(firstTrailingBit(vec3(i32(b[5]))).z);
  b[18] = countLeadingZeros(b[3]);
  b[19] = countTrailingZeros(b[5]);
  b[20] = countOneBits(b[3]);
  b[21] = reverseBits(b[3]);
  b[22] = u32(sign(negative));
  b[23] = pack2x16float(vec2(f(0), f(1)));
  put(24, unpack2x16float(b[23]).y);
  b[25] = pack4xI8(vec4(negative, 256, 0, 0));
  b[26] = u32(unpack4xI8(b[3]).z);
  b[27] = pack4x8unorm(vec4(f(0), f(2), f(1), 0));
  put(28, round(degrees(radians(f(0) * 72))));
  put(29, quantizeToF16(f(2) + 0.00001));
  put(30, saturate(f(0)));
  put(31, select(vec2(f(1)), vec2(f(0)), vec2(b[5] != 0, b[5] == 0)).y);
}
