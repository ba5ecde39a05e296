// A constant index into a runtime array can be out of bounds as well.
// vulkan only: WebGPU leaves the result of an access out of bounds open
// in: 0 0 5
// out: 5 3 6
@group(0) @binding(0) var<storage, read_write> b: array<i32>;
@compute @workgroup_size(1) fn main() {
  b[0] = b[100];
  b[1] = i32(arrayLength(&b));
  b[3]++;
}
