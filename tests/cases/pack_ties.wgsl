// Packing takes floor(0.5 + 127 * x), so -0.5 gives -63, where rounding to even would give -64.
// vulkan only: Dawn leaves the tie to the driver.
// in: -0.5 0.5 0 0 0
// out: -0.5 0.5 0x40c140c1 0x4000c001 0x80008000
@group(0) @binding(0) var<storage, read_write> b: array<u32>;
@compute @workgroup_size(1) fn main() {
  let ties = bitcast<vec2f>(vec2(b[0], b[1]));
  b[2] = pack4x8snorm(ties.xyxy);
  b[3] = pack2x16snorm(ties);
  b[4] = pack4x8unorm(ties.xyxy);
}
