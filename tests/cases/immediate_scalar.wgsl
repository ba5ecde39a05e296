// Immediate data need not be a struct.
// vulkan only: the Dawn runner sets no immediate data
// in: 6 0
// out: 6 7
@group(0) @binding(0) var<storage, read_write> b: array<i32>;
var<immediate> given: i32;
@compute @workgroup_size(1) fn main() {
  b[1] = given + 1;
}
