// The array's length and the workgroup's size come from specialization constants, and exceed their defaults.
// groups: 40
// specialize: 0=7 1=3
// in: 0 0 0
// out: 0 120 22
@group(0) @binding(0) var<storage, read_write> b: array<atomic<u32>>;
@id(0) override rows = 2;
@id(1) override width = 1u;
var<workgroup> tile: array<array<u32, 2>, rows * 3 + 1>;
@compute @workgroup_size(width) fn main(@builtin(local_invocation_index) index: u32) {
  atomicAdd(&b[1], 1);
  if index != 0 { return; }
  for (var i = 0; i < rows * 3 + 1; i++) { atomicAdd(&b[0], tile[i][1]); tile[i][1] = u32(i + 1); }
  atomicMax(&b[2], tile[1000 + index][1]);
}
