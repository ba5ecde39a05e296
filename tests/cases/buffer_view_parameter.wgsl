// A parameter of a smaller buffer type makes the buffer smaller, for its callees too. Padding stays unwritten.
// in: 1 2 3 4 0 0 0 0 -9*8
// out: 1 2 3 4 64 12 3 0 1.0 2.0 3.0 -9 4.0 5.0 6.0 -9
requires buffer_view;
@group(0) @binding(0) var<storage, read_write> b: buffer<64>;
fn size(p: ptr<storage, buffer, read_write>) -> u32 { return bufferLength(p); }
fn last(p: ptr<storage, buffer, read_write>) -> u32 { let i = 99; return bufferView<array<u32>>(p, 0)[i]; }
fn narrow(p: ptr<storage, buffer<12>, read_write>) -> vec2u { return vec2(size(p), last(p)); }
@compute @workgroup_size(1) fn main() {
  let found = vec3(size(&b), narrow(&b));
  *bufferView<vec3u>(&b, 16) = found;
  *bufferView<mat2x3f>(&b, 32) = mat2x3f(1, 2, 3, 4, 5, 6);
}
