// A runtime array after other members has its own length, and an element's stride counts.
// vulkan only: WebGPU leaves the result of an access out of bounds open
// in: 5 -1 0 0 1 2 3 -9 4 5 6 -9 -9
// out: 5 -1 2 6 1 2 3 -9 50 5 6 -9 -9
struct Data { past: i32, negative: i32, length: u32, read: i32, items: array<vec3i> }
@group(0) @binding(0) var<storage, read_write> b: Data;
@compute @workgroup_size(1) fn main() {
  b.length = arrayLength(&b.items);
  b.read = b.items[b.past][b.past];
  b.items[b.negative].x = 50;
}
