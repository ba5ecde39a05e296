// Atomics are bounded like any other access.
// vulkan only: WebGPU leaves the result of an access out of bounds open
// in: 9 1 2
// out: 9 2 7
@group(0) @binding(0) var<storage, read_write> b: array<atomic<i32>>;
var<workgroup> counts: array<atomic<i32>, 2>;
@compute @workgroup_size(1) fn main() {
  let i = atomicLoad(&b[0]);
  atomicAdd(&counts[i], 5);
  atomicStore(&b[1], atomicAdd(&b[i], atomicLoad(&counts[1])));
}
