// The offset is cut to 32 and the count to what is left, even where their sum wraps.
// in: 0x87654321 28 8 40 -1 0 0*10
// out: 0x87654321 28 8 40 -1 0  8 -8 0 0x876543 0x87654321 0 0xf7654321 0x87654321 -1 0x21
@group(0) @binding(0) var<storage, read_write> b: array<u32>;
@compute @workgroup_size(1) fn main() {
  b[6] = extractBits(b[0], b[1], b[2]);
  b[7] = u32(extractBits(i32(b[0]), b[1], b[2]));
  b[8] = u32(extractBits(i32(b[0]), b[3], b[2]));
  b[9] = extractBits(b[0], b[2], b[4]);
  b[10] = extractBits(b[0], b[5], b[3]);
  b[11] = u32(extractBits(i32(b[4]), b[2], b[5]));
  b[12] = insertBits(b[0], b[4], b[1], b[2]);
  b[13] = insertBits(b[0], b[4], b[4], b[4]);
  b[14] = insertBits(b[0], b[4], b[5], b[3]);
  b[15] = insertBits(vec2(b[0]), vec2(0u), b[2], b[4]).y;
}
