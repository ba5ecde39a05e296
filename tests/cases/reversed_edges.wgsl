// An integer clamp with its bounds crossed gives the high one, and smoothstep may run downhill.
// in: 5 9 2 4.0 0.0 1.0 0 0 0
// out: 5 9 2 4.0 0.0 1.0 2 2 0.84375
@group(0) @binding(0) var<storage, read_write> b: array<i32>;
@compute @workgroup_size(1) fn main() {
  b[6] = clamp(b[0], b[1], b[2]);
  b[7] = i32(clamp(u32(b[0]), u32(b[1]), u32(b[2])));
  b[8] = bitcast<i32>(smoothstep(bitcast<f32>(b[3]), bitcast<f32>(b[4]), bitcast<f32>(b[5])));
}
