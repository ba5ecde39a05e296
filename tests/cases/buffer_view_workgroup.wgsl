// A workgroup buffer starts as zeros, and views of different types share its bytes.
// groups: 20
// in: 0 0 0
// out: 0 0x3f800000 32
requires buffer_view;
@group(0) @binding(0) var<storage, read_write> b: array<atomic<u32>>;
var<workgroup> bytes: buffer<32>;
@compute @workgroup_size(1) fn main() {
  atomicOr(&b[0], bufferView<vec4u>(&bytes, 16).w);
  *bufferView<mat2x2f>(&bytes, 16) = mat2x2f(4, 3, 2, 1);
  atomicOr(&b[1], bufferView<array<u32>>(&bytes, 0)[7]);
  atomicOr(&b[2], bufferLength(&bytes));
}
